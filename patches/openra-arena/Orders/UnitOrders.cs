using Arena.Sight;

namespace Arena.Orders;

static class UnitOrders
{
	public static Outcome Move(Actor actor, string order, Target cell, bool queued) =>
		actor.Info.HasTraitInfo<IMoveInfo>() ? new Order(order, actor, cell, queued) : Cause.NotCapable.Because("it cannot move");

	public static Outcome Stop(Actor actor) =>
		actor.Info.HasTraitInfo<IMoveInfo>() || actor.Info.HasTraitInfo<AttackBaseInfo>() ? new Order("Stop", actor, false) : Cause.NotCapable.Because("it has nothing to stop");

	public static Outcome Guard(Actor actor, Target target, bool queued)
	{
		if (!actor.Info.HasTraitInfo<GuardInfo>())
			return Cause.NotCapable.Because("it cannot guard");

		if (target.Type != TargetType.Actor || target.Actor.Owner != actor.Owner || !target.Actor.Info.HasTraitInfo<GuardableInfo>())
			return Cause.BadTarget.Because("only your own units and buildings can be guarded");

		return target.Actor == actor ? Cause.BadTarget.Because("it cannot guard itself") : new Order("Guard", actor, target, queued);
	}

	public static Outcome SetStance(Actor actor, string stance)
	{
		if (stance == null)
			return Cause.BadField.Because("it needs a stance");

		if (!actor.Info.HasTraitInfo<AutoTargetInfo>())
			return Cause.NotCapable.Because("it has no weapon, and so no stance");

		return new Order("SetUnitStance", actor, false) { ExtraData = (uint)Array.IndexOf(OwnActor.Stances, stance) };
	}

	public static Outcome Deploy(Actor actor, bool queued)
	{
		// The game's deploy key would also pack up a construction yard, empty a transport and send an aircraft home.
		var deploys = actor.TraitsImplementing<IIssueDeployOrder>().FirstOrDefault(trait => trait is not (Cargo or Aircraft));
		if (!actor.Info.HasTraitInfo<IMoveInfo>() || deploys == null || !deploys.CanIssueDeployOrder(actor, queued))
			return Cause.NotCapable.Because("it cannot deploy");

		if (!queued && deploys is Transforms transforms && !transforms.CanDeploy())
			return Cause.Blocked.Because("there is no room to deploy here; move it to clear ground first");

		return deploys.IssueDeployOrder(actor, queued);
	}

	public static Outcome Harvest(Actor actor, Target cell, bool queued) =>
		actor.Info.HasTraitInfo<HarvesterInfo>() ? new Order("Harvest", actor, cell, queued) : Cause.NotCapable.Because("it cannot harvest");

	public static Outcome Unload(Actor actor, bool queued)
	{
		var cargo = actor.TraitOrDefault<Cargo>();
		if (cargo == null)
			return Cause.NotCapable.Because("it is not a transport");

		if (!queued && !cargo.CanUnload())
			return cargo.IsEmpty() ? Cause.NothingToDo.Because("it is empty") : Cause.Blocked.Because("its passengers cannot get out here; move it to open ground first");

		return new Order("Unload", actor, queued);
	}
}
