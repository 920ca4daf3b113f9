using OpenRA.Mods.Common.Terrain;

namespace Arena.Engine.StandIns;

/// <summary>
/// How many frames each placeholder file has. Some timings come from these, such as a building's rise,
/// so changing one puts every earlier replay out of sync.
/// </summary>
static class FrameCounts
{
	const string CursorFile = "mouse.shp";
	const int CursorFrames = 256;

	static readonly Lazy<ILookup<string, SpriteUse>> UsesByFile =
		new(() => SpriteUse.ReadAll(Game.ModData).ToLookup(entry => entry.File, entry => entry.Use));

	static readonly Lazy<ILookup<string, int>> TilesByFile = new(() => (
		from terrain in Game.ModData.DefaultTerrainInfo.Values.Cast<DefaultTerrain>()
		from template in terrain.Templates.Values.Cast<DefaultTerrainTemplateInfo>()
		from file in template.Images
		select (File: file, Count: template.Frames?.Max() + 1 ?? template.TilesCount)).ToLookup(entry => entry.File, entry => entry.Count));

	public static int Of(string filename) => filename == CursorFile
		? CursorFrames
		: UsesByFile.Value[filename].Select(Needed).Concat(TilesByFile.Value[filename]).DefaultIfEmpty(CursorFrames).Max();

	static int Needed(SpriteUse use)
	{
		if (use.Frames != null)
			return use.Frames.Max() + 1;

		return use.Start + (use.Facings - 1) * use.Stride + (use.Length ?? OpenLength(use));
	}

	static int OpenLength(SpriteUse use) => (use.Image, use.Sequence) switch
	{
		("fact", "make") => 32,
		(_, "make") => 13,
		(_, "bib") => 8,
		("shroud", _) => 48,
		("resources", _) => use.Sequence.StartsWith("gem") ? 3 : 12,
		("scorches", _) => 1,
		("craters", _) => 5,
		_ => 12,
	};
}
