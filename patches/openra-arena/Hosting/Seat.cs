using Arena.Orders;
using Arena.Sight;

namespace Arena.Hosting;

/// <summary>A side that is played from outside: what it sees, and what it orders.</summary>
sealed class Seat
{
	const int TicksPerLook = 5;

	readonly Player player;
	readonly StatsTracker stats;
	readonly Sightings sightings;
	readonly KnownOre ore;
	readonly EventLog events;
	readonly Earnings earnings;
	readonly ProductionWatcher production;
	readonly Destinations destinations = new();
	readonly OrderTranslator orders;

	public BuildingSites Sites { get; }

	public Seat(Player player, Player enemy, StatsTracker stats, List<Order> waiting)
	{
		(this.player, this.stats) = (player, stats);
		sightings = new Sightings(player, enemy);
		ore = new KnownOre(player);
		events = new EventLog(player, enemy);
		earnings = new Earnings(player);
		production = new ProductionWatcher(player);
		Sites = new BuildingSites(player, enemy, sightings, ore, waiting);
		orders = new OrderTranslator(player, sightings, destinations, Sites, new Routes(player.World), waiting);
	}

	public void Tick()
	{
		earnings.Tick();
		if (player.World.WorldTick % TicksPerLook == 0)
			Look();
	}

	/// <summary>Asked only when orders would take effect at once, and never while some still wait.</summary>
	public bool Wakes() => !orders.HasWaitingOrders && (production.HasChanged() | Sites.NoticeFailedPlacement());

	public Refusal Submit(Command command)
	{
		Look();
		return orders.Submit(command);
	}

	public object Observe()
	{
		Look();
		var resources = player.PlayerActor.Trait<PlayerResources>();
		var power = player.PlayerActor.Trait<PowerManager>();
		return new
		{
			Tick = player.World.WorldTick,
			Credits = resources.Cash + resources.Resources,
			Earned = earnings.Total,
			Stored = resources.Resources,
			Storage = resources.ResourceCapacity,
			power.PowerProvided,
			power.PowerDrained,
			PowerOutage = power.PowerOutageRemainingTicks > 0,
			Own = OwnActor.AllOf(player, destinations, sightings),
			Others = sightings.All,
			Queues = QueueView.AllOf(player),
			Ore = ore.Cells,
			OreSeen = ore.DrainSeen(),
			Events = events.Drain(),
			SupportPowers = SupportPowers.Of(player).Select(SupportPowers.Describe),
			Ledger = stats.LedgerOf(player, events.ValueDestroyed),
		};
	}

	void Look()
	{
		sightings.Look();
		ore.Look();
	}
}
