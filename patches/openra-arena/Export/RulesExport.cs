namespace Arena.Export;

/// <summary>The rules as decision_ra/game/rules.py has them.</summary>
static class RulesExport
{
	static readonly string[] Queues = ["building", "defense", "infantry", "vehicle", "aircraft", "ship"];

	public static object Of(Ruleset rules) => new
	{
		Actors = rules.Actors.Values
			.Where(type => type.IsReported() && type.Id() == type.Name)
			.ToDictionary(type => type.Name, type => Describe(type, rules)),
		Factions = Catalogue.PlayableFactions(rules).ToDictionary(
			faction => faction.InternalName,
			faction => Describe(faction, new FactionTech(rules, faction.InternalName))),
		StartingCredits = int.Parse(Lobby.PinnedOptions["startingcash"]),
		CellCredits = CellCredits(rules),
	};

	static Dictionary<string, int> CellCredits(Ruleset rules)
	{
		var values = rules.Actors[SystemActors.Player].TraitInfo<PlayerResourcesInfo>().ResourceValues;
		return rules.Actors[SystemActors.World].TraitInfo<ResourceLayerInfo>().ResourceTypes.ToDictionary(
			resource => resource.Key.ToLowerInvariant(),
			resource => resource.Value.MaxDensity * values[resource.Key]);
	}

	static object Describe(FactionInfo faction, FactionTech tech) => new
	{
		Id = faction.InternalName,
		faction.Name,
		Tech = tech.Requirements(),
		SupportPowers = tech.SupportPowers().Select(granted => new
		{
			Id = granted.Power.Name.ToLowerInvariant().Replace(' ', '_'),
			Building = granted.Building.Name,
			ChargeTicks = granted.Power.ChargeInterval,
		}),
	};

	static object Describe(ActorInfo type, Ruleset rules)
	{
		var buildable = type.TraitInfos<BuildableInfo>().FirstOrDefault(terms => !terms.Prerequisites.Contains("~disabled"));
		var ammo = type.TraitInfos<AmmoPoolInfo>().FirstOrDefault();
		return new
		{
			Id = type.Name,
			Name = type.TraitInfos<TooltipInfo>().FirstOrDefault()?.Name ?? type.Name,
			Category = type.Category(),
			Queue = buildable?.Queue.FirstOrDefault()?.ToLowerInvariant(),
			Cost = type.Cost(),
			BuildTicks = buildable == null ? 0 : (buildable.BuildDuration < 0 ? type.Cost() : buildable.BuildDuration) * buildable.BuildDurationModifier / 100,
			Health = type.TraitInfo<IHealthInfo>().MaxHP,
			Armor = type.TraitInfos<ArmorInfo>().FirstOrDefault()?.Type.ToLowerInvariant(),
			Speed = type.TraitInfoOrDefault<MobileInfo>()?.Speed ?? type.TraitInfoOrDefault<AircraftInfo>()?.Speed ?? 0,
			Sight = type.TraitInfos<RevealsShroudInfo>().Where(sight => sight.EnabledByDefault).Max(sight => (int?)sight.Range.Length),
			Power = type.TraitInfos<PowerInfo>().Sum(power => power.Amount),
			Storage = type.TraitInfoOrDefault<StoresResourcesInfo>()?.Capacity,
			Cargo = type.TraitInfoOrDefault<CargoInfo>()?.MaxWeight,
			BuildLimit = buildable?.BuildLimit > 0 ? buildable.BuildLimit : (int?)null,
			Footprint = Footprint(type.TraitInfoOrDefault<BuildingInfo>()),
			Exits = Exits(type).Distinct().Select(offset => CPos.Zero + offset),
			Produces = type.TraitInfos<ProductionInfo>().SelectMany(p => p.Produces).Select(name => name.ToLowerInvariant()).Intersect(Queues),
			DeploysInto = type.IsStructure() ? null : type.TraitInfoOrDefault<TransformsInfo>()?.IntoActor.ToLowerInvariant(),
			ComesWith = type.TraitInfoOrDefault<FreeActorInfo>()?.Actor.ToLowerInvariant(),
			Weapons = WeaponExport.Of(type, rules),
			SuicideBlast = WeaponExport.SuicideBlast(type),
			ammo?.Ammo,
			RearmTicks = ammo?.Ammo * ammo?.ReloadDelay / ammo?.ReloadCount,
			ProneTicks = type.TraitInfos<TakeCoverInfo>().FirstOrDefault()?.Duration,
			Abilities = Abilities(type).Where(ability => ability.Has).Select(ability => ability.Name),
			Decoy = type.IsDecoy(),
		};
	}

	static IEnumerable<CVec> Exits(ActorInfo type) =>
		type.TraitInfos<ExitInfo>().Select(exit => exit.ExitCell).Concat(type.TraitInfos<RefineryInfo>().Select(refinery => refinery.DockOffset));

	static IEnumerable<string> Footprint(BuildingInfo building)
	{
		char Symbol(int x, int y) => building.Footprint[new CVec(x, y)] switch
		{
			FootprintCellType.Empty => '_',
			FootprintCellType.OccupiedPassable or FootprintCellType.OccupiedPassableTransitOnly => '=',
			_ => 'x',
		};

		var size = building?.Dimensions ?? CVec.Zero;
		return Enumerable.Range(0, size.Y).Select(y => string.Concat(Enumerable.Range(0, size.X).Select(x => Symbol(x, y))));
	}

	static (string Name, bool Has)[] Abilities(ActorInfo type)
	{
		// By name, because some of these traits are not public.
		HashSet<string> traits = [.. type.TraitInfos<TraitInfo>().Select(trait => trait.GetType().Name[..^"Info".Length])];
		return
		[
			("deploy", !type.IsStructure() && traits.Overlaps(["Transforms", "Minelayer", "MadTank", "GrantConditionOnDeploy"])),
			("harvest", traits.Contains("Harvester")),
			("refine", traits.Contains("Refinery")),
			("capture", type.TraitInfos<CapturesInfo>().Any(captures => !captures.CaptureTypes.Contains("husk"))),
			("board", traits.Contains("Passenger")),
			("heal", traits.Contains("RepairsUnits") || type.TraitInfos<ArmamentInfo>().Any(WeaponExport.Heals)),
			("detect", type.TraitInfos<DetectCloakedInfo>().Any(detector => detector.Range > WDist.FromCells(1))),
			("hide", traits.Overlaps(["Cloak", "Disguise"])),
			("sell", traits.Contains("Sellable")),
			("repair", traits.Overlaps(["RepairableBuilding", "Repairable", "RepairableNear"])),
			("rally", traits.Contains("RallyPoint")),
			("power_down", traits.Contains("ToggleConditionOnOrder")),
			("base", traits.Contains("BaseProvider")),
		];
	}
}
