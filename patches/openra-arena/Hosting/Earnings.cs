namespace Arena.Hosting;

/// <summary>What ore and oil derricks have brought a side. The engine's own sum also counts refunds, sales and thefts.</summary>
sealed class Earnings
{
	readonly Player player;

	public int Total { get; private set; }

	public Earnings(Player player)
	{
		this.player = player;
		CasualtyReports.Of(player).OreRefined += value => Total += value;
	}

	/// <summary>A derrick has just paid when its countdown starts again.</summary>
	public void Tick()
	{
		foreach (var derrick in player.World.ActorsWithTrait<CashTrickler>())
			if (derrick.Actor.Owner == player && derrick.Trait.Ticks == derrick.Trait.Info.Interval)
				Total += derrick.Trait.Info.Amount;
	}
}
