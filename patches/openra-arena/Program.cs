using System.Runtime.Loader;

namespace Arena;

static class Program
{
	/// <summary>Arguments: MODE INSTALL_FOLDER real|placeholder REPLY_DESCRIPTOR.</summary>
	static void Main(string[] args)
	{
		var launch = new LaunchOptions(args[1], args[2] == "placeholder");
		AssemblyLoadContext.Default.Resolving += (context, name) =>
		{
			var path = Path.Combine(launch.Root, "bin", name.Name + ".dll");
			return File.Exists(path) ? context.LoadFromAssemblyPath(path) : null;
		};

		var channel = new Channel(int.Parse(args[3]));
		try
		{
			Reflection.CreateMode(args[0]).Run(launch, channel);
		}
		catch (Exception failure)
		{
			Console.Error.WriteLine(failure);
			channel.Send(new { Failure = failure.GetBaseException().Message });
			Environment.Exit(1);
		}

		// The engine's own threads would keep the process alive.
		Environment.Exit(0);
	}
}
