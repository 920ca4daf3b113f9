namespace Arena.Engine.StandIns;

/// <summary>A sequence's use of a sprite file. A null length stands for all the frames from the start on.</summary>
sealed record SpriteUse(string Image, string Sequence, int Start, int? Length, int Facings, int Stride, int[] Frames)
{
	static readonly MiniYaml Nothing = new(null);

	public static IEnumerable<(string File, SpriteUse Use)> ReadAll(ModData mod)
	{
		foreach (var image in MiniYaml.Load(mod.DefaultFileSystem, mod.Manifest.Sequences, null))
		{
			var defaults = Child(image.Value, "Defaults") ?? Nothing;
			foreach (var sequence in image.Value.Nodes.Where(node => node.Key != "Defaults"))
			{
				var parts = Child(sequence.Value, "Combine")?.Nodes.SelectMany(part => Read(image.Key, sequence.Key, part.Value, Nothing));
				foreach (var use in parts ?? Read(image.Key, sequence.Key, sequence.Value, defaults))
					yield return use;
			}
		}
	}

	static IEnumerable<(string File, SpriteUse Use)> Read(string image, string sequence, MiniYaml data, MiniYaml defaults)
	{
		MiniYaml Field(string key) => Child(data, key) ?? Child(defaults, key);
		T Value<T>(string key, T fallback) => Field(key) is { } field ? FieldLoader.GetValue<T>(key, field.Value) : fallback;

		int? length = Field("Length")?.Value == "*" ? null : Value("Length", 1);
		var use = new SpriteUse(
			image, sequence, Value("Start", 0), length, Math.Abs(Value("Facings", 1)), Value("Stride", length ?? 0), Value<int[]>("Frames", null));
		var byTileset = Field("TilesetFilenames")?.Nodes.Select(node => node.Value.Value) ?? [];
		return byTileset.Append(Field("Filename")?.Value).Where(file => !string.IsNullOrEmpty(file)).Select(file => (file, use));
	}

	static MiniYaml Child(MiniYaml yaml, string key) => yaml.Nodes.Find(node => node.Key == key)?.Value;
}
