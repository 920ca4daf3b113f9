using System.Numerics;
using OpenRA.Graphics;

namespace Arena.Drawing.Cpu;

/// <summary>Where a shape's colours come from: a sheet of palette indices, a sheet of colours, or the tint alone.</summary>
readonly struct Paint
{
	const int Plain = 0, FullColor = 2;

	/// <summary>Null for a plain colour.</summary>
	public readonly CpuTexture Texture;

	/// <summary>Null unless the texture holds indices.</summary>
	public readonly CpuTexture Palette;
	public readonly int PaletteRow;

	/// <summary>Which of a texel's four bytes is the index.</summary>
	public readonly int Channel;

	public readonly Vector4 Tint;
	public readonly BlendMode Blend;
	readonly ColorShift shift;

	public Paint(in Vertex vertex, CpuShader shader, BlendMode blend)
	{
		// Three bits tell the kind of source, and three more, from the seventh on, the sheet.
		int kind = (int)vertex.C & 7, sheet = (int)vertex.C >> 6 & 7;
		(Tint, Blend) = (TintOf(vertex), blend);
		if (kind == Plain)
			return;

		Texture = shader.Sheets[sheet];
		PaletteRow = vertex.P > 0 ? (int)(vertex.P * shader.Palette.Size.Height) : 0;
		if (kind != FullColor)
			(Palette, Channel) = (shader.Palette, kind == 7 ? 3 : 2 - kind / 2);
		else if (PaletteRow > 0)
			shift = new ColorShift(shader.ColorShifts.Floats.AsSpan(8 * PaletteRow, 8));
	}

	/// <summary>Blue, green, red and alpha. A vertex with no texture keeps its colour in place of a texel.</summary>
	public static Vector4 TintOf(in Vertex v) => v.C == Plain ? new Vector4(v.U, v.T, v.S, v.V) : new Vector4(v.B, v.G, v.R, v.A);

	public Vector2 TexelOf(in Vertex v) => Texture == null ? Vector2.Zero : new Vector2(v.S * Texture.Size.Width, v.T * Texture.Size.Height);

	public ulong Hash()
	{
		var hash = Hashing.Mix(Hashing.Mix(0, Texture?.Id ?? 0, PaletteRow), Channel, (int)Blend);
		return Hashing.Mix(shift?.MixInto(hash) ?? hash, Tint);
	}

	/// <summary>Draw one pixel of any shape.</summary>
	public void Apply(ref uint pixel, Vector2 texel, Vector4 tint)
	{
		var color = Sample(texel);
		if (color >> 24 == 0 || (Texture == null && tint.W == 0))
			return;

		// A negative alpha asks for the sprite's outline in the tint's colour.
		var source = tint.W < 0 ? tint with { W = -tint.W } : Blending.Unpack(shift?.Apply(color) ?? color) * tint;
		pixel = Blending.Mix(Blend, source, pixel);
	}

	uint Sample(Vector2 texel)
	{
		if (Texture == null)
			return uint.MaxValue;

		var x = Math.Clamp((int)texel.X, 0, Texture.Size.Width - 1);
		var stored = Texture.Row(Math.Clamp((int)texel.Y, 0, Texture.Size.Height - 1))[x];
		return Palette == null ? stored : Palette.Row(PaletteRow)[(byte)(stored >> 8 * Channel)];
	}

	public bool IsUnaltered => Texture != null && shift == null && Tint == Vector4.One && Blend == BlendMode.Alpha;
}
