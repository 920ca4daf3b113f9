using Arena.Export;

namespace Arena.Sight;

sealed record OwnActor(
	uint Id, string Type, CPos Cell, int Health, string Activity, CPos? Destination, string Stance, int Passengers, bool Repairing, bool PoweredDown)
{
	/// <summary>In the order of the engine's UnitStance.</summary>
	public static readonly string[] Stances = ["hold_fire", "return_fire", "defend", "attack_anything"];

	public static IEnumerable<OwnActor> AllOf(Player player, Destinations destinations) =>
		from actor in player.World.Actors
		where actor.Owner == player && !actor.IsDead && actor.Info.TakesOrders()
		select Describe(actor, destinations);

	public static bool IsRepairing(Actor actor) => actor.TraitOrDefault<RepairableBuilding>()?.Repairers.Contains(actor.Owner) ?? false;

	public static bool IsPoweredDown(Actor actor) =>
		actor.TraitsImplementing<PowerMultiplier>().Any(power => !power.IsTraitDisabled && power.Info.Modifier == 0);

	static OwnActor Describe(Actor actor, Destinations destinations)
	{
		// The line that the game draws from a selected unit to its goal.
		var goal = actor.CurrentActivity?.TargetLineNodes(actor).FirstOrDefault()?.Target ?? Target.Invalid;
		var activity = ActivityOf(actor, goal);
		var stance = actor.TraitOrDefault<AutoTarget>()?.Stance;
		return new OwnActor(
			actor.ActorID,
			actor.Info.Id(),
			actor.Cell(),
			actor.HealthPercent(),
			activity,
			activity is "moving" or "attack_moving" ? destinations.Of(actor, goal) : RallyPointOf(actor),
			stance == null ? null : Stances[(int)stance],
			actor.TraitOrDefault<Cargo>()?.PassengerCount ?? 0,
			IsRepairing(actor),
			IsPoweredDown(actor));
	}

	static CPos? RallyPointOf(Actor actor) => actor.TraitOrDefault<RallyPoint>()?.Path is [.., var last] ? last : null;

	// By name, because several of the engine's activities are not public.
	static string ActivityOf(Actor actor, Target goal) => actor.CurrentActivity?.GetType().Name switch
	{
		null or "FlyIdle" => actor.TraitsImplementing<AttackBase>().Any(attack => attack.IsAiming) ? "attacking" : "idle",
		"Move" or "Fly" or "Nudge" => "moving",
		"AttackMoveActivity" => goal.Type == TargetType.Actor ? "guarding" : "attack_moving",
		"Attack" or "AttackActivity" or "FlyAttack" or "LeapAttack" or "ChargeAttack" or "SetTarget" or "Demolish" => "attacking",
		"FindAndDeliverResources" => "harvesting",
		_ => "busy",
	};
}
