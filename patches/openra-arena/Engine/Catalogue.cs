using System.Text.Json;
using System.Text.RegularExpressions;
using OpenRA.FileSystem;

namespace Arena.Engine;

sealed record MapEntry(string Name, string Title, string Hash, int Width, int Height, string File);

/// <summary>The maps and factions on offer. It is kept beside the bridge, so that a game reads one map only.</summary>
sealed record Catalogue(MapEntry[] Maps, string[] Factions, Dictionary<string, string> Lobby)
{
	static IReadOnlyPackage MapFolder => Game.ModData.ModFiles.OpenPackage("ra|maps");

	public static IEnumerable<FactionInfo> PlayableFactions(Ruleset rules) =>
		rules.Actors[SystemActors.World].TraitInfos<FactionInfo>().Where(faction => faction.Selectable && faction.RandomFactionMembers.Count == 0);

	public static Catalogue Survey()
	{
		var maps =
			from file in MapFolder.Contents
			let map = Load(file)
			where map is { PlayerCount: 2, SpawnPoints.Length: 2 } && map.Categories.Contains("Conquest")
			let name = Regex.Replace(map.Title.ToLowerInvariant(), "[^a-z0-9]+", "-").Trim('-')
			orderby name
			select new MapEntry(name, map.Title, map.Uid, map.Bounds.Width, map.Bounds.Height, file);
		var factions = PlayableFactions(Game.ModData.DefaultRules).Select(faction => faction.InternalName);
		return new Catalogue([.. maps], [.. factions], Engine.Lobby.PinnedOptions);
	}

	/// <summary>Makes the map with this name or hash known to the engine.</summary>
	public static MapPreview LoadMap(string nameOrHash)
	{
		var saved = JsonSerializer.Deserialize<Catalogue>(File.ReadAllBytes(Path.Combine(Platform.BinDir, "catalogue.json")), Json.Options);
		var entry = saved.Maps.FirstOrDefault(map => map.Name == nameOrHash || map.Hash == nameOrHash);
		return (entry == null ? null : Load(entry.File)) ?? throw new InvalidDataException($"This OpenRA has no map {nameOrHash}.");
	}

	static MapPreview Load(string file)
	{
		var cache = Game.ModData.MapCache;
		var before = cache.LastModifiedMap;
		cache.LoadMap(file, MapFolder, MapClassification.System, Game.ModData.Manifest.Get<MapGrid>(), null);
		return cache.LastModifiedMap == before ? null : cache[cache.LastModifiedMap];
	}
}
