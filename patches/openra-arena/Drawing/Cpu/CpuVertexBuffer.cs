using OpenRA.Graphics;

namespace Arena.Drawing.Cpu;

sealed class CpuVertexBuffer(CpuContext context, int size) : IVertexBuffer<Vertex>
{
	public Vertex[] Data { get; } = new Vertex[size];

	public void Bind() => context.Vertices = this;
	public void SetData(Vertex[] vertices, int length) => SetData(vertices, 0, 0, length);
	public void SetData(ref Vertex[] vertices, int length) => SetData(vertices, 0, 0, length);
	public void SetData(Vertex[] vertices, int offset, int start, int length) => Array.Copy(vertices, offset, Data, start, length);
	public void Dispose() { }
}
