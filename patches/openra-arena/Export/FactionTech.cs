namespace Arena.Export;

/// <summary>What one faction can build without capturing anything, and the buildings that each item needs.</summary>
sealed class FactionTech
{
	const string TechLevelPrefix = "techlevel.";

	readonly string faction;
	readonly List<ActorInfo> reachable;

	public FactionTech(Ruleset rules, string faction)
	{
		this.faction = faction;
		var buildable = rules.Actors.Values.Where(type => type.HasTraitInfo<BuildableInfo>()).ToArray();
		reachable = [rules.Actors["fact"]];
		while (buildable.Except(reachable).FirstOrDefault(CanBuild) is { } next)
			reachable.Add(next);
	}

	public Dictionary<string, string[][]> Requirements() => reachable.Where(CanBuild).ToDictionary(type => type.Name, RequirementsOf);

	public IEnumerable<(ActorInfo Building, SupportPowerInfo Power)> SupportPowers() =>
		from building in reachable
		from power in building.TraitInfos<SupportPowerInfo>()
		where power.Prerequisites.All(IsMet)
		select (building, power);

	string[][] RequirementsOf(ActorInfo type)
	{
		var needed = Prerequisites(type).Where(name => !name.StartsWith('!')).Select(Providers).Prepend(Producers(type));
		var distinct = needed.DistinctBy(choices => string.Join(' ', choices)).ToArray();

		// "Any barracks" says nothing beside "the Soviet barracks".
		return [.. distinct.Where(choices => !distinct.Any(other => other != choices && other.All(choices.Contains)))];
	}

	bool CanBuild(ActorInfo type) => Producers(type).Length > 0 && Prerequisites(type).All(IsMet);

	bool IsMet(string prerequisite) => prerequisite.StartsWith('!') == (Providers(prerequisite.TrimStart('!')).Length == 0);

	static IEnumerable<string> Prerequisites(ActorInfo type) =>
		type.TraitInfo<BuildableInfo>().Prerequisites.Select(name => name.Replace("~", "")).Where(name => !name.StartsWith(TechLevelPrefix));

	string[] Producers(ActorInfo type)
	{
		var buildable = type.TraitInfo<BuildableInfo>();
		var kind = buildable.BuildAtProductionType ?? buildable.Queue.FirstOrDefault();
		return Names(building => building.TraitInfos<ProductionInfo>().Any(production => production.Produces.Contains(kind)));
	}

	string[] Providers(string prerequisite) => Names(building => building.TraitInfos<ProvidesPrerequisiteInfo>().Any(provides =>
		(provides.Prerequisite ?? building.Name) == prerequisite
		&& provides.RequiresPrerequisites.Length == 0
		&& (provides.Factions.Count == 0 || provides.Factions.Contains(faction))));

	string[] Names(Func<ActorInfo, bool> fits) => [.. reachable.Where(fits).Select(type => type.Name)];
}
