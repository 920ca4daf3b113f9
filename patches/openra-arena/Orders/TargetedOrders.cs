namespace Arena.Orders;

/// <summary>Orders against an actor. The engine's own targeters judge them, as they do for the mouse cursor.</summary>
static class TargetedOrders
{
	static readonly string[] Attacks = ["C4", "DetonateAttack", "Attack", "ForceAttack"];
	static readonly string[] Captures = ["CaptureActor"];
	static readonly string[] Entries =
		["EnterTransport", "Repair", "RepairNear", "Enter", "Deliver", "Infiltrate", "Disguise", "InstantRepair", "DeliverCash"];

	public static Outcome Attack(Actor actor, Target target, bool queued)
	{
		if (target.Type == TargetType.Actor && target.Actor == actor)
			return Cause.BadTarget.Because("it cannot attack itself");

		var order = Click(actor, target, Attacks, queued).Order ?? Click(actor, target, Attacks, queued, TargetModifiers.ForceAttack).Order;
		if (order != null)
			return order;

		return actor.Info.HasTraitInfo<AttackBaseInfo>() ? Cause.NotCapable.Because("its weapons cannot hit that target") : Cause.NotCapable.Because("it has no weapon");
	}

	public static Outcome Capture(Actor actor, Target target, bool queued)
	{
		if (!actor.Info.HasTraitInfo<CapturesInfo>())
			return Cause.NotCapable.Because("it cannot capture");

		return Click(actor, target, Captures, queued).Order is { } order ? order : Cause.BadTarget.Because("it cannot capture that target");
	}

	public static Outcome Enter(Actor actor, Target target, bool queued)
	{
		var (order, cursor) = Click(actor, target, Entries, queued);
		if (order == null || (target.Type == TargetType.Actor && target.Actor == actor))
			return Cause.BadTarget.Because("it cannot enter that target");

		if (!cursor.EndsWith("blocked"))
			return order;

		return order.OrderString == "EnterTransport" ? Cause.Limit.Because("that transport is full") : Cause.Blocked.Because("that place is taken, or there is nothing to repair");
	}

	static (Order Order, string Cursor) Click(Actor actor, Target target, string[] wanted, bool queued, TargetModifiers keys = TargetModifiers.None)
	{
		var choices =
			from trait in actor.TraitsImplementing<IIssueOrder>()
			from targeter in trait.Orders
			where wanted.Contains(targeter.OrderID)
			orderby Array.IndexOf(wanted, targeter.OrderID)
			select (trait, targeter);

		foreach (var (trait, targeter) in choices)
		{
			var (modifiers, cursor) = (keys, "");
			if (targeter.CanTarget(actor, target, ref modifiers, ref cursor))
				return (trait.IssueOrder(actor, targeter, target, queued), cursor);
		}

		return default;
	}
}
