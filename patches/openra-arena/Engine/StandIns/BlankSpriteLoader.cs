using OpenRA.Graphics;
using OpenRA.Primitives;

namespace Arena.Engine.StandIns;

/// <summary>Gives every sprite file its number of frames, all empty. Placeholder art is drawn only for a film.</summary>
sealed class BlankSpriteLoader : ISpriteLoader
{
	public bool TryParseSprite(Stream stream, string filename, out ISpriteFrame[] frames, out TypeDictionary metadata)
	{
		frames = [.. Enumerable.Repeat(new BlankFrame(), FrameCounts.Of(filename))];
		metadata = null;
		return true;
	}

	sealed class BlankFrame : ISpriteFrame
	{
		public SpriteFrameType Type => SpriteFrameType.Indexed8;
		public Size Size => new(1, 1);
		public Size FrameSize => Size;
		public float2 Offset => float2.Zero;
		public byte[] Data { get; } = [0];
		public bool DisableExportPadding => false;
	}
}
