using System.Numerics;
using OpenRA.Primitives;

namespace Arena.Drawing.Cpu;

/// <summary>An upright rectangle, as nearly all are, or a triangle.</summary>
struct Shape
{
	/// <summary>The pixels it may touch.</summary>
	public Rectangle Bounds;

	/// <summary>Equal for shapes that look the same under one palette.</summary>
	public ulong Hash;

	public Paint Paint;

	/// <summary>The part of the texture that it shows.</summary>
	public Rectangle Source;

	/// <summary>A rectangle's texel at the first pixel of its bounds, and the step to the next pixel's.</summary>
	public Vector2 FirstTexel, TexelStep;

	public Triangle Triangle;

	/// <summary>Sets how sharply a frame is scaled.</summary>
	public float PixelsPerTexel;

	public readonly bool IsScaledFrame => Paint.Texture?.Tiles != null;
}
