using Arena.Sight;
using OpenRA.Mods.Cnc.Traits;

namespace Arena.Orders;

/// <summary>The engine spends a power's charge wherever it is aimed, so a strict command is checked first.</summary>
sealed class SupportPowerOrders(Player player, Sightings sightings, Routes routes, List<Order> waiting)
{
	// Lets aircraft pick their own line of approach.
	const uint AnyDirection = uint.MaxValue;

	// No power's area reaches further from its middle.
	const int AreaRadius = 2;

	readonly World world = player.World;

	public Outcome Use(Command command, Actor[] units)
	{
		var power = SupportPowers.Of(player).FirstOrDefault(power => SupportPowers.IdOf(power) == command.Item);
		if (power == null)
			return Cause.MissingPrerequisite.Because("you have no such support power");

		if (!power.Ready || waiting.Any(order => order.OrderString == power.Key))
			return Cause.NotReady.Because(power.Active ? "it is still charging" : "its building has no power");

		var cell = command.Cell.Value;
		var teleports = power.Key.EndsWith("Chronoshift");
		if (teleports && !(command.Source is { } source && world.Map.Contains(source)))
			return Cause.BadField.Because("it needs a cell on the map to take units from");

		if (!command.Strict)
			return Aim(power, cell, command.Source);

		return power.Info switch
		{
			_ when teleports && units.Length > 0 => Teleport(power, units, cell),
			GrantExternalConditionPowerInfo shield => Protect(power, shield.Condition, units, cell),
			ParatroopersPowerInfo when !routes.IsOpen(world.Map.Rules.Actors["e1"].TraitInfo<MobileInfo>().LocomotorInfo, cell) =>
				Cause.Blocked.Because("soldiers cannot land there; choose open ground"),
			SpawnActorPowerInfo sonar when !sonar.Terrain.Contains(world.Map.GetTerrainInfo(cell).Type) =>
				Cause.BadTarget.Because("it works only on water"),
			_ => Aim(power, cell),
		};
	}

	static bool IsDestroyedByPowers(Actor actor) => actor.Info.TraitInfos<ChronoshiftableInfo>().Any(shift => shift.ExplodeInstead);

	static Refusal Unless(Actor[] units, Func<Actor, bool> test, Cause cause, string reason) =>
		units.All(test) ? null : cause.Because(reason).For(units.Where(unit => !test(unit)));

	Outcome Teleport(SupportPowerInstance power, Actor[] units, CPos cell)
	{
		var source = BestMiddle(power, units);
		var refusal =
			Unless(units, unit => unit.TraitsImplementing<Chronoshiftable>().Any(shift => !shift.IsTraitDisabled), Cause.NotCapable, "it moves only vehicles and warships")
			?? Uncovered(power, units, source)
			?? Unless(units, unit => HasRoom(unit, unit.Location + (cell - source)), Cause.Blocked, "there is no room to land there");
		return refusal != null ? refusal : Aim(power, cell, source);
	}

	Outcome Protect(SupportPowerInstance power, string condition, Actor[] units, CPos cell)
	{
		bool CanBeProtected(Actor actor) => actor.TraitsImplementing<ExternalCondition>().Any(each => each.Info.Condition == condition);

		var middle = units.Length > 0 ? BestMiddle(power, units) : cell;
		var refusal = Unless(units, CanBeProtected, Cause.NotCapable, "it protects only vehicles, ships and buildings") ?? Uncovered(power, units, middle);
		if (refusal != null)
			return refusal;

		return OwnAround(power, middle).Any(CanBeProtected)
			? Aim(power, middle)
			: Cause.NoSuchTarget.Because("no vehicle, ship or building of yours is on or next to that cell; name them in `units`");
	}

	Refusal Uncovered(SupportPowerInstance power, Actor[] units, CPos middle)
	{
		const string Explodes = "it would blow up a demolition truck there";
		var covered = OwnAround(power, middle);
		return Unless(units, unit => !IsDestroyedByPowers(unit), Cause.NotCapable, Explodes)
			?? (covered.Any(IsDestroyedByPowers) ? Cause.BadTarget.Because(Explodes) : null)
			?? Unless(units, covered.Contains, Cause.Unreachable, "too far from the others, or in the air");
	}

	/// <summary>Where the power's area covers the most of these units.</summary>
	CPos BestMiddle(SupportPowerInstance power, Actor[] units) => units
		.SelectMany(unit => world.Map.FindTilesInCircle(world.Map.CellContaining(unit.CenterPosition), AreaRadius))
		.Distinct()
		.Select(cell => (Cell: cell, Covered: OwnAround(power, cell).Intersect(units).ToArray()))
		.OrderByDescending(choice => choice.Covered.Length)
		.ThenBy(choice => choice.Covered.Sum(unit => (unit.Location - choice.Cell).LengthSquared))
		.Select(choice => choice.Cell)
		.FirstOrDefault();

	HashSet<Actor> OwnAround(SupportPowerInstance power, CPos middle)
	{
		var footprint = Reflection.Value<string>(power.Info, "Footprint").Where(mark => !char.IsWhiteSpace(mark)).ToArray();
		var cells = power.Instances[0].CellsMatching(middle, footprint, Reflection.Value<CVec>(power.Info, "Dimensions")).ToArray();

		// A moving unit also holds the cell that it is leaving, but may have left it when the order takes effect.
		return [.. cells.SelectMany(world.ActorMap.GetActorsAt).Where(actor => actor.Owner == player && (actor.OccupiesSpace is not Mobile || cells.Contains(actor.Location)))];
	}

	/// <summary>As far as the side knows.</summary>
	bool HasRoom(Actor unit, CPos cell)
	{
		var mobile = unit.Trait<Mobile>();
		return routes.IsOpen(mobile.Info.LocomotorInfo, cell)
			&& !sightings.RememberedFootprints().Contains(cell)
			&& (mobile.CanEnterCell(cell) || !world.ActorMap.GetActorsAt(cell).Any(other => other.IsInSightOf(player)));
	}

	Order Aim(SupportPowerInstance power, CPos cell, CPos? source = null) => new(power.Key, player.PlayerActor, Target.FromCell(world, cell), false)
	{
		ExtraData = AnyDirection,
		ExtraLocation = source ?? CPos.Zero,
	};
}
