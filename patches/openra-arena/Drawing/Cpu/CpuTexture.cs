using System.Runtime.InteropServices;
using OpenRA.Primitives;

namespace Arena.Drawing.Cpu;

/// <summary>Shares the engine's own array. The engine adds sprites to a sheet, but never alters one.</summary>
sealed class CpuTexture : ITexture
{
	static int count;

	public int Id { get; } = ++count;
	public byte[] Bytes { get; private set; } = [];
	public float[] Floats { get; private set; } = [];
	public Size Size { get; private set; }
	public TextureScaleFilter ScaleFilter { get; set; }

	/// <summary>Set when a frame buffer draws into this texture.</summary>
	public TileGrid Tiles { get; init; }

	public Span<uint> Row(int y) => MemoryMarshal.Cast<byte, uint>(Bytes.AsSpan(4 * y * Size.Width, 4 * Size.Width));

	public void SetData(byte[] colors, int width, int height) => (Bytes, Size) = (colors, new Size(width, height));
	public void SetFloatData(float[] data, int width, int height) => (Floats, Size) = (data, new Size(width, height));
	public byte[] GetData() => Bytes;
	public void Dispose() { }
}
