namespace Arena.Sight;

/// <summary>
/// Where a side sent its units. The engine moves a goal off whatever stands on it, seen or not,
/// so its own goal would give away buildings under the fog.
/// </summary>
sealed class Destinations
{
	// The engine looks no further than this for a free cell.
	const int Reach = 10;

	readonly Dictionary<Actor, List<CPos>> waypoints = [];
	readonly HashSet<(ActorInfo Building, CPos Cell)> rallyPoints = [];

	public void Note(Order order)
	{
		if (order.Target.Type != TargetType.Terrain)
			return;

		var cell = order.Subject.World.Map.CellContaining(order.Target.CenterPosition);
		if (order.OrderString == "SetRallyPoint")
			rallyPoints.Add((order.Subject.Info, cell));
		else if (order.Queued)
			waypoints.GetOrAdd(order.Subject).Add(cell);
		else
			waypoints[order.Subject] = [cell];
	}

	/// <summary>The ordered cell that the engine's goal stands for; null when the unit moves of its own accord.</summary>
	public CPos? Of(Actor actor, Target goal)
	{
		if (goal.Type != TargetType.Terrain)
			return null;

		var cell = actor.World.Map.CellContaining(goal.CenterPosition);
		var ordered = waypoints.TryGetValue(actor, out var own)
			? own
			: rallyPoints.Where(each => SendsOut(each.Building, actor.Info)).Select(each => each.Cell);
		return ordered.Where(each => (each - cell).Length <= Reach).OrderBy(each => (each - cell).LengthSquared).Cast<CPos?>().FirstOrDefault();
	}

	// Aircraft leave only from pads, which also send out nothing else.
	static bool SendsOut(ActorInfo building, ActorInfo unit) =>
		unit.HasTraitInfo<AircraftInfo>() == building.TraitInfos<ProductionInfo>().Any(each => each.Produces.Contains("Aircraft"));
}
