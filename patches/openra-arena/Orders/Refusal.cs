using System.Text.Json;

namespace Arena.Orders;

/// <summary>These mirror RefusalCode in decision_ra/game/order.py.</summary>
enum Cause { BadField, NoSuchUnits, NoSuchTarget, NotCapable, BadTarget, MissingPrerequisite, Unreachable, Blocked, NotReady, NothingToDo, Limit }

sealed record Refusal(string Code, string Reason, uint[] Actors = null)
{
	public Refusal For(IEnumerable<Actor> actors) => this with { Actors = [.. actors.Select(actor => actor.ActorID)] };
}

static class Causes
{
	public static Refusal Because(this Cause cause, string reason) => new(JsonNamingPolicy.SnakeCaseLower.ConvertName(cause.ToString()), reason);
}
