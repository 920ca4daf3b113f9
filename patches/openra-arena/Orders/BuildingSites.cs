using Arena.Sight;

namespace Arena.Orders;

/// <summary>
/// Where a side may build, as far as it knows. An unseen enemy does not rule a site out, since that would give
/// it away. Once a placement has failed the side has found out, and gets the truth until one succeeds.
/// </summary>
sealed class BuildingSites(Player player, Player enemy, Sightings sightings, KnownOre ore, List<Order> waiting)
{
	readonly World world = player.World;
	readonly BuildingInfluence influence = player.World.WorldActor.Trait<BuildingInfluence>();
	readonly List<ProductionItem> expected = [];
	bool lastPlacementFailed;

	public IEnumerable<CPos> For(string item)
	{
		var type = world.Map.Rules.Actors.GetValueOrDefault(item);
		if (type?.TraitInfoOrDefault<RequiresBuildableAreaInfo>() is not { } area)
			return [];

		var taken = Taken();
		var size = type.TraitInfo<BuildingInfo>().Dimensions;
		return NearOwnBuildings(size, area.Adjacent).Where(cell => Allows(type, cell, taken)).OrderBy(cell => (cell.Y, cell.X));
	}

	public bool Allows(ActorInfo type, CPos topLeft) => Allows(type, topLeft, Taken());

	public void ExpectPlacement(ProductionItem item) => expected.Add(item);

	/// <summary>To be asked once the waiting orders have been carried out.</summary>
	public bool NoticeFailedPlacement()
	{
		if (expected.Count == 0)
			return false;

		lastPlacementFailed = expected.Any(item => item.Queue.CurrentItem() == item);
		expected.Clear();
		return lastPlacementFailed;
	}

	bool Allows(ActorInfo type, CPos topLeft, HashSet<CPos> taken)
	{
		var building = type.TraitInfo<BuildingInfo>();
		return building.Tiles(topLeft).All(cell => !taken.Contains(cell) && IsFree(cell, building))
			&& building.IsCloseEnoughToBase(world, player, type, topLeft);
	}

	bool IsFree(CPos cell, BuildingInfo building)
	{
		if (!world.Map.Contains(cell) || ore.Contains(cell) || !building.TerrainTypes.Contains(world.Map.GetTerrainInfo(cell).Type))
			return false;

		return world.ActorMap.GetActorsAt(cell).Concat(influence.GetBuildingsAt(cell))
			.All(actor => !lastPlacementFailed && actor.Owner == enemy && !actor.IsInSightOf(player));
	}

	HashSet<CPos> Taken()
	{
		var aboutToBeBuilt =
			from order in waiting
			where order.OrderString == "PlaceBuilding"
			from cell in world.Map.Rules.Actors[order.TargetString].TraitInfo<BuildingInfo>().Tiles(world.Map.CellContaining(order.Target.CenterPosition))
			select cell;
		return [.. aboutToBeBuilt, .. sightings.RememberedFootprints()];
	}

	HashSet<CPos> NearOwnBuildings(CVec size, int reach)
	{
		var cells = new HashSet<CPos>();
		foreach (var actor in world.ActorsHavingTrait<GivesBuildableArea>().Where(actor => actor.Owner == player))
		{
			var extent = actor.Info.TraitInfo<BuildingInfo>().Dimensions;
			for (var y = 1 - size.Y - reach; y < extent.Y + reach; y++)
				for (var x = 1 - size.X - reach; x < extent.X + reach; x++)
					cells.Add(actor.Location + new CVec(x, y));
		}

		return cells;
	}
}
