using Arena.Sight;

namespace Arena.Orders;

/// <summary>Selling, repairs, rally points and power.</summary>
sealed class UpkeepOrders(List<Order> waiting)
{
	public static Outcome Rally(Actor actor, Target cell) =>
		actor.Info.HasTraitInfo<RallyPointInfo>() ? new Order("SetRallyPoint", actor, cell, false) : Cause.NotCapable.Because("it makes no units, and so has no rally point");

	public Outcome Sell(Actor actor)
	{
		if (!actor.Info.HasTraitInfo<SellableInfo>())
			return Cause.NotCapable.Because("it cannot be sold");

		if (actor.TraitsImplementing<Sellable>().All(sellable => sellable.IsTraitDisabled))
			return Cause.NotReady.Because(
				actor.Info.HasTraitInfo<BuildingInfo>() ? "it cannot be sold while it is being built, sold or captured" : "a unit can be sold only on a service depot");

		return waiting.Any(order => order.OrderString == "Sell" && order.Subject == actor) ? Outcome.AlreadySo : new Order("Sell", actor, false);
	}

	public Outcome PowerDown(Actor actor, bool on)
	{
		if (!actor.Info.TraitInfos<ToggleConditionOnOrderInfo>().Any(toggle => toggle.OrderName == "PowerDown"))
			return Cause.NotCapable.Because("it cannot be powered down");

		var willBeDown = AfterToggles(OwnActor.IsPoweredDown(actor), order => order.OrderString == "PowerDown" && order.Subject == actor);
		return willBeDown == on ? Outcome.AlreadySo : new Order("PowerDown", actor, false);
	}

	public Outcome Repair(Actor actor, bool on, bool queued)
	{
		var isBuilding = actor.Info.HasTraitInfo<RepairableBuildingInfo>();
		if (!isBuilding && !actor.Info.HasTraitInfo<RepairableInfo>() && !actor.Info.HasTraitInfo<RepairableNearInfo>())
			return Cause.NotCapable.Because("it cannot be repaired");

		if (on && actor.GetDamageState() == DamageState.Undamaged)
			return Cause.NothingToDo.Because("it is not damaged");

		if (!isBuilding)
			return on ? SendToDepot(actor, queued) : UnitOrders.Stop(actor);

		var willRepair = AfterToggles(OwnActor.IsRepairing(actor), order => order.OrderString == "RepairBuilding" && order.Target.Actor == actor);
		return willRepair == on ? Outcome.AlreadySo : new Order("RepairBuilding", actor.Owner.PlayerActor, Target.FromActor(actor), false);
	}

	static Outcome SendToDepot(Actor actor, bool queued)
	{
		if (actor.TraitOrDefault<RepairableNear>() is { } ship)
			return ship.FindRepairBuilding(actor) is { } yard
				? new Order("RepairNear", actor, Target.FromActor(yard), queued)
				: Cause.MissingPrerequisite.Because("you have no naval yard or sub pen to repair it at");

		return actor.Trait<Repairable>().FindRepairBuilding(actor) is { } depot
			? new Order("Repair", actor, Target.FromActor(depot), queued)
			: Cause.MissingPrerequisite.Because("you have no service depot to repair it at");
	}

	// The engine's orders flip a state, so those that still wait have to be counted in.
	bool AfterToggles(bool state, Func<Order, bool> toggles) => state ^ (waiting.Count(toggles) % 2 == 1);
}
