using System.Numerics;

namespace Arena.Art;

/// <summary>What lies flat on a cell: ore, craters, a building's apron, and the shroud.</summary>
static class Ground
{
	const int Half = Sketch.Cell / 2;

	public static bool Draw(Sketch s, Pose pose)
	{
		if (pose.Image == "resources")
			DrawOre(s, pose);
		else if (pose.Image is "scorches" or "craters")
			s.Oval(14 * Noise.At(pose.Sequence[^1], 1) - 7, 14 * Noise.At(pose.Sequence[^1], 2) - 7, 8, 6, ColorIndex.Shadow);
		else if (pose.Sequence == "bib")
			s.Box(0, 0, Sketch.Cell, Sketch.Cell, ColorIndex.Concrete);
		else
			return false;

		return true;
	}

	/// <summary>The low four bits of <paramref name="hidden"/> are corners and the high four are sides, both clockwise from the top left.</summary>
	public static void DrawShroud(Sketch s, int hidden)
	{
		// The engine's shroud palettes run from opaque at 4 to faint at 7.
		for (byte ink = 7; ink >= 4; ink--)
		{
			var depth = 2 * (ink - 3);
			s.Fill(0, 0, 2 * Sketch.Cell, ink, p => Math.Max(Math.Abs(p.X), Math.Abs(p.Y)) < Half && DistanceToHidden(p, hidden) < depth);
		}
	}

	static float DistanceToHidden(Vector2 p, int hidden)
	{
		if (hidden >> 4 == 15)
			return 0;

		float top = p.Y + Half, right = Half - p.X, bottom = Half - p.Y, left = p.X + Half;
		float[] distances = [float.Hypot(top, left), float.Hypot(top, right), float.Hypot(bottom, right), float.Hypot(bottom, left), top, right, bottom, left];
		return distances.Where((_, bit) => (hidden >> bit & 1) != 0).Append(Sketch.Cell).Min();
	}

	static void DrawOre(Sketch s, Pose pose)
	{
		var (light, dark) = pose.Does("gem") ? (ColorIndex.Gem, ColorIndex.GemDark) : (ColorIndex.Ore, ColorIndex.OreDark);
		var variant = pose.Sequence[^1];
		for (var lump = 0; lump < 1 + 8 * pose.Progress; lump++)
		{
			// Each lump has a ninth of the cell, taken in an order that spreads them.
			var place = (4 * lump + variant) % 9;
			float x = 8 * (place % 3 - 1) + 3 * Noise.At(variant, lump) - 1.5f, y = 8 * (place / 3 - 1) + 3 * Noise.At(lump, variant) - 1.5f;
			s.Disc(x, y, 9, dark).Disc(x, y, 4, light);
		}
	}
}
