using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.Intrinsics;

namespace Arena.Drawing.Cpu;

/// <summary>The engine's blend modes, for colours that are already multiplied by their alpha.</summary>
static class Blending
{
	/// <summary>The usual mode, on two channels at a time.</summary>
	[MethodImpl(MethodImplOptions.AggressiveInlining)]
	public static void Over(uint source, ref uint pixel)
	{
		const uint Pair = 0x00FF00FF, Halves = 0x00800080;
		var kept = 255 - (source >> 24);
		if (kept == 0)
			pixel = source;
		else if (kept != 255)
		{
			uint even = (pixel & Pair) * kept + Halves, odd = (pixel >> 8 & Pair) * kept + Halves;
			pixel = source + ((even + (even >> 8 & Pair)) >> 8 & Pair) + ((odd + (odd >> 8 & Pair)) & ~Pair);
		}
	}

	public static uint Mix(BlendMode mode, Vector4 source, uint pixel)
	{
		Vector4 over = Vector4.Clamp(source, Vector4.Zero, Vector4.One), under = Unpack(pixel);
		return Pack(mode switch
		{
			BlendMode.None => over,
			BlendMode.Alpha => over + under * (1 - over.W),
			BlendMode.Additive => under + over,
			BlendMode.Subtractive => under - over,
			BlendMode.Multiply => under * over + under * (1 - over.W),
			BlendMode.Multiplicative => under * over,
			BlendMode.DoubleMultiplicative => 2 * under * over,
			BlendMode.LowAdditive => under + under * over,
			BlendMode.Screen => over * over + under * (Vector4.One - over),
			BlendMode.Translucent => under * over + under * (Vector4.One - under),
			_ => throw new NotSupportedException($"The CPU renderer has no blend mode {mode}."),
		});
	}

	public static Vector4 Unpack(uint color)
	{
		var channels = Vector128.WidenLower(Vector128.WidenLower(Vector128.CreateScalar(color).AsByte()));
		return Vector128.ConvertToSingle(channels.AsInt32()).AsVector4() * (1f / 255);
	}

	static uint Pack(Vector4 color)
	{
		var scaled = Vector4.Clamp(color, Vector4.Zero, Vector4.One) * 255 + new Vector4(0.5f);
		var channels = Vector128.ConvertToInt32(scaled.AsVector128()).AsUInt32();
		var shorts = Vector128.Narrow(channels, channels);
		return Vector128.Narrow(shorts, shorts).AsUInt32().ToScalar();
	}
}
