using OpenRA.GameRules;
using OpenRA.Mods.Common.Projectiles;
using OpenRA.Mods.Common.Warheads;

namespace Arena.Export;

static class WeaponExport
{
	sealed record Cycle(int Burst, int BurstDelay, int Reload, int Charge, bool Melee = false);

	const string GarrisonArmament = "garrisoned";

	static readonly (string Domain, string[] TargetTypes)[] Domains =
	[
		("ground", ["GroundActor", "Infantry", "Vehicle", "Heal", "Repair", "DetonateAttack"]),
		("air", ["AirborneActor"]),
		("water", ["WaterActor"]),
		("underwater", ["Underwater", "Submarine"]),
	];

	public static bool Heals(ArmamentInfo armament) => MainWarhead(armament.WeaponInfo)?.Damage < 0;

	public static IEnumerable<object> Of(ActorInfo type, Ruleset rules)
	{
		// A pillbox has no gun of its own: the soldier who comes with it fires.
		var garrison = type.TraitInfoOrDefault<CargoInfo>()?.InitialUnits ?? [];
		var armaments = type.TraitInfos<ArmamentInfo>().Where(armament => armament.Name != GarrisonArmament).Concat(
			garrison.SelectMany(unit => rules.Actors[unit.ToLowerInvariant()].TraitInfos<ArmamentInfo>()).Where(armament => armament.Name == GarrisonArmament));
		return armaments.Select(armament => Describe(armament.Weapon, armament.WeaponInfo, CycleOf(type, armament.WeaponInfo)));
	}

	/// <summary>The explosion of a unit whose attack is to blow itself up, as its target feels it.</summary>
	public static object SuicideBlast(ActorInfo type)
	{
		var trigger = type.TraitInfos<ArmamentInfo>().FirstOrDefault(armament => armament.WeaponInfo.ValidTargets.Contains("DetonateAttack"));
		var explosion = trigger == null ? null : type.TraitInfos<ExplodesInfo>().FirstOrDefault();

		// It goes off at its range from the middle of a building's nearest cell.
		return explosion == null ? null : Describe(explosion.Weapon, explosion.WeaponInfo, new Cycle(1, 0, 0, 0), trigger.WeaponInfo.Range.Length - 512);
	}

	static DamageWarhead MainWarhead(WeaponInfo weapon) => weapon.Warheads.OfType<DamageWarhead>().FirstOrDefault();

	static Cycle CycleOf(ActorInfo type, WeaponInfo weapon)
	{
		// A Tesla coil keeps time itself, whatever its weapon says.
		if (type.TraitInfos<AttackBaseInfo>().FirstOrDefault(attack => attack.GetType().Name == "AttackTeslaInfo") is { } coil)
		{
			int Figure(string name) => Reflection.Figure(coil, name);
			return new Cycle(Figure("MaxCharges"), Figure("ChargeDelay"), Figure("ReloadDelay"), Figure("InitialChargeDelay"));
		}

		// A dog eats before it looks for its next victim.
		var meal = type.TraitInfos<GrantConditionOnAttackInfo>().FirstOrDefault(grant => grant.Condition == "eating")?.RevokeDelay ?? 0;
		var leaps = type.TraitInfos<AttackBaseInfo>().Any(attack => attack.GetType().Name == "AttackLeapInfo");
		return new Cycle(weapon.Burst, weapon.Burst > 1 ? weapon.BurstDelays[0] : 0, weapon.ReloadDelay, meal, leaps);
	}

	static int DamageAt(DamageWarhead warhead, int distance)
	{
		if (warhead is not SpreadDamageWarhead blast)
			return warhead.Damage;

		var ring = Math.DivRem(distance, blast.Spread.Length, out var into);
		return warhead.Damage * int2.Lerp(blast.Falloff.ElementAtOrDefault(ring), blast.Falloff.ElementAtOrDefault(ring + 1), into, blast.Spread.Length) / 100;
	}

	/// <summary>Each warhead's percentage, weighted by its damage.</summary>
	static Dictionary<string, int> Versus(DamageWarhead[] warheads, int damage, int distance) =>
		warheads.SelectMany(warhead => warhead.Versus.Keys).Distinct().ToDictionary(
			armor => armor.ToLowerInvariant(),
			armor => damage == 0 ? 100 : warheads.Sum(warhead => DamageAt(warhead, distance) * warhead.Versus.GetValueOrDefault(armor, 100)) / damage);

	static object Describe(string name, WeaponInfo weapon, Cycle cycle, int distance = 0)
	{
		var warheads = weapon.Warheads.OfType<DamageWarhead>().ToArray();
		var damage = warheads.Sum(warhead => DamageAt(warhead, distance));
		var blast = MainWarhead(weapon) as SpreadDamageWarhead;
		return new
		{
			Id = name.ToLowerInvariant(),
			Damage = damage,
			ReloadTicks = cycle.Reload,
			Range = weapon.Range.Length,
			cycle.Burst,
			BurstDelayTicks = cycle.BurstDelay,
			ChargeTicks = cycle.Charge,
			MinRange = weapon.MinRange.Length,
			Speed = (weapon.Projectile as BulletInfo)?.Speed[0].Length ?? (weapon.Projectile as MissileInfo)?.Speed.Length,
			cycle.Melee,
			Scatter = (weapon.Projectile as BulletInfo)?.Inaccuracy.Length ?? (weapon.Projectile as MissileInfo)?.Inaccuracy.Length,
			Spread = blast?.Spread.Length,
			Falloff = blast?.Falloff.Select(percent => 100 * percent / blast.Falloff[0]),
			Versus = Versus(warheads, damage, distance),
			Targets = Domains.Where(domain => domain.TargetTypes.Any(weapon.ValidTargets.Contains)).Select(domain => domain.Domain),
			OnlyHits = OnlyHits(weapon),
			NeverHits = weapon.InvalidTargets.Contains("Infantry") ? ["infantry"] : Array.Empty<string>(),
		};
	}

	static string[] OnlyHits(WeaponInfo weapon)
	{
		var targets = weapon.ValidTargets;
		if (targets.Contains("Repair"))
			return ["vehicle", "aircraft", "ship"];

		if (targets.Contains("GroundActor") || !(targets.Contains("Infantry") || targets.Contains("Heal")))
			return [];

		return targets.Contains("AirborneActor") ? ["infantry", "aircraft"] : ["infantry"];
	}
}
