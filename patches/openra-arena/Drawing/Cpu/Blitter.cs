using System.Numerics;
using OpenRA.Primitives;

namespace Arena.Drawing.Cpu;

/// <summary>Draws part of an upright rectangle.</summary>
static class Blitter
{
	public static void Draw(in Shape shape, CpuTexture target, Rectangle area)
	{
		var isLifeSize = shape.Source.Size == shape.Bounds.Size && Vector2.DistanceSquared(shape.TexelStep, Vector2.One) < 1e-4f;
		if (isLifeSize && shape.Paint.IsUnaltered)
		{
			Copy(shape.Paint, shape.Source.Location + area.Location - shape.Bounds.Location, target, area);
			return;
		}

		for (var y = area.Top; y < area.Bottom; y++)
		{
			var pixels = target.Row(y);
			for (var x = area.Left; x < area.Right; x++)
			{
				var texel = shape.FirstTexel + shape.TexelStep * new Vector2(x - shape.Bounds.Left, y - shape.Bounds.Top);
				shape.Paint.Apply(ref pixels[x], texel, shape.Paint.Tint);
			}
		}
	}

	/// <summary>Nearly every pixel is drawn here, so the loop runs on pointers. Slicing has checked their ranges.</summary>
	static unsafe void Copy(in Paint paint, int2 from, CpuTexture target, Rectangle area)
	{
		int sourceStride = paint.Texture.Size.Width, targetStride = target.Size.Width, width = area.Width;
		fixed (uint* source = paint.Texture.Span(new Rectangle(from, area.Size)), destination = target.Span(area))
		fixed (uint* colors = paint.Palette == null ? default : paint.Palette.Row(paint.PaletteRow))
		{
			for (var y = 0; y < area.Height; y++)
			{
				uint* texels = source + y * sourceStride, pixels = destination + y * targetStride;
				var indices = (byte*)texels + paint.Channel;
				if (colors == null)
					for (nint x = 0; x < width; x++)
						Blending.Over(texels[x], ref pixels[x]);
				else
					for (nint x = 0; x < width; x++)
						Blending.Over(colors[indices[4 * x]], ref pixels[x]);
			}
		}
	}
}
