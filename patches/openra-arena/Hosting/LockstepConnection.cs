using OpenRA.FileFormats;
using OpenRA.Network;

namespace Arena.Hosting;

/// <summary>Takes the server's place: hands every packet to the engine, and keeps it for the replay.</summary>
sealed class LockstepConnection(Session lobby) : IConnection
{
	const int Server = 0;

	readonly MemoryStream recording = new();
	readonly Dictionary<int, List<Order>> waiting = lobby.NonBotClients.ToDictionary(client => client.Index, _ => new List<Order>());
	OrderManager engine;

	public int LocalClientId => Lobby.Host;

	/// <summary>The client's orders for the next network frame.</summary>
	public List<Order> Waiting(int client) => waiting[client];

	public void DropWaitingOrders()
	{
		foreach (var orders in waiting.Values)
			orders.Clear();
	}

	public void DeliverFrame()
	{
		foreach (var (client, orders) in waiting)
		{
			var packet = new OrderPacket(orders);
			Record(client, packet.Serialize(engine.NetFrameNumber));
			engine.ReceiveOrders(client, (engine.NetFrameNumber, packet));
			orders.Clear();
		}
	}

	public byte[] Replay(GameInformation metadata)
	{
		new ReplayMetadata(metadata).Write(new BinaryWriter(recording));
		return recording.ToArray();
	}

	// Only bots issue orders through the engine. These wait for the next frame, as in a skirmish.
	public void Send(int frame, IEnumerable<Order> orders) => waiting[Lobby.Host].AddRange(orders);

	public void SendSync(int frame, int syncHash, ulong defeatState)
	{
		if (frame % Simulation.FramesPerSync == 0)
			Record(Lobby.Host, OrderIO.SerializeSync((frame, syncHash, defeatState)));
	}

	public void Receive(OrderManager orderManager)
	{
		if (engine != null)
			return;

		engine = orderManager;
		Announce("SyncInfo", lobby.Serialize());
		Announce("StartGame", "");
	}

	public void StartGame() { }

	public void SendImmediate(IEnumerable<Order> orders) { }

	public void Dispose() { }

	void Announce(string order, string text)
	{
		var packet = new OrderPacket([Order.FromTargetString(order, text, isImmediate: true)]);
		Record(Server, packet.Serialize(0));
		engine.ReceiveImmediateOrders(Server, packet);
	}

	void Record(int client, byte[] packet)
	{
		recording.Write(BitConverter.GetBytes(client));
		recording.Write(BitConverter.GetBytes(packet.Length));
		recording.Write(packet);
	}
}
