using OpenRA.Mods.Common.Terrain;

namespace Arena.Art;

/// <summary>One of a tileset's templates: a few cells of cliff, shore or road.</summary>
sealed record TerrainPiece(DefaultTerrain Terrain, DefaultTerrainTemplateInfo Template)
{
	const int Cell = Sketch.Cell;

	public byte[] Draw(int tile)
	{
		var pixels = new byte[Cell * Cell];
		if (TypeOf(tile) is { } type)
			for (var i = 0; i < pixels.Length; i++)
				pixels[i] = InkAt(RoundedType(tile, i % Cell, i / Cell) ?? type, tile, i % Cell, i / Cell);

		return pixels;
	}

	string TypeOf(int tile) => Template.Contains(tile) && Template[tile] != null ? Terrain[Template[tile].TerrainType].Type : null;

	/// <summary>A cell's corner goes to the two neighbours there when they agree, which rounds shores and roads.</summary>
	string RoundedType(int tile, int x, int y)
	{
		if (Template.PickAny || Math.Min(x, Cell - 1 - x) + Math.Min(y, Cell - 1 - y) >= Cell / 2)
			return null;

		int width = Template.Size.X, across = x < Cell / 2 ? -1 : 1, down = y < Cell / 2 ? -width : width;
		var column = tile % width + across;
		var beside = column >= 0 && column < width ? TypeOf(tile + across) : null;
		return beside == TypeOf(tile + down) && beside == TypeOf(tile + down + across) ? beside : null;
	}

	byte InkAt(string type, int tile, int x, int y)
	{
		var (ground, darkGround) = Terrain.Id switch
		{
			"SNOW" => (ColorIndex.Snow, ColorIndex.SnowDark),
			"DESERT" => (ColorIndex.Desert, ColorIndex.DesertDark),
			"INTERIOR" => (ColorIndex.Floor, ColorIndex.FloorDark),
			_ => (ColorIndex.Grass, ColorIndex.GrassDark),
		};

		var grain = Noise.At(x / 4, y / 4, tile + Template.Id);
		return type switch
		{
			"Water" or "River" => WaterInk(grain, y),
			"Beach" => ColorIndex.Sand,
			"Road" => ColorIndex.Road,
			"Bridge" => y % 6 == 0 ? ColorIndex.Rock : ColorIndex.Wood,
			"Rock" or "Wall" => Noise.At((x + y / 2) / 8, y / 6, tile + Template.Id) < 0.35f ? ColorIndex.RockLight : ColorIndex.Rock,
			"Tree" => grain < 0.3f ? ColorIndex.LeafLight : ColorIndex.Leaf,
			"Rough" => grain < 0.15f ? ColorIndex.RockLight : darkGround,
			_ => grain < 0.1f ? darkGround : ground,
		};
	}

	byte WaterInk(float grain, int y)
	{
		const float RippleShare = 0.06f;

		// Ripples all over the open sea would take most of the video's bits.
		if (Template.Categories is not (["River"] or ["Beach"]))
			return ColorIndex.Water;

		var first = Terrain.Id == "DESERT" ? ColorIndex.DesertRipple : ColorIndex.Ripple;
		return grain < RippleShare && y % 4 < 2 ? (byte)(first + grain / RippleShare * ColorIndex.RippleCount) : ColorIndex.Water;
	}
}
