using System.Runtime.InteropServices;
using OpenRA.Primitives;

namespace Arena.Drawing;

/// <summary>
/// Sends what differs from the last frame, in strips of a row. A line gives their count; then comes each strip's
/// first pixel as an index into the frame, and then all their pixels. The frame outside <c>area</c> is never sent.
/// </summary>
sealed class FrameSender(Channel channel, Size frame, Rectangle area)
{
	const int Strip = 16;

	readonly uint[] last = new uint[frame.Width * frame.Height];
	readonly List<int> starts = [];
	readonly List<uint> pixels = [];
	bool isFirst = true;

	public void Send(ITexture screen)
	{
		var drawn = MemoryMarshal.Cast<byte, uint>(screen.GetData());
		starts.Clear();
		pixels.Clear();
		for (var y = area.Top; y < area.Bottom; y++)
			AddRow(drawn.Slice(y * screen.Size.Width, frame.Width), y * frame.Width);

		isFirst = false;
		channel.Send(new { Strips = starts.Count });
		channel.Output.Write(MemoryMarshal.AsBytes(CollectionsMarshal.AsSpan(starts)));
		channel.Output.Write(MemoryMarshal.AsBytes(CollectionsMarshal.AsSpan(pixels)));
	}

	void AddRow(ReadOnlySpan<uint> row, int rowStart)
	{
		var lastRow = last.AsSpan(rowStart, frame.Width);
		for (var x = area.Left; x < area.Right; x += Strip)
		{
			if (!isFirst)
				x += row[x..area.Right].CommonPrefixLength(lastRow[x..area.Right]);

			if (x == area.Right)
				return;

			var start = Math.Max(0, Math.Min(x, area.Right - Strip));
			var strip = row.Slice(start, Strip);
			strip.CopyTo(lastRow[start..]);
			starts.Add(rowStart + start);
			pixels.AddRange(strip);
		}
	}
}
