using Arena.Export;

namespace Arena.Sight;

/// <summary>What another's actor looks like on a human player's screen.</summary>
static class Appearance
{
	public static bool IsInSightOf(this Actor actor, Player viewer) => actor.IsInWorld && !actor.Disposed && actor.CanBeViewedByPlayer(viewer);

	public static Player ApparentOwner(this Actor actor) => actor.EffectiveOwner is { Disguised: true } disguise ? disguise.Owner : actor.Owner;

	public static string ApparentType(this Actor actor)
	{
		var type = actor.EffectiveOwner is { Disguised: true } disguise ? Reflection.DisguisedAs(disguise) : actor.Info;
		return type.IsDecoy() ? type.TraitInfo<OpenRA.Mods.Common.Traits.Render.RenderSpritesInfo>().Image.ToLowerInvariant() : type.Id();
	}

	public static Actor OrItsTransport(this Actor actor) => actor.TraitOrDefault<Passenger>()?.Transport ?? actor;

	/// <summary>A moving unit's Location is the cell it is heading for, and aircraft can leave the map.</summary>
	public static CPos Cell(this Actor actor)
	{
		var map = actor.World.Map;
		return actor.Info.IsStructure() ? actor.Location : map.Clamp(map.CellContaining(actor.CenterPosition));
	}

	public static int HealthPercent(this Actor actor)
	{
		var health = actor.Trait<IHealth>();
		return Math.Max(1, (int)(health.HP * 100L / health.MaxHP));
	}
}
