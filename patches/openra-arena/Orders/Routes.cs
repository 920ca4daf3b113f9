using Arena.Export;

namespace Arena.Orders;

/// <summary>
/// Where a unit can get to on the map as it was at the start, so that an answer gives nothing away.
/// Walls do not count, since they can be run over or shot.
/// </summary>
sealed class Routes
{
	readonly Map map;
	readonly Dictionary<CPos, string> openTerrain;
	readonly Dictionary<LocomotorInfo, Dictionary<CPos, HashSet<CPos>>> regions = [];

	public Routes(World world)
	{
		map = world.Map;
		openTerrain = map.AllCells
			.Where(cell => map.Contains(cell) && !world.ActorMap.GetActorsAt(cell).Any(IsObstacle))
			.ToDictionary(cell => cell, cell => map.GetTerrainInfo(cell).Type);
	}

	/// <summary>The cell closest to this one that the actor can get to, up to `within` cells away.</summary>
	public CPos? Nearest(Actor actor, CPos cell, int within)
	{
		var region = RegionOf(actor);
		return region == null ? cell : map.FindTilesInCircle(cell, within).Where(region.Contains).Cast<CPos?>().FirstOrDefault();
	}

	/// <summary>Whether it can get next to the target, or within this range of it.</summary>
	public bool CanGetNear(Actor actor, Target target, WDist range)
	{
		var region = RegionOf(actor);
		return region == null
			|| OpenRA.Mods.Common.Util.AdjacentCells(actor.World, target).Any(region.Contains)
			|| target.Positions
				.SelectMany(position => map.FindTilesInCircle(map.CellContaining(position), range.Length / 1024 + 1))
				.Any(cell => region.Contains(cell) && target.IsInRange(map.CenterOfCell(cell), range));
	}

	/// <summary>The terrain, whoever stands on it now.</summary>
	public bool IsOpen(LocomotorInfo locomotor, CPos cell) => openTerrain.TryGetValue(cell, out var terrain) && locomotor.TerrainSpeeds.ContainsKey(terrain);

	static bool IsObstacle(Actor actor) => actor.Info.IsStructure() && !actor.Owner.Playable && actor.Info.Category() != "wall";

	/// <summary>Null for aircraft, and for a unit that stands where an obstacle once did.</summary>
	HashSet<CPos> RegionOf(Actor actor)
	{
		if (actor.Info.TraitInfoOrDefault<MobileInfo>()?.LocomotorInfo is not { } locomotor || !IsOpen(locomotor, actor.Location))
			return null;

		var known = regions.GetOrAdd(locomotor);
		if (known.TryGetValue(actor.Location, out var region))
			return region;

		known[actor.Location] = region = [actor.Location];
		var frontier = new Queue<CPos>(region);
		while (frontier.TryDequeue(out var cell))
		{
			foreach (var next in CVec.Directions.Select(step => cell + step).Where(next => IsOpen(locomotor, next) && region.Add(next)))
			{
				known[next] = region;
				frontier.Enqueue(next);
			}
		}

		return region;
	}
}
