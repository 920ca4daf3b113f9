using OpenRA.Primitives;

namespace Arena.Drawing.Cpu;

/// <summary>Finds what differs from the last frame, from a hash per tile of the shapes that cover it, in order.</summary>
sealed class TileGrid
{
	public const int Side = 1 << Shift;
	const int Shift = 4;

	readonly int columns;
	readonly bool[] changed;
	ulong[] hashes, lastHashes;

	public TileGrid(Size size)
	{
		columns = (size.Width + Side - 1) >> Shift;
		var count = columns * ((size.Height + Side - 1) >> Shift);
		changed = new bool[count];
		hashes = new ulong[count];
		lastHashes = new ulong[count];
	}

	public void Begin()
	{
		(hashes, lastHashes) = (lastHashes, hashes);
		Array.Clear(hashes);
		Array.Clear(changed);
	}

	public void Cover(Rectangle area, ulong hash)
	{
		for (var row = area.Top >> Shift; row <= (area.Bottom - 1) >> Shift; row++)
			foreach (ref var tile in Slice(hashes, area, row))
				tile = Hashing.Mix(tile, hash);
	}

	public void Invalidate(Rectangle area)
	{
		for (var row = area.Top >> Shift; row <= (area.Bottom - 1) >> Shift; row++)
			Slice(changed, area, row).Fill(true);
	}

	public void End()
	{
		for (var i = 0; i < changed.Length; i++)
			changed[i] |= hashes[i] != lastHashes[i];
	}

	/// <summary>The parts of an area that must be repainted, each a run of tiles in one row.</summary>
	public Runs ChangedIn(Rectangle area) => new(this, area);

	Span<T> Slice<T>(T[] tiles, Rectangle area, int row) =>
		tiles.AsSpan(row * columns + (area.Left >> Shift), ((area.Right - 1) >> Shift) - (area.Left >> Shift) + 1);

	public struct Runs(TileGrid grid, Rectangle area)
	{
		int row = area.Top >> Shift;
		int column = area.Left >> Shift;

		public Rectangle Current { get; private set; }

		public readonly Runs GetEnumerator() => this;

		public bool MoveNext()
		{
			var end = ((area.Right - 1) >> Shift) + 1;
			for (; row << Shift < area.Bottom; row++, column = area.Left >> Shift)
			{
				var changed = grid.changed.AsSpan(row * grid.columns, end);
				while (column < end && !changed[column])
					column++;

				var first = column;
				while (column < end && changed[column])
					column++;

				if (first < end)
				{
					Current = Rectangle.Intersect(area, new Rectangle(first << Shift, row << Shift, (column - first) << Shift, Side));
					return true;
				}
			}

			return false;
		}
	}
}
