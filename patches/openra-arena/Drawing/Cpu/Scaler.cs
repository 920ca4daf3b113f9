using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using OpenRA.Primitives;

namespace Arena.Drawing.Cpu;

/// <summary>Scales the world's frame to the screen as the engine does: bilinear, but sharper near a texel's centre.</summary>
sealed class Scaler
{
	const float Sharpness = 1.43f;
	const ushort Whole = 256;

	/// <summary>A pixel mixes the texel <c>First</c> with the next, which weighs <c>Share</c> out of <see cref="Whole"/>.</summary>
	readonly record struct Tap(int First, ushort Share);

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

	public void Draw(CpuTexture target, Rectangle area)
	{
		var taps = columns.AsSpan(area.Left - shape.Bounds.Left, area.Width);
		for (var y = area.Top; y < area.Bottom; y++)
		{
			var (row, share) = rows[y - shape.Bounds.Top];
			Span<uint> upper = shape.Paint.Texture.Row(row), lower = shape.Paint.Texture.Row(row + 1);
			var pixels = target.Row(y).Slice(area.Left, area.Width);
			for (var x = 0; x < taps.Length; x++)
			{
				var pair = Lerp(TwoTexels(upper, taps[x].First), TwoTexels(lower, taps[x].First), share);
				var second = Vector128.Shuffle(pair.AsUInt64(), Vector128.Create(1UL)).AsUInt16();
				var mixed = Lerp(pair, second, taps[x].Share);
				pixels[x] = Vector128.Narrow(mixed, mixed).AsUInt32().ToScalar();
			}
		}
	}

	static Vector128<ushort> TwoTexels(Span<uint> row, int first) =>
		Vector128.WidenLower(Vector128.CreateScalar(MemoryMarshal.Read<ulong>(MemoryMarshal.AsBytes(row.Slice(first, 2)))).AsByte());

	static Vector128<ushort> Lerp(Vector128<ushort> from, Vector128<ushort> to, ushort share) =>
		(from * (ushort)(Whole - share) + to * share + Vector128.Create((ushort)(Whole / 2))) >> 8;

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
			taps[i] = new Tap(texel, (ushort)MathF.Round((centred - texel) * Whole));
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
