using Arena.Export;
using Arena.Tracking;

namespace Arena.Hosting;

/// <summary>One game in lockstep. It acts on the world through orders alone, so that its replay stays in sync.</summary>
sealed class HostedGame
{
	// Long enough for a viewer to see the loser fall, and for a sync check after that.
	const int TicksAfterTheEnd = 50;

	readonly GameSetup setup;
	readonly LockstepConnection connection;
	readonly Simulation simulation;
	readonly Dictionary<string, Player> players;
	readonly Dictionary<string, Seat> seats;
	readonly StatsTracker statsTracker;
	readonly TrackingRecorder recorder;

	public World World => simulation.World;

	public object Map { get; }

	/// <summary>Null until the game is finished.</summary>
	public byte[] TrackingData { get; private set; }

	public HostedGame(GameSetup setup)
	{
		this.setup = setup;
		connection = new LockstepConnection(Lobby.For(setup, Catalogue.LoadMap(setup.Map)));
		simulation = new Simulation(connection);
		players = Lobby.Slots.ToDictionary(slot => slot, simulation.PlayerIn);
		statsTracker = new StatsTracker(players["a"], players["b"]);
		Map = MapExport.Of(World, setup.Map, players);
		recorder = new TrackingRecorder(World, players, Map);
		seats = players.Where(side => !side.Value.IsBot).ToDictionary(side => side.Key, side => SeatFor(side.Value));
		Console.WriteLine($"Hosting {World.Map.Title} with seed {setup.Seed}");
	}

	public Seat Seat(string slot) => seats.GetValueOrDefault(slot) ?? throw new ArgumentException($"The engine's own AI plays side {slot}.");

	public object Advance(int untilTick, Action heartbeat)
	{
		var woken = new List<string>();
		while (simulation.Tick < untilTick && woken.Count == 0 && !players.Values.Any(Simulation.IsEliminated))
		{
			Step();
			recorder.Tick();
			foreach (var (slot, seat) in seats)
			{
				seat.Tick();
				if (simulation.TakesOrdersNext && seat.Wakes())
					woken.Add(slot);
			}

			if (simulation.IsHeartbeatDue)
				heartbeat();
		}

		return new
		{
			simulation.Tick,
			simulation.StateHash,
			Stats = players.ToDictionary(side => side.Key, side => statsTracker.StatsOf(side.Value)),
			Eliminated = Lobby.Slots.Where(slot => Simulation.IsEliminated(players[slot])).ToArray(),
			Woken = woken,
		};
	}

	public object Position() => MapExport.PositionOf(World, players);

	/// <summary>Makes the losers surrender, and gives the replay.</summary>
	public byte[] Finish(string winner)
	{
		var decidedAt = simulation.Tick;
		TrackingData = recorder.Finish();
		connection.DropWaitingOrders();

		// Until the first tick a player has no objective to fail.
		if (decidedAt == 0)
			Step();

		foreach (var loser in players.Where(side => side.Key != winner).Select(side => side.Value))
			connection.Waiting(loser.IsBot ? Lobby.Host : loser.ClientIndex).Add(new Order("Surrender", loser.PlayerActor, false));

		for (var i = 0; i < TicksAfterTheEnd; i++)
			Step();

		Console.WriteLine($"Decided at tick {decidedAt}; winner: {winner ?? "none"}");
		return connection.Replay(Metadata(winner, decidedAt));
	}

	Seat SeatFor(Player player) => new(player, players.Values.Single(other => other != player), statsTracker, connection.Waiting(player.ClientIndex));

	void Step()
	{
		if (simulation.TakesOrdersNext)
			connection.DeliverFrame();

		if (!simulation.Step())
			throw new InvalidOperationException($"The engine would not play on from tick {simulation.Tick}.");
	}

	GameInformation Metadata(string winner, int decidedAt)
	{
		var metadata = Reflection.GameInformation(World);
		metadata.FinalGameTick = decidedAt;

		// The replay browser shows this span as the game's length, and thinking time is no part of that.
		metadata.EndTimeUtc = metadata.StartTimeUtc.AddMilliseconds((double)decidedAt * World.Timestep);
		foreach (var (slot, player) in players)
		{
			var entry = metadata.GetPlayer(player);
			entry.Name = setup.Sides[slot].Name;
			entry.Outcome = slot == winner ? WinState.Won : WinState.Lost;
			entry.OutcomeTimestampUtc = metadata.EndTimeUtc;
		}

		return metadata;
	}
}
