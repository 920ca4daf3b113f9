using OpenRA.Graphics;
using OpenRA.Mods.Cnc.Graphics;
using OpenRA.Primitives;

namespace Arena.Art;

/// <summary>Replaces every animation with our own shapes. Lengths and timings stay as loaded, since the game depends on them.</summary>
public sealed class PlaceholderSequenceLoader(ModData modData) : ClassicTilesetSpecificSpriteSequenceLoader(modData)
{
	readonly PlaceholderSprites placeholders = new(modData);

	public override ISpriteSequence CreateSequence(
		ModData modData, string tileset, SpriteCache cache, string image, string sequence, MiniYaml data, MiniYaml defaults) =>
		new PlaceholderSequence(placeholders, cache, this, image, sequence, data, defaults);

	sealed class PlaceholderSequence(PlaceholderSprites placeholders, SpriteCache cache, ISpriteSequenceLoader loader, string image, string sequence, MiniYaml data, MiniYaml defaults)
		: ClassicTilesetSpecificSpriteSequence(cache, loader, image, sequence, data, defaults)
	{
		readonly Dictionary<(int Frame, int Facing), Sprite> drawn = [];

		public override void ResolveSprites(SpriteCache cache)
		{
			base.ResolveSprites(cache);
			bounds = new Rectangle(-Sketch.Cell, -Sketch.Cell, 2 * Sketch.Cell, 2 * Sketch.Cell);
		}

		public override Sprite GetSprite(int frame, WAngle facing)
		{
			var direction = OpenRA.Mods.Common.Util.IndexFacing(facing, facings);
			if (!drawn.TryGetValue((frame, direction), out var sprite))
				drawn[(frame, direction)] = sprite = placeholders.Draw(new Pose(base.image, Name, frame, length.Value, (float)direction / facings));

			return sprite;
		}

		protected override float GetScale() => 1;
	}
}
