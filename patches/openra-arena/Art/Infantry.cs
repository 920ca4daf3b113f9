using System.Numerics;

namespace Arena.Art;

/// <summary>A dot in the side's colour, with a weapon that tells the role.</summary>
static class Infantry
{
	// At their true size they are lost when the whole map is in view.
	const float Magnified = 1.25f;

	public static void Draw(Sketch s, Pose pose)
	{
		s.Transform = Matrix3x2.CreateScale(Magnified) * pose.Turn;
		if (pose.Does("die"))
		{
			s.Line(2, ColorIndex.TeamDark, -3, -3, 3, 3).Line(2, ColorIndex.TeamDark, -3, 3, 3, -3);
			return;
		}

		if (pose.Subject == "dog")
			s.Oval(0, 1, 6, 12, ColorIndex.Team).Disc(0, -5, 5, ColorIndex.Roof);
		else
			Equip(s.Oval(0, 0, 9, pose.Does("prone") ? 11 : 9, ColorIndex.Team), pose.Subject);

		s.Outlined().Shadowed(1);
		if ((pose.Does("shoot") || pose.Does("throw")) && pose.Progress <= 0.6f)
			s.Disc(2, -11, 4, ColorIndex.Yellow);
	}

	static Sketch Equip(Sketch s, string name) => name switch
	{
		"e1" => s.Box(2, -5, 2, 7, ColorIndex.Pale),
		"e2" => s.Disc(3, -4, 4, ColorIndex.Green),
		"e3" => s.Box(3, -2, 3, 12, ColorIndex.White),
		"e4" => s.Box(2, -5, 3, 7, ColorIndex.Orange),
		"shok" => s.Box(2, -5, 3, 7, ColorIndex.Cyan),
		"e6" or "mech" => s.Disc(0, 0, 5, ColorIndex.Yellow),
		"medi" => s.Box(0, 0, 6, 2, ColorIndex.White).Box(0, 0, 2, 6, ColorIndex.White),
		"e7" => s.Box(-3, -5, 2, 6, ColorIndex.White).Box(3, -5, 2, 6, ColorIndex.White),
		"spy" or "thf" => s.Disc(0, 0, 5, ColorIndex.Outline),
		_ => s,
	};
}
