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

	public Span<uint> Row(int y) => Pixels(y * Size.Width, Size.Width);

	/// <summary>From the area's first pixel to its last.</summary>
	public Span<uint> Span(Rectangle area) => Pixels(area.Y * Size.Width + area.X, (area.Height - 1) * Size.Width + area.Width);

	public void SetData(byte[] colors, int width, int height) => (Bytes, Size) = (colors, new Size(width, height));
	public void SetFloatData(float[] data, int width, int height) => (Floats, Size) = (data, new Size(width, height));
	public byte[] GetData() => Bytes;
	public void Dispose() { }

	Span<uint> Pixels(int first, int count) => MemoryMarshal.Cast<byte, uint>(Bytes.AsSpan(4 * first, 4 * count));
}
