using OpenRA.Graphics;

namespace Arena.Art;

/// <summary>Decides what a pose shows, and draws it when it is first needed.</summary>
sealed class PlaceholderSprites(ModData modData)
{
	const int SheetSize = 1024;

	readonly SheetBuilder indexed = new(SheetType.Indexed, SheetSize);
	readonly SheetBuilder fullColor = new(SheetType.BGRA, SheetSize);

	public Sprite Draw(Pose pose)
	{
		if (Glows.For(pose) is { } glow)
			return glow.AddTo(fullColor);

		var sketch = new Sketch();
		var actors = modData.DefaultRules.Actors;
		if (pose.Image == "shroud")
			Ground.DrawShroud(sketch, actors[SystemActors.World].TraitInfo<ShroudRendererInfo>().Index[pose.Frame]);
		else if (!Ground.Draw(sketch, pose) && !Projectiles.Draw(sketch, pose) && !Vehicles.Draw(sketch, pose) && !AircraftAndShips.Draw(sketch, pose)
			&& !Buildings.Draw(sketch, pose) && actors.TryGetValue(pose.Subject, out var actor))
			DrawByKind(sketch, pose, actor);

		return sketch.AddTo(indexed);
	}

	static void DrawByKind(Sketch sketch, Pose pose, ActorInfo actor)
	{
		if (actor.TraitInfoOrDefault<BuildingInfo>() is { } building)
			Scenery.Draw(sketch, pose, building);
		else if (actor.HasTraitInfo<MobileInfo>())
			Infantry.Draw(sketch, pose);
	}
}
