using Arena.Export;
using Arena.Hosting;

namespace Arena.Sight;

sealed record Event(string Kind, int Tick, uint Actor, string Type, CPos Cell);

/// <summary>What one side could see happen since it was last asked.</summary>
sealed class EventLog
{
	readonly Player viewer;
	readonly Player enemy;
	readonly Dictionary<uint, Player> owners;
	readonly HashSet<uint> attacked = [];
	List<Event> events = [];

	public EventLog(Player viewer, Player enemy)
	{
		(this.viewer, this.enemy) = (viewer, enemy);
		owners = viewer.World.Actors.ToDictionary(actor => actor.ActorID, actor => actor.Owner);
		viewer.World.ActorAdded += OnAdded;
		CasualtyReports.Of(viewer).Damaged += OnOwnDamaged;
		CasualtyReports.Of(viewer).Killed += (victim, _) => NoteOwn("lost", victim);
		CasualtyReports.Of(enemy).Killed += (victim, _) => OnEnemyKilled(victim);
	}

	public List<Event> Drain()
	{
		var happened = events;
		events = [];
		attacked.Clear();
		return happened;
	}

	// An actor also joins the world anew when it leaves a transport or changes hands.
	void OnAdded(Actor actor)
	{
		var formerOwner = owners.GetValueOrDefault(actor.ActorID);
		owners[actor.ActorID] = actor.Owner;
		if (formerOwner == actor.Owner)
			return;

		if (actor.Owner == viewer)
			NoteOwn(formerOwner == null ? "completed" : "captured", actor);
		else if (formerOwner == viewer)
			NoteOwn("lost", actor);
	}

	void OnOwnDamaged(Actor victim, AttackInfo attack)
	{
		if (attack.Damage.Value > 0 && attack.Attacker?.Owner != viewer && attacked.Add(victim.ActorID))
			NoteOwn("attacked", victim);
	}

	void OnEnemyKilled(Actor victim)
	{
		if (victim.Info.IsReported() && victim.IsInSightOf(viewer) && victim.ApparentOwner() == enemy)
			Note("killed", victim, victim.ApparentType(), victim.Cell());
	}

	void NoteOwn(string kind, Actor actor)
	{
		if (actor.Info.TakesOrders())
			Note(kind, actor, actor.Info.Id(), (actor.TraitOrDefault<Passenger>()?.Transport ?? actor).Cell());
	}

	void Note(string kind, Actor actor, string type, CPos cell) => events.Add(new Event(kind, viewer.World.WorldTick, actor.ActorID, type, cell));
}
