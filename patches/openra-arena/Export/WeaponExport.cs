using OpenRA.GameRules;
using OpenRA.Mods.Common.Warheads;

namespace Arena.Export;

static class WeaponExport
{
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

	static DamageWarhead MainWarhead(WeaponInfo weapon) => weapon.Warheads.OfType<DamageWarhead>().FirstOrDefault();

	static (int Burst, int BurstDelay, int Reload) CycleOf(ActorInfo type, WeaponInfo weapon)
	{
		// A Tesla coil keeps time itself, whatever its weapon says.
		if (type.TraitInfos<AttackBaseInfo>().FirstOrDefault(attack => attack.GetType().Name == "AttackTeslaInfo") is { } coil)
			return (Reflection.Figure(coil, "MaxCharges"), Reflection.Figure(coil, "ChargeDelay"), Reflection.Figure(coil, "ReloadDelay"));

		return (weapon.Burst, weapon.Burst > 1 ? weapon.BurstDelays[0] : 0, weapon.ReloadDelay);
	}

	static object Describe(string name, WeaponInfo weapon, (int Burst, int BurstDelay, int Reload) cycle)
	{
		var warhead = MainWarhead(weapon);
		var blast = warhead as SpreadDamageWarhead;
		var percentOnDirectHit = blast?.Falloff[0] ?? 100;
		return new
		{
			Id = name.ToLowerInvariant(),
			Damage = (warhead?.Damage ?? 0) * percentOnDirectHit / 100,
			ReloadTicks = cycle.Reload,
			Range = weapon.Range.Length,
			cycle.Burst,
			BurstDelayTicks = cycle.BurstDelay,
			MinRange = weapon.MinRange.Length,
			Spread = blast?.Spread.Length,
			Versus = warhead?.Versus.ToDictionary(entry => entry.Key.ToLowerInvariant(), entry => entry.Value),
			Targets = Domains.Where(domain => domain.TargetTypes.Any(weapon.ValidTargets.Contains)).Select(domain => domain.Domain),
			OnlyHits = OnlyHits(weapon),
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
