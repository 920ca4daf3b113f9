using System.Numerics;

namespace Arena.Art;

/// <summary>One frame of one of the engine's animations. <c>Facing</c> is a share of a full turn, anticlockwise from north.</summary>
readonly record struct Pose(string Image, string Sequence, int Frame, int Length, float Facing)
{
	const string Damaged = "damaged-";

	/// <summary>The actor's name, also for its wreck.</summary>
	public string Subject => Image.Split('.')[0];

	public bool IsDamaged => Sequence.StartsWith(Damaged, StringComparison.Ordinal);
	public string Action => IsDamaged ? Sequence[Damaged.Length..] : Sequence;

	/// <summary>Above 0 at the first frame, and 1 at the last.</summary>
	public float Progress => (Frame % Length + 1f) / Length;

	public Matrix3x2 Turn => Matrix3x2.CreateRotation(-MathF.Tau * Facing);

	public bool Does(string action) => Action.Contains(action, StringComparison.Ordinal);
}
