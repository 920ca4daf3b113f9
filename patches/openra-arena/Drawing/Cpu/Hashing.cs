using System.Numerics;

namespace Arena.Drawing.Cpu;

/// <summary>A hash of 64 bits, since a collision would leave a stale tile and a game has some 10^8 of them.</summary>
static class Hashing
{
	public static ulong Mix(ulong hash, ulong value) => (BitOperations.RotateLeft(hash, 29) ^ value) * 0x9E3779B97F4A7C15 + 1;

	public static ulong Mix(ulong hash, int first, int second) => Mix(hash, (ulong)(uint)first << 32 | (uint)second);

	public static ulong Mix(ulong hash, Vector2 value) =>
		Mix(hash, BitConverter.SingleToInt32Bits(value.X), BitConverter.SingleToInt32Bits(value.Y));

	public static ulong Mix(ulong hash, Vector4 value) => Mix(Mix(hash, new Vector2(value.X, value.Y)), new Vector2(value.Z, value.W));
}
