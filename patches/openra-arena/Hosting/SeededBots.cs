using OpenRA.Support;

namespace Arena.Hosting;

/// <summary>Bots draw from a generator that the engine seeds from the clock. This reseeds it before they exist.</summary>
sealed class SeededBotsInfo : TraitInfo
{
	public override object Create(ActorInitializer init)
	{
		Reflection.SetLocalRandom(init.World, new MersenneTwister(~init.World.LobbyInfo.GlobalSettings.RandomSeed));
		return new SeededBots();
	}
}

sealed class SeededBots;
