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
		return armaments.Select(armament => Describe(armament.Weapon, armament.WeaponInfo));
	}

	static DamageWarhead MainWarhead(WeaponInfo weapon) => weapon.Warheads.OfType<DamageWarhead>().FirstOrDefault();

	static object Describe(string name, WeaponInfo weapon)
	{
		var warhead = MainWarhead(weapon);
		return new
		{
			Id = name.ToLowerInvariant(),
			Damage = warhead?.Damage ?? 0,
			ReloadTicks = weapon.ReloadDelay,
			Range = weapon.Range.Length,
			weapon.Burst,
			BurstDelayTicks = weapon.Burst > 1 ? weapon.BurstDelays[0] : 0,
			MinRange = weapon.MinRange.Length,
			Spread = (warhead as SpreadDamageWarhead)?.Spread.Length,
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
