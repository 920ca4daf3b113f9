namespace Arena.Hosting;

sealed class CasualtyReportsInfo : TraitInfo<CasualtyReports>;

/// <summary>Passes on what the engine tells a player of harm to its actors.</summary>
sealed class CasualtyReports : INotifyDamage, INotifyKilled
{
	public event Action<Actor, AttackInfo> Damaged;

	public event Action<Actor, AttackInfo> Killed;

	public static CasualtyReports Of(Player player) => player.PlayerActor.Trait<CasualtyReports>();

	void INotifyDamage.Damaged(Actor victim, AttackInfo attack) => Damaged?.Invoke(victim, attack);

	void INotifyKilled.Killed(Actor victim, AttackInfo attack) => Killed?.Invoke(victim, attack);
}
