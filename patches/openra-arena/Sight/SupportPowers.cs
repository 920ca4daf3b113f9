namespace Arena.Sight;

static class SupportPowers
{
	public static IEnumerable<SupportPowerInstance> Of(Player player) =>
		player.PlayerActor.Trait<SupportPowerManager>().Powers.Values.Where(power => !power.Disabled && power.Info != null);

	public static string IdOf(SupportPowerInstance power) => power.Info.Name.ToLowerInvariant().Replace(' ', '_');

	public static object Describe(SupportPowerInstance power) =>
		new { Id = IdOf(power), power.Info.Name, RemainingTicks = power.Ready ? 0 : Math.Max(1, power.RemainingTicks), Paused = !power.Active };
}
