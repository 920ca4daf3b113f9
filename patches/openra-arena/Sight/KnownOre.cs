namespace Arena.Sight;

/// <summary>The map's ore at the start, corrected by what one side has seen since.</summary>
sealed class KnownOre
{
	readonly Player viewer;
	readonly IResourceLayer resources;
	readonly HashSet<CPos> known;
	readonly HashSet<CPos> changedUnseen = [];
	readonly HashSet<CPos> seenLately = [];

	public IEnumerable<CPos> Cells => known.OrderBy(cell => (cell.Y << 12) + cell.X);

	public KnownOre(Player viewer)
	{
		this.viewer = viewer;
		resources = viewer.World.WorldActor.Trait<IResourceLayer>();
		known = [.. OreOn(viewer.World)];
		resources.CellChanged += (cell, _) => changedUnseen.Add(cell);
	}

	public static IEnumerable<CPos> OreOn(World world)
	{
		var resources = world.WorldActor.Trait<IResourceLayer>();
		return world.Map.AllCells.Where(cell => world.Map.Contains(cell) && resources.GetResource(cell).Type != null);
	}

	public bool Contains(CPos cell) => known.Contains(cell);

	/// <summary>The known cells that have been in sight since this was last asked.</summary>
	public CPos[] DrainSeen()
	{
		var cells = Cells.Where(seenLately.Contains).ToArray();
		seenLately.Clear();
		return cells;
	}

	public void Look()
	{
		foreach (var cell in changedUnseen.Where(viewer.Shroud.IsVisible).ToArray())
		{
			changedUnseen.Remove(cell);
			if (resources.GetResource(cell).Type == null)
				known.Remove(cell);
			else
				known.Add(cell);
		}

		seenLately.UnionWith(known.Where(viewer.Shroud.IsVisible));
	}
}
