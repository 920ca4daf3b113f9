using Arena.Export;
using Arena.Hosting;
using Arena.Modes;
using OpenRA.Mods.Common;
using OpenRA.Primitives;

namespace Arena.Tests;

sealed record StagingRequest(string Op, string Slot, string Item, CPos Cell, int Health, uint Actor, int Cash);

/// <summary>
/// Hosts a game in which a test can also create and remove actors, charge powers and look without fog.
/// Every other request is answered by the real game mode. Such a game has no valid replay.
/// </summary>
sealed class StagedMode : IMode
{
	public void Run(LaunchOptions launch, Channel channel)
	{
		Boot.StartHeadless(launch, ruleOverlay: true);
		var game = new HostedGame(channel.Receive<GameSetup>());
		channel.Send(null);
		while (true)
		{
			var line = channel.Receive<System.Text.Json.JsonElement>();
			T As<T>() => System.Text.Json.JsonSerializer.Deserialize<T>(line, Json.Options);
			channel.Send(Stage(game.World, As<StagingRequest>()) ?? GameMode.Answer(game, As<GameRequest>(), channel));
		}
	}

	static object Stage(World world, StagingRequest request)
	{
		var player = world.Players.Where(each => each.Playable).ElementAt(request.Slot == "b" ? 1 : 0);
		var actors = world.Actors.Where(actor => actor.Owner.Playable && actor.Info.IsReported() && !actor.IsDead).ToArray();
		switch (request.Op)
		{
			case "create":
				return Create(world, player, request).ActorID;
			case "remove":
				world.GetActorById(request.Actor).Dispose();
				return true;
			case "cash":
				return player.PlayerActor.Trait<PlayerResources>().Cash = request.Cash;
			case "charge":
				var remaining = typeof(SupportPowerInstance).GetField("remainingSubTicks", System.Reflection.BindingFlags.NonPublic | System.Reflection.BindingFlags.Instance);
				foreach (var power in player.PlayerActor.Trait<SupportPowerManager>().Powers.Values)
					remaining.SetValue(power, 0);
				return true;
			case "actors":
				return actors.Select(actor => new
				{
					Id = actor.ActorID,
					Type = actor.Info.Id(),
					Slot = actor.Owner == player ? "a" : "b",
					Cell = actor.Location,
					Health = actor.Trait<IHealth>().HP * 100.0 / actor.Trait<IHealth>().MaxHP,
					Rank = actor.TraitOrDefault<GainsExperience>()?.Level ?? 0,
				});
			default:
				return null;
		}
	}

	static Actor Create(World world, Player owner, StagingRequest request)
	{
		var type = world.Map.Rules.Actors[request.Item];
		TypeDictionary inits = [new OwnerInit(owner), new LocationInit(request.Cell), new HealthInit(request.Health), new SkipMakeAnimsInit()];
		if (type.TraitInfoOrDefault<AircraftInfo>() is { } aircraft)
			inits.Add(new CenterPositionInit(world.Map.CenterOfCell(request.Cell) + new WVec(0, 0, aircraft.CruiseAltitude.Length)));

		return world.CreateActor(request.Item, inits);
	}
}
