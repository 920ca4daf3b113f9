using System.Numerics;
using OpenRA.Primitives;

namespace Arena.Drawing.Cpu;

readonly record struct Corner(Vector2 Position, Vector2 Texel, Vector4 Tint)
{
	public ulong MixInto(ulong hash) => Hashing.Mix(Hashing.Mix(Hashing.Mix(hash, Position), Texel), Tint);
}

/// <summary>Half of a turned sprite or of a line.</summary>
sealed class Triangle
{
	readonly Corner a, b, c;
	readonly float doubleArea;

	public Triangle(Corner first, Corner second, Corner third)
	{
		var isClockwise = Side(first.Position, second.Position, third.Position) > 0;
		(a, b, c) = isClockwise ? (first, second, third) : (first, third, second);
		doubleArea = (float)Side(a.Position, b.Position, c.Position);
	}

	public void Draw(in Paint paint, CpuTexture target, Rectangle area)
	{
		for (var y = area.Top; y < area.Bottom; y++)
		{
			var pixels = target.Row(y);
			for (var x = area.Left; x < area.Right; x++)
			{
				var centre = new Vector2(x + 0.5f, y + 0.5f);
				if (IsInside(b, c, centre, out var ofA) && IsInside(c, a, centre, out var ofB) && IsInside(a, b, centre, out var ofC))
					paint.Apply(ref pixels[x], a.Texel * ofA + b.Texel * ofB + c.Texel * ofC, a.Tint * ofA + b.Tint * ofB + c.Tint * ofC);
			}
		}
	}

	/// <summary>A point on an edge belongs to the triangle only at its top or left, so that neighbours do not overlap.</summary>
	bool IsInside(in Corner from, in Corner to, Vector2 point, out float weightOfThird)
	{
		var side = Side(from.Position, to.Position, point);
		var edge = to.Position - from.Position;
		weightOfThird = (float)side / doubleArea;
		return side > 0 || (side == 0 && (edge.Y < 0 || (edge.Y == 0 && edge.X > 0)));
	}

	static double Side(Vector2 from, Vector2 to, Vector2 point) =>
		(double)(to.X - from.X) * (point.Y - from.Y) - (double)(to.Y - from.Y) * (point.X - from.X);
}
