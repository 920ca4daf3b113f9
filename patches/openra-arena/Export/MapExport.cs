using Arena.Sight;

namespace Arena.Export;

/// <summary>The map as decision_ra/game/map.py has it.</summary>
static class MapExport
{
	/// <summary>Taken at the start, so it gives nothing away.</summary>
	public static object Of(World world, string name, Dictionary<string, Player> players)
	{
		var map = world.Map;
		var tracks = map.Rules.Actors[SystemActors.World].TraitInfos<LocomotorInfo>().Single(locomotor => locomotor.Name == "tracked");
		var foundations = map.Rules.Actors["fact"].TraitInfo<BuildingInfo>().TerrainTypes;
		var ore = KnownOre.OreOn(world).ToArray();

		char Symbol(CPos cell)
		{
			if (!map.Contains(cell) || world.ActorMap.GetActorsAt(cell).Any(IsObstacle))
				return '#';

			var terrain = map.GetTerrainInfo(cell).Type;
			if (!tracks.TerrainSpeeds.ContainsKey(terrain))
				return terrain == "Water" ? '~' : '#';

			// Ore lies only on clear ground, which is what remains when it is gone.
			return foundations.Contains(terrain) || terrain is "Ore" or "Gems" ? '.' : ',';
		}

		string Row(int y) => string.Concat(Enumerable.Range(0, map.MapSize.X).Select(x => Symbol(new CPos(x, y))));

		return new
		{
			Name = name,
			Terrain = Enumerable.Range(0, map.MapSize.Y).Select(Row).ToArray(),
			Bounds = new[] { map.Bounds.Left, map.Bounds.Top, map.Bounds.Width, map.Bounds.Height },
			Starts = players.ToDictionary(side => side.Key, side => side.Value.HomeLocation),
			Ore = ore,
			Mines = world.Actors.Where(IsOreMine).Select(mine => mine.Location).ToArray(),
			Neutrals = world.Actors.Where(IsNeutralBuilding).Select(actor => new { Type = actor.Info.Id(), Cell = actor.Location }).ToArray(),
		};
	}

	/// <summary>What is on the map now, for spectators.</summary>
	public static object PositionOf(World world, Dictionary<string, Player> players) => new
	{
		Actors =
			from actor in world.Actors
			let owner = players.FirstOrDefault(side => side.Value == actor.Owner).Key
			where !actor.IsDead && (owner == null ? IsNeutralBuilding(actor) : actor.Info.TakesOrders())
			select new { Id = actor.ActorID, Type = actor.Info.Id(), Cell = actor.Cell(), Health = actor.HealthPercent(), Owner = owner },
		Ore = KnownOre.OreOn(world),
	};

	// By name, because the trait is not public.
	static bool IsOreMine(Actor actor) => actor.Info.TraitInfos<TraitInfo>().Any(trait => trait.GetType().Name == "SeedsResourceInfo");

	static bool IsNeutralBuilding(Actor actor) => IsObstacle(actor) && actor.Info.IsReported() && actor.Info.HasTraitInfo<CapturableInfo>();

	static bool IsObstacle(Actor actor) => actor.Info.IsStructure() && !actor.Owner.Playable;
}
