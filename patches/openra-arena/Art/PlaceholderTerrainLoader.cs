using OpenRA.Graphics;
using OpenRA.Mods.Common.Terrain;
using OpenRA.Primitives;

namespace Arena.Art;

/// <summary>Supplies every terrain image, coloured by what its cells are to a unit.</summary>
public sealed class PlaceholderTerrainLoader : ISpriteLoader
{
	ILookup<string, TerrainPiece> piecesByImage;

	public bool TryParseSprite(Stream s, string filename, out ISpriteFrame[] frames, out TypeDictionary metadata)
	{
		piecesByImage ??= Pieces().ToLookup(entry => entry.Image, entry => entry.Piece);
		(frames, metadata) = (null, null);
		var tiles = new Dictionary<int, ISpriteFrame>();
		foreach (var piece in piecesByImage[filename])
			for (var tile = 0; tile < piece.Template.TilesCount; tile++)
				tiles[piece.Template.Frames?[tile] ?? tile] = new Tile(piece.Draw(tile));

		if (tiles.Count > 0)
			frames = Exts.MakeArray(tiles.Keys.Max() + 1, frame => tiles.GetValueOrDefault(frame) ?? tiles.Values.First());

		return frames != null;
	}

	static IEnumerable<(string Image, TerrainPiece Piece)> Pieces() =>
		from terrain in Game.ModData.DefaultTerrainInfo.Values.Cast<DefaultTerrain>()
		from template in terrain.Templates.Values.Cast<DefaultTerrainTemplateInfo>()
		from image in template.Images
		select (image, new TerrainPiece(terrain, template));

	sealed record Tile(byte[] Data) : ISpriteFrame
	{
		public SpriteFrameType Type => SpriteFrameType.Indexed8;
		public Size Size => new(Sketch.Cell, Sketch.Cell);
		public Size FrameSize => Size;
		public float2 Offset => float2.Zero;
		public bool DisableExportPadding => false;
	}
}
