using OpenRA.Graphics;
using OpenRA.Primitives;

namespace Arena.Engine.Headless;

/// <summary>Any graphics object, keeping nothing but its size.</summary>
sealed class NullResource : IVertexBuffer<Vertex>, ITexture, IFrameBuffer, IShader
{
	public Size Size { get; set; }
	public TextureScaleFilter ScaleFilter { get; set; }
	public ITexture Texture => this;

	public byte[] GetData() => new byte[4 * Size.Width * Size.Height];
	public void SetData(byte[] colors, int width, int height) => Size = new Size(width, height);
	public void SetFloatData(float[] data, int width, int height) => Size = new Size(width, height);
	public void SetData(Vertex[] vertices, int length) { }
	public void SetData(ref Vertex[] vertices, int length) { }
	public void SetData(Vertex[] vertices, int offset, int start, int length) { }
	public void Bind() { }
	public void Unbind() { }
	public void EnableScissor(Rectangle rect) { }
	public void DisableScissor() { }
	public void SetBool(string name, bool value) { }
	public void SetVec(string name, float x) { }
	public void SetVec(string name, float x, float y) { }
	public void SetVec(string name, float x, float y, float z) { }
	public void SetVec(string name, float[] vec, int length) { }
	public void SetTexture(string param, ITexture texture) { }
	public void SetMatrix(string param, float[] matrix) { }
	public void PrepareRender() { }
	public void Dispose() { }
}
