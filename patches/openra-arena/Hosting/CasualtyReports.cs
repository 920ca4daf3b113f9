namespace Arena.Hosting;

sealed class CasualtyReportsInfo : TraitInfo<CasualtyReports>;

/// <summary>Passes on what the engine tells a player of harm to its actors, and of its ore. Its name is part of the rules hash.</summary>
sealed class CasualtyReports : INotifyDamage, INotifyKilled, INotifyResourceAccepted
{
	public event Action<Actor, AttackInfo> Damaged;

	public event Action<Actor, AttackInfo> Killed;

	public event Action<int> OreRefined;

	public static CasualtyReports Of(Player player) => player.PlayerActor.Trait<CasualtyReports>();

	void INotifyDamage.Damaged(Actor victim, AttackInfo attack) => Damaged?.Invoke(victim, attack);

	void INotifyKilled.Killed(Actor victim, AttackInfo attack) => Killed?.Invoke(victim, attack);

	void INotifyResourceAccepted.OnResourceAccepted(Actor self, Actor refinery, string resourceType, int count, int value) => OreRefined?.Invoke(value);
}
