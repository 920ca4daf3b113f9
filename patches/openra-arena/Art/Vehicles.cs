namespace Arena.Art;

static class Vehicles
{
	public static bool Draw(Sketch s, Pose pose)
	{
		var name = pose.Image switch { "hhusk" or "hhusk2" => "harv", "mcvhusk" => "mcv", _ => pose.Subject };
		var isWreck = name != pose.Image;

		// A harvester unloads in poses that have no facing of their own.
		s.Transform = (pose.Does("dock") ? pose with { Facing = 0.25f } : pose).Turn;
		if (Hull(s, name, pose) == null)
			return false;

		if (pose.Does("turret"))
			Turret(s.Recolored(_ => ColorIndex.Clear), name).Outlined();
		else if (pose.Does("spinner"))
			s.Recolored(_ => ColorIndex.Clear);
		else
			s.Outlined().Shadowed(2);

		if (isWreck)
			s.Recolored(Burnt);

		return true;
	}

	public static byte Burnt(byte ink) => ink == ColorIndex.Shadow || ink == ColorIndex.Outline ? ink : ColorIndex.Dark;

	static Sketch Hull(Sketch s, string name, Pose pose) => name switch
	{
		"1tnk" => Tracked(s, 16, 20),
		"2tnk" => Tracked(s, 18, 22),
		"3tnk" => Tracked(s, 20, 24),
		"4tnk" => Tracked(s, 25, 29),
		"stnk" => Tracked(s, 16, 22).Wedge(0, -13, 16, 6, ColorIndex.TeamMid),
		"ctnk" => Tracked(s, 19, 23).Ring(0, 2, 11, 3, ColorIndex.Cyan).Box(0, -9, 3, 10, ColorIndex.Pale),
		"ttnk" => Tracked(s, 19, 23).Disc(0, 0, 13, ColorIndex.Outline).Disc(0, 0, 10, ColorIndex.Cyan),
		"qtnk" => Tracked(s, 23, 27).Disc(0, 0, 13, ColorIndex.Yellow).Disc(0, 0, 6, ColorIndex.Outline),
		"apc" => Tracked(s, 18, 24).Box(0, 3, 8, 12, ColorIndex.Pale).Box(0, -9, 3, 6, ColorIndex.Outline),
		"arty" => Tracked(s, 16, 17).Box(0, -7, 4, 22, ColorIndex.Pale),
		"mnly" => Tracked(s, 17, 22).Disc(0, 5, 8, ColorIndex.Yellow),
		"jeep" => Wheeled(s, 13, 18),
		"ftrk" => Wheeled(s, 15, 22),
		"truk" => Wheeled(s, 14, 23).Box(0, 4, 10, 12, ColorIndex.Green),
		"dtrk" => Wheeled(s, 14, 23).Disc(0, 4, 11, ColorIndex.Yellow).Disc(0, 4, 4, ColorIndex.Outline),
		"mrj" or "mgg" => Wheeled(s, 15, 24).Ring(0, 4, 12, 3, ColorIndex.White),
		"v2rl" => Wheeled(s, 15, 25).Line(5, pose.Does("empty") ? ColorIndex.Dark : ColorIndex.White, 0, 10, 0, -12),
		"mcv" => Wheeled(s, 22, 32).Box(0, 5, 14, 16, ColorIndex.Pale).Line(4, ColorIndex.Yellow, 0, 9, 0, -5),
		"harv" => Harvester(s, 15),
		"harvhalf" => Harvester(s, 8),
		"harvempty" => Harvester(s, 0),
		_ => null,
	};

	static Sketch Turret(Sketch s, string name) => name switch
	{
		"1tnk" => s.Box(0, -8, 3, 12, ColorIndex.Pale).Disc(0, 0, 9, ColorIndex.Team),
		"2tnk" => s.Box(0, -10, 4, 14, ColorIndex.Pale).Disc(0, 0, 11, ColorIndex.Team),
		"3tnk" => TwinGuns(s, 12, 17),
		"4tnk" => TwinGuns(s, 16, 22),
		"ftrk" => s.Box(0, -5, 6, 10, ColorIndex.Yellow).Disc(0, 0, 8, ColorIndex.Team),
		_ => s.Box(0, -5, 2, 9, ColorIndex.Pale).Disc(0, 0, 6, ColorIndex.Team),
	};

	static Sketch TwinGuns(Sketch s, float diameter, float reach) =>
		s.Line(3, ColorIndex.Pale, -2.5f, 0, -2.5f, -reach).Line(3, ColorIndex.Pale, 2.5f, 0, 2.5f, -reach).Disc(0, 0, diameter, ColorIndex.Team);

	static Sketch Tracked(Sketch s, float width, float length) =>
		s.Box(0, 0, width, length, ColorIndex.TeamDark).Box(0, 0, width - 6, length - 2, ColorIndex.Team);

	static Sketch Wheeled(Sketch s, float width, float length) =>
		s.Box(0, -length / 4, width + 3, 5, ColorIndex.Dark).Box(0, length / 4, width + 3, 5, ColorIndex.Dark)
			.Box(0, 0, width, length, ColorIndex.Team).Box(0, 4 - length / 2, width - 5, 3, ColorIndex.Outline);

	static Sketch Harvester(Sketch s, float load) =>
		Tracked(s, 22, 28).Box(0, -15, 24, 4, ColorIndex.Pale).Box(0, 3, 13, 17, ColorIndex.Dark).Box(0, 10.5f - load / 2, 11, Math.Max(load, 3), ColorIndex.Ore);
}
