using Arena.Export;
using Arena.Sight;

namespace Arena.Orders;

/// <summary>Turns a side's commands into the orders that a human's clicks would give.</summary>
sealed class OrderTranslator(Player player, Sightings sightings, Destinations destinations, BuildingSites sites, Routes routes, List<Order> waiting)
{
	static readonly string[] KindsWithCell = ["move", "attack_move", "rally", "place", "support_power"];
	static readonly string[] KindsWithTarget = ["attack", "guard", "capture", "enter"];

	readonly ProductionOrders production = new(player, sites, waiting);
	readonly UpkeepOrders upkeep = new(waiting);
	readonly SupportPowerOrders powers = new(player, sightings, routes, waiting);
	readonly StrictChecks checks = new(routes, waiting);

	public bool HasWaitingOrders => waiting.Count > 0;

	/// <summary>Null when the command is taken, or else why not.</summary>
	public Refusal Submit(Command command)
	{
		if (command.Cell is { } cell && !player.World.Map.Contains(cell))
			return Cause.BadField.Because("that cell is outside the map");

		if (command.Cell == null && KindsWithCell.Contains(command.Kind))
			return Cause.BadField.Because("it needs a cell");

		return command.Kind switch
		{
			"produce" => Keep(production.Produce(command)),
			"cancel" => Keep(production.Cancel(command)),
			"place" => Keep(production.Place(command)),
			"support_power" => Keep(powers.Use(command, ActorsOf(command))),
			_ => SubmitToActors(command),
		};
	}

	Refusal SubmitToActors(Command command)
	{
		var actors = ActorsOf(command);
		if (actors.Length == 0)
			return Cause.NoSuchUnits.Because("none of these is yours and on the map");

		var target = TargetOf(command);
		if (target.Type == TargetType.Invalid && KindsWithTarget.Contains(command.Kind))
			return Cause.NoSuchTarget.Because("no such target is in sight");

		if (command.Strict)
			return SubmitStrictly(actors, command, target);

		var refusals = actors.Select(actor => Keep(OrderFor(actor, command, target))).ToArray();
		return refusals.Contains(null) ? null : refusals[0];
	}

	Refusal SubmitStrictly(Actor[] actors, Command command, Target target)
	{
		var outcomes = actors
			.Select(actor => checks.Apply(OrderFor(actor, command with { Queued = command.Queued && !checks.IsGuarding(actor) }, target)))
			.ToArray();
		if (outcomes.FirstOrDefault(outcome => outcome.Refusal != null).Refusal is { } refusal)
			return refusal.For(actors.Where((_, place) => outcomes[place].Refusal == refusal));

		foreach (var outcome in command.DryRun ? [] : outcomes)
			Keep(outcome);

		return null;
	}

	Actor[] ActorsOf(Command command) => [.. command.Actors.Distinct().Select(Own).Where(actor => actor != null)];

	Outcome OrderFor(Actor actor, Command command, Target target) => command.Kind switch
	{
		"move" => UnitOrders.Move(actor, "Move", target, command.Queued),
		"attack_move" => UnitOrders.Move(actor, "AssaultMove", target, command.Queued),
		"attack" => TargetedOrders.Attack(actor, target, command.Queued),
		"capture" => TargetedOrders.Capture(actor, target, command.Queued),
		"enter" => TargetedOrders.Enter(actor, target, command.Queued),
		"guard" => UnitOrders.Guard(actor, target, command.Queued),
		"stop" => UnitOrders.Stop(actor),
		"stance" => UnitOrders.SetStance(actor, command.Stance),
		"deploy" => UnitOrders.Deploy(actor, command.Queued),
		"harvest" => UnitOrders.Harvest(actor, target, command.Queued),
		"unload" => UnitOrders.Unload(actor, command.Queued),
		"sell" => upkeep.Sell(actor),
		"repair" => upkeep.Repair(actor, command.On, command.Queued),
		"rally" => UpkeepOrders.Rally(actor, target),
		"power_down" => upkeep.PowerDown(actor, command.On),
		_ => throw new ArgumentException($"Unknown order '{command.Kind}'."),
	};

	Target TargetOf(Command command)
	{
		if (!KindsWithTarget.Contains(command.Kind))
			return command.Cell is { } cell ? Target.FromCell(player.World, cell) : Target.Invalid;

		if (command.Target is not (>= 0 and <= uint.MaxValue and { } id))
			return Target.Invalid;

		return Own(id) is { } own ? Target.FromActor(own) : sightings.TargetFor((uint)id);
	}

	Actor Own(long id)
	{
		var actor = id is >= 0 and <= uint.MaxValue ? player.World.GetActorById((uint)id) : null;
		return actor?.Owner == player && !actor.IsDead && actor.Info.TakesOrders() ? actor : null;
	}

	Refusal Keep(Outcome outcome)
	{
		if (outcome.Order != null)
		{
			waiting.Add(outcome.Order);
			destinations.Note(outcome.Order);
		}

		return outcome.Refusal;
	}
}
