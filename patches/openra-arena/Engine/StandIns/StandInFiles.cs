using OpenRA.FileSystem;

namespace Arena.Engine.StandIns;

/// <summary>Stands in for the palettes and sprite files that the release lacks.</summary>
sealed class StandInFiles : IReadOnlyPackage
{
	/// <summary>The rules ask for some files from this one archive by name.</summary>
	public const string ArchiveAlias = "lores";

	static readonly string[] Extensions = [".pal", ".shp", ".tem", ".sno", ".des", ".int", ".icn"];

	public string Name => "placeholder art";

	public IEnumerable<string> Contents => [];

	public bool Contains(string filename) => Extensions.Contains(Path.GetExtension(filename));

	public Stream GetStream(string filename) => new MemoryStream(Art.ColorIndex.PaletteFile());

	public IReadOnlyPackage OpenPackage(string filename, FileSystem context) => null;

	public void Dispose() { }
}
