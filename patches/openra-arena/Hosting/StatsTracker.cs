using Arena.Export;

namespace Arena.Hosting;

/// <summary>The true stats. The engine's own tally of kills would reward friendly fire.</summary>
sealed class StatsTracker
{
	readonly Dictionary<Player, (Tally Killed, Tally Lost)> tallies = [];

	public StatsTracker(Player a, Player b)
	{
		foreach (var (player, enemy) in new[] { (a, b), (b, a) })
		{
			tallies[player] = (new Tally(), new Tally());
			CasualtyReports.Of(player).Killed += (victim, attack) => CountDeath(victim, attack.Attacker?.Owner == enemy ? enemy : null);
		}
	}

	/// <summary>Walls, mines and wrecks count for nothing, as in the engine's own tables.</summary>
	public static bool Counts(Actor actor) => actor.Info.HasTraitInfo<UpdatesPlayerStatisticsInfo>();

	public object StatsOf(Player player)
	{
		var statistics = player.PlayerActor.Trait<PlayerStatistics>();
		var resources = player.PlayerActor.Trait<PlayerResources>();
		var power = player.PlayerActor.Trait<PowerManager>();
		var (killed, lost) = tallies[player];
		var owned = OwnedBy(player);
		return new
		{
			Credits = resources.Cash + resources.Resources,
			resources.Earned,
			AssetsValue = owned.Value,
			statistics.ArmyValue,
			ValueDestroyed = killed.Value,
			ValueLost = lost.Value,
			owned.Units,
			owned.Buildings,
			owned.Harvesters,
			UnitsKilled = killed.Units,
			UnitsLost = lost.Units,
			BuildingsKilled = killed.Buildings,
			BuildingsLost = lost.Buildings,
			power.PowerProvided,
			power.PowerDrained,
		};
	}

	/// <summary>What the player itself is told, which counts only the kills that it saw.</summary>
	public object LedgerOf(Player player, int seenDestroyed) =>
		new { Score = OwnedBy(player).Value + seenDestroyed, ValueDestroyed = seenDestroyed, ValueLost = tallies[player].Lost.Value };

	static Tally OwnedBy(Player player)
	{
		var owned = new Tally();
		foreach (var actor in player.World.ActorsHavingTrait<UpdatesPlayerStatistics>())
			if (actor.Owner == player && !actor.IsDead)
				owned.Add(actor.Info);

		return owned;
	}

	void CountDeath(Actor victim, Player enemy)
	{
		if (!Counts(victim))
			return;

		tallies[victim.Owner].Lost.Add(victim.Info);
		if (enemy != null)
			tallies[enemy].Killed.Add(victim.Info);
	}

	sealed class Tally
	{
		public int Value, Units, Buildings, Harvesters;

		public void Add(ActorInfo type)
		{
			Value += type.Cost();
			Harvesters += type.HasTraitInfo<HarvesterInfo>() ? 1 : 0;
			if (type.IsStructure())
				Buildings++;
			else
				Units++;
		}
	}
}
