using System.Numerics;
using OpenRA.Primitives;

namespace Arena.Drawing.Cpu;

/// <summary>Draws part of an upright rectangle.</summary>
static class Blitter
{
	public static void Draw(in Shape shape, CpuTexture target, Rectangle area)
	{
		var isPlainCopy = shape.Paint.IsUnaltered && shape.Source.Width == shape.Bounds.Width && MathF.Abs(shape.TexelStep.X - 1) < 0.01f;
		for (var y = area.Top; y < area.Bottom; y++)
		{
			var pixels = target.Row(y).Slice(area.Left, area.Width);
			int across = area.Left - shape.Bounds.Left, down = y - shape.Bounds.Top;
			if (isPlainCopy)
			{
				var row = shape.Paint.Texture.Row((int)(shape.FirstTexel.Y + shape.TexelStep.Y * down));
				Copy(shape.Paint, row.Slice(shape.Source.Left + across, area.Width), pixels);
			}
			else
				for (var x = 0; x < pixels.Length; x++)
					shape.Paint.Apply(ref pixels[x], shape.FirstTexel + shape.TexelStep * new Vector2(across + x, down), shape.Paint.Tint);
		}
	}

	static void Copy(in Paint paint, ReadOnlySpan<uint> texels, Span<uint> pixels)
	{
		if (paint.Palette == null)
		{
			for (var x = 0; x < pixels.Length; x++)
				Blending.Over(texels[x], ref pixels[x]);

			return;
		}

		var colors = paint.Palette.Row(paint.PaletteRow);
		var shift = 8 * paint.Channel;
		for (var x = 0; x < pixels.Length; x++)
			Blending.Over(colors[(byte)(texels[x] >> shift)], ref pixels[x]);
	}
}
