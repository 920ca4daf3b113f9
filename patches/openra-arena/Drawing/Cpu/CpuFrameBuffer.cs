using System.Runtime.InteropServices;
using OpenRA.Graphics;
using OpenRA.Primitives;

namespace Arena.Drawing.Cpu;

/// <summary>Keeps its pixels between frames, and repaints only the tiles whose shapes or colours have changed.</summary>
sealed class CpuFrameBuffer : IFrameBuffer
{
	readonly CpuContext context;
	readonly CpuTexture pixels;
	readonly TileGrid tiles;
	readonly uint background;
	readonly List<Shape> shapes = [];
	readonly PaletteChanges paletteChanges = new();
	readonly Scaler scaler = new();
	Rectangle scissor;

	public CpuFrameBuffer(CpuContext context, Size size, Color clearColor)
	{
		this.context = context;
		background = (uint)clearColor.ToArgb();
		tiles = new TileGrid(size);
		pixels = new CpuTexture { Tiles = tiles };
		pixels.SetData(new byte[4 * size.Width * size.Height], size.Width, size.Height);
	}

	public ITexture Texture => pixels;

	public void Bind()
	{
		context.Target = this;
		shapes.Clear();
		DisableScissor();
	}

	public void Add(ReadOnlySpan<Vertex> vertices, CpuShader shader, BlendMode blend) =>
		new ShapeReader(shader, blend, pixels.Size, scissor).Read(vertices, shapes);

	public void Unbind()
	{
		context.Target = null;
		FindChanges();
		foreach (var area in tiles.ChangedIn(new Rectangle(int2.Zero, pixels.Size)))
			for (var y = area.Top; y < area.Bottom; y++)
				pixels.Row(y).Slice(area.Left, area.Width).Fill(background);

		foreach (ref readonly var shape in CollectionsMarshal.AsSpan(shapes))
			foreach (var area in tiles.ChangedIn(shape.Bounds))
				Draw(shape, area);
	}

	public void EnableScissor(Rectangle rect) => scissor = Rectangle.Intersect(rect, new Rectangle(int2.Zero, pixels.Size));
	public void DisableScissor() => scissor = new Rectangle(int2.Zero, pixels.Size);
	public void Dispose() { }

	void FindChanges()
	{
		tiles.Begin();
		paletteChanges.Update(context.Shader?.Palette);
		foreach (ref readonly var shape in CollectionsMarshal.AsSpan(shapes))
		{
			tiles.Cover(shape.Bounds, shape.Hash);
			if (shape.IsScaledFrame)
				scaler.CarryChanges(shape, tiles);
			else if (paletteChanges.Recolors(shape))
				tiles.Invalidate(shape.Bounds);
		}

		tiles.End();
	}

	void Draw(in Shape shape, Rectangle area)
	{
		if (shape.Triangle != null)
			shape.Triangle.Draw(shape.Paint, pixels, area);
		else if (shape.IsScaledFrame)
			scaler.Draw(pixels, area);
		else
			Blitter.Draw(shape, pixels, area);
	}
}
