using OpenRA.Graphics;
using OpenRA.Primitives;

namespace Arena.Engine.Headless;

sealed class NullGraphics : IGraphicsContext
{
	public string GLVersion => "none";

	public IVertexBuffer<Vertex> CreateVertexBuffer(int size) => new NullResource();
	public Vertex[] CreateVertices(int size) => new Vertex[size];
	public ITexture CreateTexture() => new NullResource();
	public IFrameBuffer CreateFrameBuffer(Size size) => new NullResource { Size = size };
	public IFrameBuffer CreateFrameBuffer(Size size, Color clearColor) => CreateFrameBuffer(size);
	public IShader CreateShader(string name) => new NullResource();
	public void EnableScissor(int x, int y, int width, int height) { }
	public void DisableScissor() { }
	public void Present() { }
	public void DrawPrimitives(PrimitiveType type, int firstVertex, int numVertices) { }
	public void Clear() { }
	public void EnableDepthBuffer() { }
	public void DisableDepthBuffer() { }
	public void ClearDepthBuffer() { }
	public void SetBlendMode(BlendMode mode) { }
	public void SetVSyncEnabled(bool enabled) { }
	public void Dispose() { }
}
