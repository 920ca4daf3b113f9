using OpenRA.Network;
using OpenRA.Primitives;

namespace Arena.Engine;

/// <summary>The lobby of a game: a spectator who hosts the bots, and a client for each side.</summary>
static class Lobby
{
	public const int Host = 1;

	public static readonly string[] Slots = ["a", "b"];

	public static readonly Dictionary<string, string> PinnedOptions = new()
	{
		["fog"] = "True",
		["explored"] = "True",
		["crates"] = "False",
		["startingcash"] = "5000",
		["startingunits"] = "none",
		["shortgame"] = "True",
		["techlevel"] = "unrestricted",
		["gamespeed"] = "default",
		["cheats"] = "False",
		["bounty"] = "False",
	};

	static readonly Color[] Colors = [Color.FromArgb(235, 64, 52), Color.FromArgb(56, 148, 255)];

	// The stock game loads only replays whose bot types it knows, so cpu-levels.yaml retunes three of its own.
	static readonly Dictionary<string, string> BotTypes = new()
	{
		["beginner"] = "naval",
		["easy"] = "turtle",
		["medium"] = "rush",
		["normal"] = "normal",
	};

	public static Session For(GameSetup setup, MapPreview map)
	{
		var session = new Session();
		session.GlobalSettings.ServerName = "decision-ra";
		session.GlobalSettings.Map = map.Uid;
		session.GlobalSettings.MapStatus = Session.MapStatus.Playable;
		session.GlobalSettings.RandomSeed = setup.Seed;
		session.GlobalSettings.LobbyOptions = Options(map);
		session.Clients.Add(new Session.Client
		{
			Index = Host,
			Name = "Referee",
			Faction = "Random",
			IsAdmin = true,
			State = Session.ClientState.Ready,
		});

		var seats = map.Players.Players.Values.Where(player => player.Playable).ToArray();
		var spawnsFromWest = Enumerable.Range(0, Slots.Length).OrderBy(i => (map.SpawnPoints[i].X, map.SpawnPoints[i].Y)).ToArray();
		for (var i = 0; i < Slots.Length; i++)
		{
			session.Slots.Add(seats[i].Name, new Session.Slot { PlayerReference = seats[i].Name, AllowBots = true });
			session.Clients.Add(Client(i, setup.Sides[Slots[i]], seats[i].Name, spawnsFromWest[i] + 1));
		}

		return session;
	}

	static Session.Client Client(int number, SideSetup side, string seat, int spawnPoint) => new()
	{
		Index = Host + 1 + number,
		Name = side.Name,
		Faction = side.Faction,
		Handicap = side.Handicap,
		Slot = seat,
		SpawnPoint = spawnPoint,
		Color = Colors[number],
		PreferredColor = Colors[number],
		Bot = side.Cpu == null ? null : BotTypes[side.Cpu],
		BotControllerClientIndex = Host,
		State = Session.ClientState.Ready,
	};

	static Dictionary<string, Session.LobbyOptionState> Options(MapPreview map)
	{
		var offered = map.PlayerActorInfo.TraitInfos<ILobbyOptions>().Concat(map.WorldActorInfo.TraitInfos<ILobbyOptions>());
		return offered.SelectMany(trait => trait.LobbyOptions(map)).ToDictionary(option => option.Id, option =>
		{
			var value = PinnedOptions.GetValueOrDefault(option.Id, option.DefaultValue);
			return new Session.LobbyOptionState { Value = value, PreferredValue = value };
		});
	}
}
