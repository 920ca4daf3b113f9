using Arena.Export;
using Arena.Sight;

namespace Arena.Orders;

/// <summary>Refuses the orders that the engine would take from a human, and then do nothing about.</summary>
sealed class StrictChecks(Routes routes, List<Order> waiting)
{
	// A goal that a unit cannot get to stands for the nearest cell that it can, this far away at most.
	const int CloseEnough = 6;

	public Outcome Apply(Outcome outcome)
	{
		if (outcome.Order is not { } order || order.Subject == order.Player.PlayerActor)
			return outcome;

		if (Unfit(order) is { } refusal)
			return refusal;

		// A unit that is about to be teleported sets out from another place.
		var teleports = order.Queued && waiting.Any(earlier => earlier.OrderString.EndsWith("Chronoshift"));
		return teleports ? order : WithinReach(order);
	}

	/// <summary>Guarding never ends, so an order that was queued after it would never start.</summary>
	public bool IsGuarding(Actor actor)
	{
		if (waiting.LastOrDefault(order => order.Subject == actor && order.OrderString != "SetUnitStance") is { } last)
			return last.OrderString == "Guard" && !last.Queued;

		return actor.CurrentActivity is OpenRA.Mods.Common.Activities.AttackMoveActivity { NextActivity: null } activity
			&& activity.TargetLineNodes(actor).FirstOrDefault()?.Target.Type == TargetType.Actor;
	}

	static Refusal Unfit(Order order)
	{
		var actor = order.Subject;
		if (actor.TraitOrDefault<Mobile>() is { IsTraitDisabled: true })
			return Cause.NotCapable.Because("it has been set off and takes no more orders");

		var isEmpty = actor.TraitsImplementing<AmmoPool>().Select(pool => !pool.HasAmmo).DefaultIfEmpty().All(empty => empty);
		if (order.OrderString == "PlaceMine" && isEmpty)
			return Cause.NotReady.Because("it has no mines left; `enter` a service depot to reload");

		if (order.Queued && !actor.Info.IsStructure())
			return null;

		return order.OrderString switch
		{
			"Attack" or "ForceAttack" when actor.Info.IsStructure() => DefenceUnfit(actor, order.Target),
			"Attack" or "ForceAttack" or "AssaultMove" when isEmpty =>
				Cause.NotReady.Because("it has no ammunition; `enter` an airfield or helipad to rearm"),
			"PlaceMine" when actor.World.ActorMap.GetActorsAt(actor.Location).Any(other => other != actor && other.IsInSightOf(actor.Owner)) =>
				Cause.Blocked.Because("there is a mine here already"),
			"Unload" when !actor.Trait<Cargo>().CanUnload(BlockedByActor.Immovable) =>
				Cause.Blocked.Because("its passengers cannot get out here; move it to open ground first"),
			_ => null,
		};
	}

	static Refusal DefenceUnfit(Actor defence, Target target)
	{
		if (defence.TraitsImplementing<AttackBase>().All(attack => attack.IsTraitPaused || attack.IsTraitDisabled))
			return Cause.NotReady.Because("it has no power, or is still being built");

		return target.IsInRange(defence.CenterPosition, RangeOf(defence, target)) ? null : Cause.Unreachable.Because("that target is out of its range");
	}

	static WDist RangeOf(Actor actor, Target target) => actor.TraitsImplementing<AttackBase>().Max(attack => attack.GetMaximumRangeVersusTarget(target));

	Outcome WithinReach(Order order)
	{
		var (actor, target) = (order.Subject, order.Target);
		if (!actor.Info.HasTraitInfo<MobileInfo>() || target.Type == TargetType.Invalid || order.OrderString is "PlaceMine" or "Disguise")
			return order;

		var noWay = Cause.Unreachable.Because($"no way by {(actor.Info.Category() == "ship" ? "water" : "land")} leads there");
		if (target.Type == TargetType.Terrain)
		{
			var goal = routes.Nearest(actor, actor.World.Map.CellContaining(target.CenterPosition), order.OrderString == "Harvest" ? 0 : CloseEnough);
			return goal is { } cell ? new Order(order.OrderString, actor, Target.FromCell(actor.World, cell), order.Queued) : noWay;
		}

		var range = order.OrderString switch
		{
			"Attack" or "ForceAttack" => RangeOf(actor, target),
			"Guard" or "RepairNear" => WDist.FromCells(CloseEnough),
			_ => WDist.Zero,
		};
		if (routes.CanGetNear(actor, target, range))
			return order;

		if (order.OrderString != "EnterTransport")
			return noWay;

		return IsUnderWay(target.Actor) ? order : Cause.Unreachable.Because("no way by land leads to that transport; move it to them first");
	}

	bool IsUnderWay(Actor transport) =>
		transport.CurrentActivity?.GetType().Name is "Move" or "Fly" || waiting.Any(order => order.Subject == transport && order.OrderString == "Move");
}
