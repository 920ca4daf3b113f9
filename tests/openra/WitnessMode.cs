using OpenRA.GameRules;

namespace Arena.Tests;

/// <summary>`Detailed` adds what a player sees on selecting each unit, and the buildings under the fog.</summary>
sealed record Glance(int Tick, string Slot, bool Detailed);

sealed record WitnessRequest(string Replay, Glance[] Glances);

/// <summary>
/// Plays a replay under the stock rules and tells what the engine draws on a player's screen, and what its
/// tooltips say. It shares no code with the bridge's Sight folder.
/// </summary>
sealed class WitnessMode : IMode
{
	public void Run(LaunchOptions launch, Channel channel)
	{
		Boot.StartHeadless(launch, ruleOverlay: false);
		var request = channel.Receive<WitnessRequest>();
		var replay = new ReplayPlayer(request.Replay);
		var lastLooks = new List<(int Tick, Player Viewer, object Actor)>();

		// An actor can come into sight and die within one tick, so it is also drawn as it leaves the world.
		replay.World.ActorRemoved += actor =>
		{
			foreach (var viewer in replay.World.Players.Where(player => player.Playable && actor.Owner.Playable && actor.IsDead))
			{
				replay.World.RenderPlayer = viewer;
				lastLooks.Add((replay.Tick, viewer, Describe(actor, viewer, replay, detailed: false)));
			}
		};

		foreach (var glance in request.Glances)
		{
			while (replay.Tick < glance.Tick)
				if (!replay.Step())
					throw new InvalidDataException($"The replay stops at tick {replay.Tick}.");

			var viewer = replay.Simulation.PlayerIn(glance.Slot);
			replay.World.RenderPlayer = viewer;
			channel.Send(new
			{
				Actors = replay.World.ActorsHavingTrait<Health>().Where(actor => actor.Owner.Playable).Select(actor => Describe(actor, viewer, replay, glance.Detailed)),
				Dying = lastLooks.Where(look => look.Tick == glance.Tick && look.Viewer == viewer).Select(look => look.Actor),
				Ghosts = glance.Detailed ? viewer.FrozenActorLayer.FrozenActorsInRegion(replay.World.Map.AllCells).Select(ghost => ghost.ID) : [],
				Shots = replay.World.Effects.OfType<IProjectile>().Where(shot => shot.Render(replay.Renderer).Any())
					.Select(Reflection.ShotOf).Where(shot => shot != null)
					.Select(shot => new { From = Point(shot.Source), Own = shot.SourceActor.Owner == viewer }),
				Figures = Figures(viewer),
			});
		}
	}

	static double[] Point(WPos position) => [position.X / 1024.0, position.Y / 1024.0];

	/// <summary>From the sidebar, and from the table that the engine shows to spectators.</summary>
	static object Figures(Player viewer)
	{
		var table = viewer.PlayerActor.Trait<PlayerStatistics>();
		var resources = viewer.PlayerActor.Trait<PlayerResources>();
		return new
		{
			table.AssetsValue,
			table.KillsCost,
			table.DeathsCost,
			resources.Earned,
			Unpowered = viewer.PlayerActor.Trait<SupportPowerManager>().Powers.Values.Where(power => !power.Disabled && !power.Active).Select(power => power.Info?.Name),
			Outage = viewer.PlayerActor.Trait<PowerManager>().PowerOutageRemainingTicks > 0,
		};
	}

	/// <summary>The ends of the lines that are drawn from a selected unit.</summary>
	static IEnumerable<object> Lines(Actor actor)
	{
		for (var activity = actor.CurrentActivity; activity != null; activity = activity.NextActivity)
			foreach (var end in activity.TargetLineNodes(actor).Select(node => node.Target).Where(end => end.Type != TargetType.Invalid))
				yield return new { Id = end.Actor?.ActorID ?? end.FrozenActor?.ID ?? 0, Point = Point(end.CenterPosition) };
	}

	static object Describe(Actor actor, Player viewer, ReplayPlayer replay, bool detailed)
	{
		var tooltip = actor.TraitsImplementing<ITooltip>().FirstEnabledTraitOrDefault();
		var text = (TooltipInfo)tooltip?.TooltipInfo;
		var health = actor.Trait<Health>();

		// Only decoys give an enemy another name with no "Enemy" before it.
		var posesAsAnother = actor.Owner != viewer && text is { GenericName: not null, GenericStancePrefix: false };
		return new
		{
			Id = actor.ActorID,
			Own = actor.Owner == viewer,
			LooksHostile = tooltip?.Owner is { Playable: true } owner && owner != viewer,
			Selectable = actor.Info.HasTraitInfo<SelectableInfo>(),
			Drawn = (actor.IsInWorld || actor.IsDead) && actor.Render(replay.Renderer).Any(),
			Label = posesAsAnother ? text.GenericName : text?.Name,
			Cell = actor.Info.HasTraitInfo<BuildingInfo>() ? actor.Location : replay.World.Map.Clamp(replay.World.Map.CellContaining(actor.CenterPosition)),
			Health = Math.Max(1, health.HP * 100L / health.MaxHP),
			Point = Point(actor.CenterPosition),
			Lines = !detailed ? null : actor.Owner == viewer && !actor.IsDead ? Lines(actor).ToArray() : [],
			actor.IsIdle,
			WearsEnemyColour = actor.EffectiveOwner is { Disguised: true, Owner.Playable: true } disguise && disguise.Owner != viewer,
			Cargo = !detailed ? null : actor.TraitOrDefault<Cargo>()?.Passengers.Select(rider => rider.ActorID).ToArray() ?? [],
			Ammo = !detailed ? null : actor.TraitsImplementing<AmmoPool>().Select(pool => new[] { pool.CurrentAmmoCount, pool.Info.Ammo }).FirstOrDefault([0, 0]),
		};
	}
}
