using System.Numerics;
using OpenRA.Primitives;

namespace Arena.Drawing.Cpu;

/// <summary>Team colours for full-colour art: a band of hues is moved, in linear light.</summary>
sealed class ColorShift(ReadOnlySpan<float> row)
{
	readonly Vector2 band = new(row[0], row[1]);
	readonly Vector4 change = new(row[4], row[5], row[6], 0);

	public ulong MixInto(ulong hash) => Hashing.Mix(Hashing.Mix(hash, band), change);

	public uint Apply(uint premultiplied)
	{
		var color = Color.FromArgb(premultiplied);
		var (r, g, b) = color.ToLinear();
		var (hue, saturation, value) = Color.RgbToHsv(r, g, b);
		if (hue <= band.X || hue > band.Y)
			return premultiplied;

		hue += change.X;
		(r, g, b) = Color.HsvToRgb(hue - MathF.Floor(hue), Math.Clamp(saturation + change.Y, 0, 1), value * Math.Clamp(change.Z, 0, 1));
		return (uint)Color.FromLinear(color.A, r, g, b).ToArgb();
	}
}
