using System.Numerics;

namespace Arena.Art;

/// <summary>What players build: a block in the side's colour, with an emblem that tells its use.</summary>
static class Buildings
{
	public static bool Draw(Sketch s, Pose pose)
	{
		var isRising = pose.Action == "make";
		s.Transform = Matrix3x2.CreateScale(isRising ? 0.3f + 0.7f * pose.Progress : 1);
		if ((Works(s, pose.Image) ?? Defence(s, pose)) == null)
			return false;

		if (pose.Does("turret") || pose.Does("recoil"))
		{
			s.Recolored(_ => ColorIndex.Clear).Transform = pose.Turn;
			Turret(s, pose.Image).Outlined();
		}
		else if (pose.Does("-top") || pose.Does("icon"))
			s.Recolored(_ => ColorIndex.Clear);
		else
			s.Recolored(ink => Worn(ink, pose)).Outlined().Shadowed(4);

		return true;
	}

	static byte Worn(byte ink, Pose pose)
	{
		if (pose.Action == "dead")
			return ColorIndex.Dark;

		return pose.IsDamaged && ink is ColorIndex.Team or ColorIndex.TeamMid ? (byte)(ink + 5) : ink;
	}

	static Sketch Works(Sketch s, string name) => name switch
	{
		"fact" => Block(s, 3, 3).Line(6, ColorIndex.Yellow, -14, 22, -14, -20, 20, -20).Line(3, ColorIndex.Yellow, -14, -2, 4, -20, 16, -20, 16, 0)
			.Box(16, 7, 14, 12, ColorIndex.White).Box(-14, 22, 22, 6, ColorIndex.White),
		"powr" => Bolt(Block(s, 2, 2), 0),
		"apwr" => Bolt(Bolt(Block(s, 3, 2), -13), 13),
		"proc" => Block(s, 3, 1.2f).Disc(0, -20, 28, ColorIndex.Team).Box(-24, 22, 20, 22, ColorIndex.TeamMid)
			.Disc(0, -20, 18, ColorIndex.Ore).Disc(-19, 0, 17, ColorIndex.Ore).Disc(19, 0, 17, ColorIndex.Ore),
		"silo" => s.Disc(0, 0, 22, ColorIndex.Team).Disc(0, 0, 13, ColorIndex.Ore),
		"barr" or "tent" => Block(s, 2, 2).Line(5, ColorIndex.White, -11, 0, 0, -10, 11, 0).Line(5, ColorIndex.White, -11, 11, 0, 1, 11, 11),
		"kenn" => Block(s, 1, 1).Wedge(0, 0, 13, 12, ColorIndex.White),
		"weap" => Block(s, 3, 2).Line(10, ColorIndex.White, -16, 8, 14, 8).Box(-3, -3, 18, 10, ColorIndex.White).Line(4, ColorIndex.White, 0, -4, 23, -7),
		"dome" => Block(s, 2, 2).Ring(0, 0, 31, 4, ColorIndex.White).Line(4, ColorIndex.Green, 0, 0, 9, -9).Disc(0, 0, 8, ColorIndex.Green),
		"fix" => s.Disc(0, 0, 62, ColorIndex.Team).Disc(0, 0, 48, ColorIndex.Steel).Box(0, 0, 30, 9, ColorIndex.White).Box(0, 0, 9, 30, ColorIndex.White),
		"hpad" => Block(s, 2, 2).Disc(0, 0, 34, ColorIndex.Dark).Box(-7, 0, 4, 20, ColorIndex.White).Box(7, 0, 4, 20, ColorIndex.White).Box(0, 0, 14, 4, ColorIndex.White),
		"afld" => Block(s, 3, 2).Box(0, 0, 62, 20, ColorIndex.Dark).Box(-20, 0, 12, 4, ColorIndex.White).Box(0, 0, 12, 4, ColorIndex.White).Box(20, 0, 12, 4, ColorIndex.White),
		"stek" => Flask(Block(s, 3, 2)),
		"atek" => Flask(Block(s, 2, 2)),
		"spen" or "syrd" => Block(s, 3, 3).Line(5, ColorIndex.White, -18, 6, -10, 18, 10, 18, 18, 6).Line(5, ColorIndex.White, 0, 18, 0, -14).Ring(0, -18, 14, 4, ColorIndex.White),
		"iron" => Block(s, 2, 1).Disc(0, 0, 18, ColorIndex.Outline).Ring(0, 0, 18, 3, ColorIndex.White),
		"pdox" => Block(s, 2, 2).Ring(0, 0, 32, 4, ColorIndex.Cyan).Line(3, ColorIndex.White, 0, -9, 0, 0, 7, 4),
		"mslo" => Block(s, 2, 1).Disc(0, 0, 18, ColorIndex.Yellow).Wedge(0, -1, 9, 12, ColorIndex.Outline),
		_ => null,
	};

	static Sketch Defence(Sketch s, Pose pose) => pose.Image switch
	{
		"gun" or "agun" => Emplacement(s),
		"sam" => s.Oval(0, 0, 44, 22, ColorIndex.Team).Disc(0, 0, 16, ColorIndex.Dark),
		"ftur" => Emplacement(s).Disc(0, 0, 12, ColorIndex.Orange).Disc(0, 0, 5, ColorIndex.Yellow),
		"tsla" => Emplacement(s).Box(0, -7, 5, 14, ColorIndex.Pale).Disc(0, -13, 12, pose.Does("active") ? ColorIndex.White : ColorIndex.Cyan),
		"pbox" or "hbox" => Emplacement(s).Box(0, 0, 13, 5, ColorIndex.White),
		"gap" => Emplacement(s).Ring(0, 0, 13, 3, ColorIndex.White),
		"minp" or "minv" => s.Disc(0, 0, 8, ColorIndex.TeamDark).Disc(0, 0, 3, ColorIndex.Yellow),
		_ => null,
	};

	static Sketch Turret(Sketch s, string name) => name == "gun"
		? s.Box(0, -9, 4, 15, ColorIndex.White).Disc(0, 0, 10, ColorIndex.Pale)
		: s.Box(-3, -4, 3, 16, ColorIndex.White).Box(3, -4, 3, 16, ColorIndex.White).Disc(0, 1, 8, ColorIndex.Pale);

	static Sketch Block(Sketch s, float columns, float rows)
	{
		float width = columns * Sketch.Cell - 4, height = rows * Sketch.Cell - 4;
		var rim = Math.Min(8, height / 4);
		return s.Box(0, 0, width, height, ColorIndex.Team).Box(0, 0, width - rim, height - rim, ColorIndex.TeamMid);
	}

	static Sketch Emplacement(Sketch s) => s.Disc(0, 0, 23, ColorIndex.Team).Disc(0, 0, 15, ColorIndex.Dark);

	static Sketch Bolt(Sketch s, float x) => s.Line(5, ColorIndex.Yellow, x + 5, -14, x - 6, 1, x + 6, -1, x - 5, 14);

	static Sketch Flask(Sketch s) => s.Wedge(0, 3, 28, 22, ColorIndex.White).Box(0, -9, 7, 12, ColorIndex.White).Box(0, 10, 17, 4, ColorIndex.Green);
}
