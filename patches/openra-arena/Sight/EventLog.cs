using Arena.Export;
using Arena.Hosting;

namespace Arena.Sight;

sealed record Event(string Kind, int Tick, uint Actor, string Type, CPos Cell, Attacker Attacker = null, string Gain = null, int? Credits = null);

/// <summary>What one side could see happen since it was last asked.</summary>
sealed class EventLog
{
	readonly Player viewer;
	readonly Player enemy;
	readonly Dictionary<uint, Player> owners;
	readonly Attackers attackers;
	readonly HashSet<uint> attacked = [];
	List<Event> events = [];

	/// <summary>Of the side's kills that it saw. A decoy counts as what it looked like.</summary>
	public int ValueDestroyed { get; private set; }

	public EventLog(Player viewer, Player enemy)
	{
		(this.viewer, this.enemy) = (viewer, enemy);
		owners = viewer.World.Actors.ToDictionary(actor => actor.ActorID, actor => actor.Owner);
		attackers = new Attackers(viewer, enemy);
		viewer.World.ActorAdded += OnAdded;
		viewer.World.ActorRemoved += OnRemoved;
		CasualtyReports.Of(viewer).Damaged += OnOwnDamaged;
		CasualtyReports.Of(viewer).Killed += (victim, attack) => NoteOwn("lost", victim, attackers.Of(victim, attack.Attacker));
		CasualtyReports.Of(enemy).Killed += OnEnemyKilled;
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
			NoteOwn("lost", actor, new Attacker("capture"));
	}

	void OnRemoved(Actor actor)
	{
		if (Infiltration.By(actor) is not { Building: var building } infiltration || !building.Info.IsReported())
			return;

		// The game announces a theft to its victim, and no other infiltration.
		if (actor.Owner == viewer)
			events.Add(About("infiltrated", building, building.ApparentType()) with { Gain = infiltration.Gain, Credits = infiltration.Credits });
		else if (building.Owner == viewer && infiltration.Gain == "credits")
			NoteOwn("robbed", building);
	}

	void OnOwnDamaged(Actor victim, AttackInfo attack)
	{
		if (attack.Damage.Value > 0 && attack.Attacker?.Owner != viewer && attacked.Add(victim.ActorID))
			NoteOwn("attacked", victim, attackers.Of(victim, attack.Attacker));
	}

	void OnEnemyKilled(Actor victim, AttackInfo attack)
	{
		if (victim.Info.IsReported() && victim.IsInSightOf(viewer) && victim.ApparentOwner() == enemy)
		{
			events.Add(About("killed", victim, victim.ApparentType()));
			attackers.NoteSeenToDie(victim);
			if (attack.Attacker?.Owner == viewer && StatsTracker.Counts(victim))
				ValueDestroyed += victim.World.Map.Rules.Actors[victim.ApparentType()].Cost();
		}
	}

	void NoteOwn(string kind, Actor actor, Attacker attacker = null)
	{
		if (actor.Info.TakesOrders())
			events.Add(About(kind, actor, actor.Info.Id()) with { Attacker = attacker });
	}

	Event About(string kind, Actor actor, string type) => new(kind, viewer.World.WorldTick, actor.ActorID, type, actor.OrItsTransport().Cell());
}
