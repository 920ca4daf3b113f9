using OpenRA.FileFormats;
using OpenRA.Graphics;
using OpenRA.Network;

namespace Arena.Engine;

/// <summary>Plays a replay through the engine's own replay connection, on whatever platform was booted.</summary>
sealed class ReplayPlayer
{
	public Simulation Simulation { get; }

	public GameInformation Metadata { get; }

	public WorldRenderer Renderer { get; }

	public World World => Simulation.World;

	public int Tick => Simulation.Tick;

	public ReplayPlayer(string path)
	{
		// The engine opens a replay for writing, which a read-only game folder would refuse.
		var copy = Path.GetTempFileName();
		ReplayConnection connection;
		try
		{
			File.WriteAllBytes(copy, File.ReadAllBytes(path));
			Metadata = ReplayMetadata.Read(copy)?.GameInfo ?? throw new InvalidDataException($"{path} is not a whole OpenRA replay.");
			connection = new ReplayConnection(copy);
		}
		finally
		{
			File.Delete(copy);
		}

		Catalogue.LoadMap(Metadata.MapUid);
		Simulation = new Simulation(connection);
		Renderer = Reflection.WorldRenderer;
	}

	/// <summary>False at the replay's end, or once it is out of sync.</summary>
	public bool Step() => Simulation.Step();
}
