using OpenRA.Mods.Common;
using OpenRA.Network;

namespace Arena.Engine;

/// <summary>Steps a world as the engine's main loop does, but never waits for the clock.</summary>
sealed class Simulation
{
	/// <summary>Hashing the world is dear, and a game that is out of sync stays so. Replays rely on this figure.</summary>
	public const int FramesPerSync = 10;

	const int TicksPerHeartbeat = 100;

	public OrderManager Orders { get; }

	public World World => Orders.World;

	public int Tick => World.WorldTick;

	public string StateHash => World.SyncHash().ToString("x8");

	/// <summary>Orders take effect only on every third tick.</summary>
	public bool TakesOrdersNext => Orders.LocalFrameNumber % Orders.LobbyInfo.GlobalSettings.NetFrameInterval == 0;

	public bool IsHeartbeatDue => Tick % TicksPerHeartbeat == 0;

	/// <summary>The connection's first packets must hold the lobby and the order to start.</summary>
	public Simulation(IConnection connection)
	{
		Orders = new OrderManager(connection);
		Reflection.SetOrderManager(Orders);
		Orders.TickImmediate();
	}

	public Player PlayerIn(string slot) => World.Players.Where(player => player.Playable).ElementAt(Array.IndexOf(Lobby.Slots, slot));

	/// <summary>True one tick before the engine itself sees it, and so before the side's remains are wiped.</summary>
	public static bool IsEliminated(Player player) => player.HasNoRequiredUnits(shortGame: true);

	/// <summary>False when the orders have run out or the game is out of sync.</summary>
	public bool Step()
	{
		if (TakesOrdersNext)
			Reflection.SetNextSyncFrame(Orders, Orders.NetFrameNumber % FramesPerSync == 0 ? 0 : int.MaxValue);

		Orders.TickImmediate();
		if (Orders.IsOutOfSync || !Orders.TryTick())
			return false;

		World.Tick();
		return true;
	}
}
