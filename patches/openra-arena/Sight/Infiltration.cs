using OpenRA.Mods.Common.Effects;
using OpenRA.Primitives;

namespace Arena.Sight;

/// <summary>A spy's or a thief's entry into a building, and what it gave.</summary>
sealed record Infiltration(Actor Building, string Gain, int Credits)
{
	/// <summary>Ask as the actor leaves the world. Null unless it does so by infiltrating.</summary>
	public static Infiltration By(Actor actor)
	{
		if (actor.CurrentActivity?.GetType().Name != "Infiltrate" || !actor.WillDispose || actor.Trait<IHealth>().IsDead)
			return null;

		var building = Reflection.Value<Actor>(actor.CurrentActivity, "enterActor");
		var skills = TypesOf(actor.Info.TraitInfos<TraitInfo>().First(trait => trait.GetType().Name == "InfiltratesInfo"));
		var gain = building.Info.TraitInfos<TraitInfo>()
			.Where(trait => trait.GetType().Name.StartsWith("InfiltrateFor") && TypesOf(trait).Overlaps(skills))
			.Select(GainOf)
			.FirstOrDefault(each => each != null);
		return new Infiltration(building, gain, gain == "credits" ? SumShown(actor.World) : 0);
	}

	static BitSet<TargetableType> TypesOf(TraitInfo trait) => Reflection.Value<BitSet<TargetableType>>(trait, "Types");

	// By name, because these traits are not public. A radar dome gives nothing, since the map starts explored.
	static string GainOf(TraitInfo trait) => trait.GetType().Name switch
	{
		"InfiltrateForCashInfo" => "credits",
		"InfiltrateForPowerOutageInfo" => "power_outage",
		"InfiltrateForSupportPowerResetInfo" => "power_reset",
		"InfiltrateForSupportPowerInfo" => Reflection.Value<string>(trait, "Proxy") switch
		{
			"powerproxy.sonarpulse" => "sonar",
			"barracks.upgraded" => "veteran_infantry",
			"vehicles.upgraded" => "veteran_vehicles",
			"aircraft.upgraded" => "veteran_aircraft",
			_ => null,
		},
		_ => null,
	};

	/// <summary>The engine has just made the sum float above the building, as in "+$500".</summary>
	static int SumShown(World world)
	{
		var text = Reflection.Value<string>(world.Effects.OfType<FloatingText>().Last(), "text");
		return int.Parse(text.TrimStart('+', '$'));
	}
}
