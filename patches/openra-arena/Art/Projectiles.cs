namespace Arena.Art;

static class Projectiles
{
	public static bool Draw(Sketch s, Pose pose)
	{
		s.Transform = pose.Turn;
		var drawn = pose.Image switch
		{
			"120mm" => s.Disc(0, 0, 5, ColorIndex.Yellow).Disc(0, 0, 3, ColorIndex.White),
			"50cal" => s.Disc(0, 0, 3, ColorIndex.Yellow),
			"bomb" or "bomblet" or "parabomb" => s.Disc(0, 0, 5, ColorIndex.Pale).Outlined(),
			"dragon" or "missile" or "torpedo" => s.Box(0, 0, 3, 9, ColorIndex.White).Disc(0, 6, 4, ColorIndex.Orange),
			"v2" => s.Box(0, 0, 5, 16, ColorIndex.White).Wedge(0, -11, 5, 6, ColorIndex.White).Outlined().Oval(0, 12, 6, 9, ColorIndex.Orange),
			"atomic" => s.Oval(0, 0, 10, 32, ColorIndex.White).Box(0, 0, 10, 5, ColorIndex.Yellow).Outlined(),
			"parach" => s.Oval(0, -8, 16, 9, ColorIndex.White).Outlined(),
			"litning" => Bolt(s, pose),
			_ => null,
		};

		return drawn != null;
	}

	/// <summary>The engine chains four pieces: falling, level, upright and rising.</summary>
	static Sketch Bolt(Sketch s, Pose pose)
	{
		var (x, y) = pose.Frame switch { 0 => (4, 4), 1 => (4, 0), 2 => (0, 4), _ => (4, -4) };
		return pose.Sequence == "bright" ? s.Line(3, ColorIndex.White, -x, -y, x, y) : s.Line(2, ColorIndex.Cyan, -x, -y, x, y);
	}
}
