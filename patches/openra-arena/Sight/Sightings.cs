using Arena.Export;

namespace Arena.Sight;

sealed record Sighting(uint Id, string Type, CPos Cell, int Health, string Owner, int SeenTick);

/// <summary>The actors of others that a side sees or remembers.</summary>
sealed class Sightings
{
	const int UnitMemoryTicks = 1500;

	readonly Player viewer;
	readonly Player enemy;
	readonly World world;
	readonly HashSet<Actor> watched = [];
	readonly SortedDictionary<uint, (Sighting Seen, CPos[] Site)> memory = [];
	int lookedAt = -1;

	public IEnumerable<Sighting> All => memory.Values.Select(entry => entry.Seen);

	public Sightings(Player viewer, Player enemy)
	{
		(this.viewer, this.enemy, world) = (viewer, enemy, viewer.World);
		world.ActorAdded += Watch;
		world.ActorRemoved += Unwatch;
		foreach (var actor in world.Actors)
			Watch(actor);

		// The map is explored from the start, so a human sees its neutral buildings through the fog.
		foreach (var actor in watched.Where(actor => actor.Owner != enemy && actor.Info.IsStructure()))
			Note(actor, "neutral");
	}

	public void Look()
	{
		if (lookedAt == world.WorldTick)
			return;

		lookedAt = world.WorldTick;
		foreach (var actor in watched.Where(actor => !actor.IsDead && actor.IsInSightOf(viewer)))
		{
			// A spy who passes for one of the viewer's own, or for a civilian, draws no notice.
			if (actor.ApparentOwner() == enemy)
				Note(actor, "enemy");
			else if (actor.Owner != enemy)
				Note(actor, "neutral");
			else
				memory.Remove(actor.ActorID);
		}

		foreach (var (seen, _) in memory.Values.Where(IsOutdated).ToArray())
			memory.Remove(seen.Id);
	}

	public bool Knows(uint id) => memory.ContainsKey(id);

	/// <summary>What a human could click on: an actor in sight, or the ghost of a building under the fog.</summary>
	public Target TargetFor(uint id)
	{
		if (!memory.TryGetValue(id, out var entry))
			return Target.Invalid;

		if (world.GetActorById(id) is { } actor && actor.IsInSightOf(viewer))
			return Target.FromActor(actor);

		var ghost = entry.Site == null ? null : viewer.FrozenActorLayer.FromID(id);
		return ghost is { IsValid: true } ? Target.FromFrozenActor(ghost) : Target.Invalid;
	}

	public IEnumerable<CPos> RememberedFootprints() => memory.Values
		.Where(entry => entry.Site != null)
		.SelectMany(entry => world.Map.Rules.Actors[entry.Seen.Type].TraitInfo<BuildingInfo>().Tiles(entry.Seen.Cell));

	bool IsOutdated((Sighting Seen, CPos[] Site) entry)
	{
		var age = world.WorldTick - entry.Seen.SeenTick;
		return entry.Site == null ? age > UnitMemoryTicks : age > 0 && entry.Site.Any(viewer.Shroud.IsVisible);
	}

	void Note(Actor actor, string owner)
	{
		var site = memory.TryGetValue(actor.ActorID, out var known)
			? known.Site
			: actor.Info.TraitInfoOrDefault<BuildingInfo>()?.FrozenUnderFogTiles(actor.Location).ToArray();
		var seen = new Sighting(actor.ActorID, actor.ApparentType(), actor.Cell(), actor.HealthPercent(), owner, world.WorldTick);
		memory[actor.ActorID] = (seen, site);
	}

	void Watch(Actor actor)
	{
		if (actor.Owner == viewer)
			memory.Remove(actor.ActorID);
		else if (actor.Info.IsReported() && (actor.Owner == enemy || actor.Info.HasTraitInfo<CapturableInfo>()))
			watched.Add(actor);
	}

	void Unwatch(Actor actor)
	{
		if (watched.Remove(actor) && actor.CanBeViewedByPlayer(viewer))
			memory.Remove(actor.ActorID);
	}
}
