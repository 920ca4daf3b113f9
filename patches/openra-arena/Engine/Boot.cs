using Arena.Engine.Headless;
using Arena.Engine.StandIns;
using OpenRA.Graphics;
using OpenRA.Primitives;
using OpenRA.Support;

namespace Arena.Engine;

/// <summary>Starts the engine without its menus, its network services or any file written.</summary>
static class Boot
{
	static readonly string[] Settings =
	[
		"Graphics.Mode=Windowed",
		"Graphics.VSync=False",
		"Graphics.DisableHardwareCursors=True",
		"Game.EnableDiscordService=False",
		"Game.FetchNews=False",
		"Game.AllowDownloading=False",
		"Debug.CheckVersion=False",
		"Debug.SendSystemInformation=False",
	];

	public static void StartHeadless(LaunchOptions launch, bool ruleOverlay) => Start(launch, new NullPlatform(), new Size(1024, 768), ruleOverlay);

	public static void Start(LaunchOptions launch, IPlatform platform, Size window, bool ruleOverlay = false)
	{
		Platform.OverrideEngineDir(Path.Combine(launch.Root, "stock"));
		Platform.OverrideSupportDir(launch.Root);
		SilenceLogFiles();

		Game.CosmeticRandom = new MersenneTwister(0);
		Game.Settings = new Settings(null, new Arguments([.. Settings, $"Graphics.WindowedSize={window.Width},{window.Height}"]));
		Game.Renderer = new Renderer(platform, Game.Settings.Graphics);
		Game.Sound = new Sound(new NullPlatform(), Game.Settings.Sound) { DisableAllSounds = true };

		var mod = Game.ModData = LoadMod(launch, ruleOverlay, draws: platform is not NullPlatform);
		mod.MapCache.LoadPreviewImages = false;
		mod.InitializeLoaders(mod.DefaultFileSystem);
		Game.Renderer.InitializeFonts(mod);
		Game.Renderer.InitializeDepthBuffer(mod.Manifest.Get<MapGrid>());
		Game.Cursor = new CursorManager(mod.CursorProvider);
		Console.WriteLine($"OpenRA {mod.Manifest.Metadata.Version} on {Platform.RuntimeVersion}");
	}

	static ModData LoadMod(LaunchOptions launch, bool ruleOverlay, bool draws)
	{
		var mods = new InstalledMods([], [Path.Combine(Platform.EngineDir, "mods", "ra")]);
		Reflection.SetMods(mods);
		Reflection.ShareModAssemblies();

		var manifest = new Manifest("ra", new ManifestOverlay(mods["ra"].Package, launch.PlaceholderArt, ruleOverlay, draws));
		var mod = new ModData(manifest, mods);
		if (launch.PlaceholderArt)
			mod.ModFiles.Mount(new StandInFiles(), StandInFiles.ArchiveAlias);

		return mod;
	}

	// The install may be read-only, and the engine's log thread wakes every millisecond while players think.
	static void SilenceLogFiles()
	{
		Log.AddChannel("sync", null);
		Log.Dispose();
	}
}
