using System.Runtime.Intrinsics;
using OpenRA.Primitives;

namespace Arena.Drawing.Cpu;

/// <summary>Scales the world's frame to the screen as the engine does: bilinear, but sharper near a texel's centre.</summary>
sealed class Scaler
{
	const float Sharpness = 1.43f;
	const ushort Whole = 256;

	static readonly Vector128<ushort> Rounding = Vector128.Create((ushort)(Whole / 2));

	/// <summary>A pixel mixes the texel <c>First</c> with the next. Each has a weight per channel, out of <see cref="Whole"/>.</summary>
	readonly record struct Tap(int First, Vector128<ushort> Weights);

	Shape shape;
	Tap[] columns, rows;

	/// <summary>Invalidate the screen's tiles that show a changed tile of the world.</summary>
	public void CarryChanges(in Shape frame, TileGrid screen)
	{
		var source = frame.Paint.Texture;
		if (frame.Hash != shape.Hash)
		{
			shape = frame;
			columns = Taps(frame.Bounds.Width, frame.FirstTexel.X, frame.TexelStep.X, source.Size.Width);
			rows = Taps(frame.Bounds.Height, frame.FirstTexel.Y, frame.TexelStep.Y, source.Size.Height);
		}

		foreach (var changed in source.Tiles.ChangedIn(new Rectangle(int2.Zero, source.Size)))
		{
			var reach = Rectangle.FromLTRB(
				CountBefore(columns, changed.Left - 1), CountBefore(rows, changed.Top - 1),
				CountBefore(columns, changed.Right), CountBefore(rows, changed.Bottom));

			if (reach.Width > 0 && reach.Height > 0)
				screen.Invalidate(new Rectangle(reach.Location + frame.Bounds.Location, reach.Size));
		}
	}

	public unsafe void Draw(CpuTexture target, Rectangle area)
	{
		var source = shape.Paint.Texture;
		var stride = source.Size.Width;
		var taps = columns.AsSpan(area.Left - shape.Bounds.Left, area.Width);
		fixed (uint* texels = source.Span(new Rectangle(int2.Zero, source.Size)), destination = target.Span(area))
		{
			for (var y = 0; y < area.Height; y++)
			{
				var row = rows[area.Top - shape.Bounds.Top + y];
				uint* upper = texels + row.First * stride, lower = upper + stride, pixel = destination + y * target.Size.Width;
				var (upperWeight, lowerWeight) = (Vector128.Create(row.Weights[0]), Vector128.Create(row.Weights[4]));
				foreach (ref readonly var tap in taps)
				{
					var pair = (TwoTexels(upper + tap.First) * upperWeight + TwoTexels(lower + tap.First) * lowerWeight + Rounding) >> 8;
					pair *= tap.Weights;
					var mixed = (pair + Vector128.Shuffle(pair.AsUInt64(), Vector128.Create(1UL)).AsUInt16() + Rounding) >> 8;
					*pixel++ = Vector128.Narrow(mixed, mixed).AsUInt32().ToScalar();
				}
			}
		}
	}

	static unsafe Vector128<ushort> TwoTexels(uint* first) => Vector128.WidenLower(Vector128.CreateScalar(*(ulong*)first).AsByte());

	Tap[] Taps(int count, float first, float step, int texels)
	{
		var slope = Sharpness * shape.PixelsPerTexel;
		var taps = new Tap[count];
		for (var i = 0; i < count; i++)
		{
			var position = first + step * i;
			var within = position - MathF.Floor(position);
			var sharpened = Math.Min(within * slope, 0.5f) + Math.Max(0.5f - (1 - within) * slope, 0);
			var centred = Math.Clamp(MathF.Floor(position) + sharpened - 0.5f, 0, texels - 1);
			var texel = Math.Min((int)centred, texels - 2);
			var share = (ushort)MathF.Round((centred - texel) * Whole);
			taps[i] = new Tap(texel, Vector128.Create(Vector64.Create((ushort)(Whole - share)), Vector64.Create(share)));
		}

		return taps;
	}

	static int CountBefore(Tap[] taps, int texel)
	{
		int low = 0, high = taps.Length;
		while (low < high)
		{
			var middle = (low + high) / 2;
			(low, high) = taps[middle].First < texel ? (middle + 1, high) : (low, middle);
		}

		return low;
	}
}
