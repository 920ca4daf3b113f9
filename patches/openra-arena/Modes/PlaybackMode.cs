using System.Text.Json.Serialization;

namespace Arena.Modes;

sealed record Playback(int EndTick, string StateHash, [property: JsonIgnore(Condition = JsonIgnoreCondition.Never)] string Winner, bool InSync);

/// <summary>Plays a replay under the release's own rules, and tells what came of it.</summary>
sealed class PlaybackMode : IMode
{
	public void Run(LaunchOptions launch, Channel channel)
	{
		Boot.StartHeadless(launch, ruleOverlay: false);
		var request = channel.Receive<PlaybackRequest>();
		var replay = new ReplayPlayer(request.Replay);
		var simulation = replay.Simulation;

		void PlayWhile(Func<bool> condition)
		{
			while (condition() && replay.Step())
				if (simulation.IsHeartbeatDue)
					channel.SendHeartbeat();
		}

		var decidedAt = Math.Min(request.EndTick, replay.Metadata.FinalGameTick);
		PlayWhile(() => replay.Tick < decidedAt);
		var (endTick, stateHash) = (replay.Tick, simulation.StateHash);
		PlayWhile(() => true);

		channel.Send(new Playback(endTick, stateHash, Winner(replay), !simulation.Orders.IsOutOfSync));
	}

	static string Winner(ReplayPlayer replay)
	{
		var survivors = Lobby.Slots.Where(slot => replay.Simulation.PlayerIn(slot).WinState != WinState.Lost).ToArray();
		if (survivors.Length > 0)
			return survivors.Length == 1 ? survivors[0] : null;

		// When both sides fall the score decides, and only the metadata knows how.
		return Lobby.Slots.Where((_, i) => replay.Metadata.Players[i].Outcome == WinState.Won).FirstOrDefault();
	}
}
