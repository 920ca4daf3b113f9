using System.Text;
using OpenRA.FileSystem;

namespace Arena.Engine;

/// <summary>The release's mod, with our additions made to its manifest as that is read.</summary>
sealed class ManifestOverlay(IReadOnlyPackage mod, bool placeholderArt, bool ruleOverlay, bool draws) : IReadOnlyPackage
{
	public string Name => mod.Name;

	public IEnumerable<string> Contents => mod.Contents;

	public bool Contains(string filename) => mod.Contains(filename);

	public IReadOnlyPackage OpenPackage(string filename, FileSystem context) => mod.OpenPackage(filename, context);

	public void Dispose() { }

	public Stream GetStream(string filename)
	{
		if (filename != "mod.yaml")
			return mod.GetStream(filename);

		var manifest = MiniYaml.FromStream(mod.GetStream(filename), filename);
		MiniYaml Section(string key) => manifest.Single(node => node.Key == key).Value;

		manifest.RemoveAll(node => node.Key == "DiscordService");
		Section("Packages").Nodes.Add(new MiniYamlNode("^BinDir", "arena"));
		Section("Assemblies").Nodes = Entries(
			"^SupportDir|bin/OpenRA.Mods.Common.dll", "^SupportDir|bin/OpenRA.Mods.Cnc.dll", "^BinDir|Arena.dll");
		Section("ChromeLayout").Nodes = Entries("arena|no-interface.yaml");
		if (ruleOverlay)
			Section("Rules").Nodes.AddRange(Entries("arena|hooks.yaml", "arena|cpu-levels.yaml"));

		if (placeholderArt)
			Section("SpriteFormats").Value = draws ? "PlaceholderTerrain, BlankSprite" : "BlankSprite";

		if (placeholderArt && draws)
			Section("SpriteSequenceFormat").Value = "PlaceholderSequence";

		return new MemoryStream(Encoding.UTF8.GetBytes(manifest.WriteToString()));
	}

	static List<MiniYamlNode> Entries(params string[] keys) => [.. keys.Select(key => new MiniYamlNode(key, ""))];
}
