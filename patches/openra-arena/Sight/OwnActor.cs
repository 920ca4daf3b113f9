using Arena.Export;

namespace Arena.Sight;

sealed record Rider(uint Id, string Type);

sealed record Disguise(string Type, string Owner);

sealed record OwnActor(
	uint Id, string Type, CPos Cell, int Health, string Activity, CPos? Destination, string Stance, int Passengers, bool Repairing, bool PoweredDown,
	uint? Target, CPos[] Waypoints, Rider[] Cargo, int? Ammo, int? MaxAmmo, string Task, Disguise Disguise)
{
	/// <summary>In the order of the engine's UnitStance.</summary>
	public static readonly string[] Stances = ["hold_fire", "return_fire", "defend", "attack_anything"];

	public static IEnumerable<OwnActor> AllOf(Player player, Destinations destinations, Sightings sightings) =>
		from actor in player.World.Actors
		where actor.Owner == player && !actor.IsDead && actor.Info.TakesOrders()
		select Describe(actor, destinations, sightings);

	public static bool IsRepairing(Actor actor) => actor.TraitOrDefault<RepairableBuilding>()?.Repairers.Contains(actor.Owner) ?? false;

	public static bool IsPoweredDown(Actor actor) =>
		actor.TraitsImplementing<PowerMultiplier>().Any(power => !power.IsTraitDisabled && power.Info.Modifier == 0);

	static OwnActor Describe(Actor actor, Destinations destinations, Sightings sightings)
	{
		// The line that the game draws from a selected unit to its goal.
		var goal = actor.CurrentActivity?.TargetLineNodes(actor).FirstOrDefault()?.Target ?? OpenRA.Traits.Target.Invalid;
		var activity = ActivityOf(actor, goal);
		var stance = actor.TraitOrDefault<AutoTarget>()?.Stance;
		var cargo = actor.TraitOrDefault<Cargo>();
		var ammo = actor.TraitsImplementing<AmmoPool>().FirstOrDefault();
		return new OwnActor(
			actor.ActorID,
			actor.Info.Id(),
			actor.Cell(),
			actor.HealthPercent(),
			activity,
			activity is "moving" or "attack_moving" ? destinations.Of(actor, goal) : RallyPointOf(actor),
			stance == null ? null : Stances[(int)stance],
			cargo?.PassengerCount ?? 0,
			IsRepairing(actor),
			IsPoweredDown(actor),
			activity is "attacking" or "guarding" or "busy" ? KnownId(goal, actor.Owner, sightings) : null,
			actor.CurrentActivity?.NextActivity == null ? null : [.. WaypointsOf(actor, destinations)],
			cargo?.Passengers.Select(rider => new Rider(rider.ActorID, rider.Info.Id())).ToArray(),
			ammo?.CurrentAmmoCount,
			ammo?.Info.Ammo,
			activity is "busy" or "attacking" ? TaskOf(actor, goal, ammo) : null,
			DisguiseOf(actor));
	}

	static Disguise DisguiseOf(Actor actor) => actor.EffectiveOwner is { Disguised: true, Owner: var owner }
		? new Disguise(actor.ApparentType(), owner == actor.Owner ? "own" : owner.Playable ? "enemy" : "neutral")
		: null;

	static uint? KnownId(Target goal, Player viewer, Sightings sightings) => goal.Type switch
	{
		TargetType.Actor when goal.Actor.Owner == viewer || sightings.Knows(goal.Actor.ActorID) => goal.Actor.ActorID,
		TargetType.FrozenActor when sightings.Knows(goal.FrozenActor.ID) => goal.FrozenActor.ID,
		_ => null,
	};

	static IEnumerable<CPos> WaypointsOf(Actor actor, Destinations destinations)
	{
		for (var next = actor.CurrentActivity.NextActivity; next != null; next = next.NextActivity)
			if (next.TargetLineNodes(actor).FirstOrDefault() is { } node && destinations.Of(actor, node.Target) is { } cell)
				yield return cell;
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

	static string TaskOf(Actor actor, Target goal, AmmoPool ammo)
	{
		// An aircraft's way home is a step of its attack.
		var steps = actor.CurrentActivity?.DebugLabelComponents().ToArray() ?? [];
		if (steps.Contains("ReturnToBase") || steps.Contains("Resupply"))
		{
			var repairs = !actor.Info.HasTraitInfo<AircraftInfo>() || (goal.Type == TargetType.Actor && goal.Actor.Info.HasTraitInfo<RepairsUnitsInfo>());
			if (ammo is { HasFullAmmo: false } && !(repairs && actor.GetDamageState() != DamageState.Undamaged))
				return "rearming";

			return repairs ? "getting_repairs" : "landing";
		}

		return steps.FirstOrDefault() switch
		{
			"CaptureActor" => "capturing",
			"RideTransport" => "boarding",
			"Infiltrate" => "infiltrating",
			"UnloadCargo" => "unloading",
			"Transform" or "LayMines" or "DetonationSequence" or "DeployForGrantedCondition" => "deploying",
			"ReturnToCellActivity" or "AssociateWithAirfieldActivity" => "coming_out",
			"Land" or "Parachute" => "landing",
			_ => null,
		};
	}
}
