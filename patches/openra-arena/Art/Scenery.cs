using System.Numerics;

namespace Arena.Art;

/// <summary>Walls, and what stands on a map from the start, drawn on the cells that it blocks.</summary>
static class Scenery
{
	public static void Draw(Sketch s, Pose pose, BuildingInfo building)
	{
		if (pose.Action is not ("idle" or "scratched-idle" or "make" or "active"))
			return;

		var centre = new Vector2(building.Dimensions.X - 1, building.Dimensions.Y - 1) / 2
			+ new Vector2(building.LocalCenterOffset.X, building.LocalCenterOffset.Y) / 1024;

		var blocked = building.Footprint.Where(cell => cell.Value is FootprintCellType.Occupied or FootprintCellType.OccupiedUntargetable);
		foreach (var (cell, _) in blocked.OrderBy(cell => cell.Key.Y))
		{
			s.Transform = Matrix3x2.CreateTranslation((new Vector2(cell.X, cell.Y) - centre) * Sketch.Cell);
			DrawCell(s, pose);
		}

		if (!IsTree(pose.Subject))
			s.Outlined();

		s.Shadowed(3);
	}

	static Sketch DrawCell(Sketch s, Pose pose) => pose.Subject switch
	{
		"brik" => Wall(s, pose.Frame, 10, ColorIndex.Pale),
		"sbag" => Wall(s, pose.Frame, 7, ColorIndex.Sand),
		"wood" => Wall(s, pose.Frame, 3, ColorIndex.Wood),
		"fenc" or "cycl" or "barb" => Wall(s, pose.Frame, 3, ColorIndex.Steel),
		"mine" or "railmine" => s.Disc(0, 0, 21, ColorIndex.OreDark).Disc(0, 0, 11, ColorIndex.Outline),
		"gmine" => s.Disc(0, 0, 21, ColorIndex.GemDark).Disc(0, 0, 11, ColorIndex.Outline),
		"barl" or "brl3" => s.Disc(0, 0, 11, ColorIndex.Orange),
		"oilb" => s.Box(0, 0, 24, 24, ColorIndex.TeamMid).Disc(0, 0, 15, ColorIndex.Outline),
		"hosp" => s.Box(0, 0, 24, 24, ColorIndex.TeamMid).Box(0, 0, 14, 4, ColorIndex.Green).Box(0, 0, 4, 14, ColorIndex.Green),
		"fcom" or "miss" or "bio" => s.Box(0, 0, 24, 24, ColorIndex.TeamMid).Ring(0, 0, 14, 3, ColorIndex.Outline),
		['r', 'o', 'c', 'k', ..] or ['i', 'c', 'e', ..] or ['t', 'a', 'n', 'k', ..] => s.Disc(0, 0, 22, ColorIndex.Rock).Disc(-2, -2, 14, ColorIndex.RockLight),
		var name when IsTree(name) && name != pose.Image => s.Disc(0, 0, 9, ColorIndex.Dark),
		var name when IsTree(name) => s.Disc(0, -2, 26, ColorIndex.Leaf).Disc(-3, -5, 15, ColorIndex.LeafLight),
		_ => s.Box(0, 0, 20, 18, ColorIndex.Wood).Box(0, -4, 20, 9, pose.IsDamaged ? ColorIndex.Dark : ColorIndex.Roof),
	};

	static bool IsTree(string name) => name is ['t', 'c' or '0' or '1', ..];

	/// <summary>The frame's bits tell the neighbours, clockwise from north.</summary>
	static Sketch Wall(Sketch s, int neighbours, float thickness, byte ink)
	{
		const float Arm = Sketch.Cell / 2;
		(float X, float Y)[] ends = [(0, -Arm), (Arm, 0), (0, Arm), (-Arm, 0)];
		for (var side = 0; side < ends.Length; side++)
			if ((neighbours >> side & 1) != 0)
				s.Line(thickness, ink, 0, 0, ends[side].X, ends[side].Y);

		return s.Box(0, 0, thickness + 2, thickness + 2, ink);
	}
}
