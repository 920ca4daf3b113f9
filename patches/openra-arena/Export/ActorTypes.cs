namespace Arena.Export;

/// <summary>Which of the engine's actor types players are told of, and under what id.</summary>
static class ActorTypes
{
	/// <summary>Paratroopers are types of their own to the engine, and plain infantry to everyone else.</summary>
	public static string Id(this ActorInfo type) => type.TraitInfoOrDefault<UpdatesPlayerStatisticsInfo>()?.OverrideActor ?? type.Name;

	public static int Cost(this ActorInfo type) => type.TraitInfoOrDefault<ValuedInfo>()?.Cost ?? 0;

	public static bool IsStructure(this ActorInfo type) => type.HasTraitInfo<BuildingInfo>();

	public static bool IsDecoy(this ActorInfo type) => type.TraitInfoOrDefault<RequiresBuildableAreaInfo>()?.AreaTypes.Contains("fake") ?? false;

	/// <summary>Leaves out scenery, wrecks, and the engine's invisible helpers.</summary>
	public static bool IsReported(this ActorInfo type)
	{
		if (!type.HasTraitInfo<IHealthInfo>() || !type.HasTraitInfo<IOccupySpaceInfo>())
			return false;

		if (type.IsStructure())
			return type.HasTraitInfo<BuildableInfo>() || (type.HasTraitInfo<CapturableInfo>() && type.HasTraitInfo<MapEditorDataInfo>());

		return !type.GetAllTargetTypes().Contains("Husk");
	}

	/// <summary>The aircraft of support powers fly by themselves.</summary>
	public static bool TakesOrders(this ActorInfo type) =>
		type.IsReported() && !(type.HasTraitInfo<AircraftInfo>() && type.HasTraitInfo<RejectsOrdersInfo>());

	public static string Category(this ActorInfo type)
	{
		var targets = type.GetAllTargetTypes();
		if (type.IsStructure())
			return targets.Contains("Wall") ? "wall" : targets.Contains("Defense") ? "defense" : "building";

		if (type.HasTraitInfo<AircraftInfo>())
			return "aircraft";

		return new[] { "Infantry", "Ship", "Vehicle" }.FirstOrDefault(targets.Contains)?.ToLowerInvariant() ?? "other";
	}
}
