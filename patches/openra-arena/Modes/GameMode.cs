using Arena.Export;
using Arena.Hosting;

namespace Arena.Modes;

/// <summary>Hosts one game, and answers requests about it until the parent hangs up.</summary>
sealed class GameMode : IMode
{
	public void Run(LaunchOptions launch, Channel channel)
	{
		Boot.StartHeadless(launch, ruleOverlay: true);
		var game = new HostedGame(channel.Receive<GameSetup>());
		channel.Send(null);
		while (true)
			channel.Send(Answer(game, channel.Receive<GameRequest>(), channel));
	}

	internal static object Answer(HostedGame game, GameRequest request, Channel channel) => request.Op switch
	{
		"rules" => RulesExport.Of(game.World.Map.Rules),
		"map" => game.Map,
		"advance" => game.Advance(request.UntilTick, channel.SendHeartbeat),
		"observe" => game.Seat(request.Slot).Observe(),
		"position" => game.Position(),
		"submit" => game.Seat(request.Slot).Submit(request.Order),
		"building_sites" => game.Seat(request.Slot).Sites.For(request.Item),
		"finish" => game.Finish(request.Winner),
		"tracking" => game.TrackingData,
		_ => throw new ArgumentException($"Unknown request '{request.Op}'."),
	};
}
