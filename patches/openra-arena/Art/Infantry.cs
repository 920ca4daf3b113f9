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
			s.Line(2, Ink.TeamDark, -3, -3, 3, 3).Line(2, Ink.TeamDark, -3, 3, 3, -3);
			return;
		}

		if (pose.Subject == "dog")
			s.Oval(0, 1, 6, 12, Ink.Team).Disc(0, -5, 5, Ink.Roof);
		else
			Equip(s.Oval(0, 0, 9, pose.Does("prone") ? 11 : 9, Ink.Team), pose.Subject);

		s.Outlined().Shadowed(1);
		if ((pose.Does("shoot") || pose.Does("throw")) && pose.Progress <= 0.6f)
			s.Disc(2, -11, 4, Ink.Yellow);
	}

	static Sketch Equip(Sketch s, string name) => name switch
	{
		"e1" => s.Box(2, -5, 2, 7, Ink.Pale),
		"e2" => s.Disc(3, -4, 4, Ink.Green),
		"e3" => s.Box(3, -2, 3, 12, Ink.White),
		"e4" => s.Box(2, -5, 3, 7, Ink.Orange),
		"shok" => s.Box(2, -5, 3, 7, Ink.Cyan),
		"e6" or "mech" => s.Disc(0, 0, 5, Ink.Yellow),
		"medi" => s.Box(0, 0, 6, 2, Ink.White).Box(0, 0, 2, 6, Ink.White),
		"e7" => s.Box(-3, -5, 2, 6, Ink.White).Box(3, -5, 2, 6, Ink.White),
		"spy" or "thf" => s.Disc(0, 0, 5, Ink.Outline),
		_ => s,
	};
}
