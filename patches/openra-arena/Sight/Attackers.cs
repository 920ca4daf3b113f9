using Arena.Export;
using OpenRA.GameRules;
using OpenRA.Mods.Common.Projectiles;

namespace Arena.Sight;

sealed record Attacker(string Blame, uint? Id = null, string Type = null, string Direction = null);

/// <summary>What a human could tell about who harmed one of a side's actors.</summary>
sealed class Attackers(Player viewer, Player enemy)
{
	static readonly string[][] Compass = [["north-west", "north", "north-east"], ["west", null, "east"], ["south-west", "south", "south-east"]];

	// A shot can land after its shooter has died.
	readonly Dictionary<uint, (string Type, WPos Position)> seenToDie = [];

	public void NoteSeenToDie(Actor actor) => seenToDie[actor.ActorID] = (actor.ApparentType(), actor.CenterPosition);

	public Attacker Of(Actor victim, Actor attacker)
	{
		if (attacker?.Owner == viewer)
			return new Attacker("own", Type: attacker.Info.IsReported() ? attacker.Info.Id() : null);

		if (attacker == null)
			return new Attacker("unseen");

		var here = victim.OrItsTransport().CenterPosition;
		if (seenToDie.TryGetValue(attacker.ActorID, out var dead))
			return new Attacker("enemy", attacker.ActorID, dead.Type, Direction(dead.Position - here));

		if (attacker.Info.IsReported() && attacker.IsInSightOf(viewer) && attacker.ApparentOwner() == enemy)
			return new Attacker("enemy", attacker.ActorID, attacker.ApparentType(), Direction(attacker.CenterPosition - here));

		return new Attacker("unseen", Direction: viewer.Shroud.IsVisible(here) ? Direction(OriginOfShot(attacker) - here) : null);
	}

	/// <summary>Shells, rockets and lightning are drawn on their way. Bullets, bombs and mines give no direction away.</summary>
	static WPos? OriginOfShot(Actor attacker) => attacker.World.Effects
		.OfType<IProjectile>()
		.Select(Reflection.ShotOf)
		.FirstOrDefault(shot => shot?.SourceActor == attacker && IsDrawn(shot.Weapon.Projectile))?.Source;

	static bool IsDrawn(IProjectileInfo shot) =>
		shot is BulletInfo { Image: not null } or MissileInfo { Image: not null } || shot.GetType().Name == "TeslaZapInfo";

	static string Direction(WVec? offset)
	{
		if (offset is not { HorizontalLength: > 1024 } way)
			return null;

		// 5/12 is the slope halfway between two of the eight directions.
		static int Step(int along, int across) => 12 * Math.Abs(along) > 5 * Math.Abs(across) ? Math.Sign(along) : 0;
		return Compass[Step(way.Y, way.X) + 1][Step(way.X, way.Y) + 1];
	}
}
