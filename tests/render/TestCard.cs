using OpenRA.Graphics;
using OpenRA.Primitives;

namespace Arena.Tests;

sealed class TestCardInfo : TraitInfo<TestCard>;

/// <summary>Draws what real art or a mod's may ask for and the placeholder art does not, changing with every tick.</summary>
sealed class TestCard : IRenderAboveWorld, ILoadsPalettes, IPaletteModifier
{
	const int Side = 64, Pitch = 100;

	Sprite[] sprites;
	int tick;

	public void LoadPalettes(WorldRenderer wr)
	{
		var colors = Enumerable.Range(0, 256).Select(i => Color.FromArgb(i == 0 ? 0 : i < 60 ? 140 : 255, i, i * 7 % 256, 255 - i));
		var palette = new ImmutablePalette(colors.Select(color => (uint)OpenRA.Graphics.Util.PremultiplyAlpha(color).ToArgb()));
		wr.AddPalette("card", palette, allowModifiers: true);
		wr.AddPalette("shifted", palette);
		wr.SetPaletteColorShift("shifted", 0.4f, -0.2f, 0.8f, 0.2f, 0.7f);
	}

	public void AdjustPalette(IReadOnlyDictionary<string, MutablePalette> palettes) =>
		palettes["card"].SetColor(128, Color.FromArgb(tick * 90 % 256, 255, 0));

	public void RenderAboveWorld(Actor self, WorldRenderer wr)
	{
		sprites ??= [Indexed(), FullColor()];
		tick = self.World.WorldTick;
		var corner = new float3(wr.Viewport.CenterLocation - new int2(5 * Pitch, 3 * Pitch), 0);
		for (var row = 0; row < sprites.Length; row++)
		{
			DrawBlends(sprites[row], wr.Palette("card"), corner + new float3(0, 2 * row * Pitch, 0));
			DrawPoses(sprites[row], wr, corner + new float3(0, (2 * row + 1) * Pitch, 0));
		}

		DrawLines(corner + new float3(0, 4 * Pitch, 0));
	}

	static void DrawBlends(Sprite sprite, PaletteReference palette, float3 left)
	{
		foreach (var mode in Enum.GetValues<BlendMode>())
		{
			var blended = new Sprite(sprite.Sheet, sprite.Bounds, 0, float3.Zero, sprite.Channel, mode);
			Game.Renderer.WorldSpriteRenderer.DrawSprite(blended, palette, left + new float3((int)mode * Pitch, 0, 0));
		}
	}

	void DrawPoses(Sprite sprite, WorldRenderer wr, float3 place)
	{
		void Draw(Sprite what, string palette = "card", float scale = 1, float red = 1, float alpha = 1, float turn = 0)
		{
			var tint = Math.Abs(alpha) * new float3(red, 1, 1);
			Game.Renderer.WorldSpriteRenderer.DrawSprite(what, wr.Palette(palette), place, scale, tint, alpha, turn);
			place += new float3(Pitch, 0, 0);
		}

		var box = sprite.Bounds;
		Draw(sprite, palette: "shifted");
		Draw(sprite, scale: 0.7f);
		Draw(sprite, scale: 1.3f);
		Draw(sprite, red: 0.3f, alpha: 0.6f);
		Draw(sprite, red: 0.2f, alpha: -0.5f);
		Draw(sprite, turn: 0.3f * tick);
		Draw(new Sprite(sprite.Sheet, Rectangle.FromLTRB(box.Right, box.Top, box.Left, box.Bottom), sprite.Channel));
		Draw(new Sprite(sprite.Sheet, Rectangle.FromLTRB(box.Left, box.Bottom, box.Right, box.Top), sprite.Channel));
		place += new float3(3 * tick, tick, 0);
		Draw(sprite);
	}

	void DrawLines(float3 left)
	{
		var pen = Game.Renderer.WorldRgbaColorRenderer;
		pen.DrawLine(left, left + new float3(200, 9 * tick, 0), 5, Color.White);
		pen.DrawLine(left + new float3(220, 0, 0), left + new float3(400, 80, 0), 9, Color.Yellow, Color.FromArgb(0, Color.Red));
		pen.DrawLine(left + new float3(420, 40, 0), left + new float3(600, 40, 0), 12, Color.Blue, Color.Lime);
		pen.DrawRect(left + new float3(620, 0, 0), left + new float3(700, 80, 0), 3, Color.FromArgb(128, Color.White));
		pen.FillRect(left + new float3(720, 0, 0), left + new float3(800, 80, 0), Color.FromArgb(128, Color.Orange), BlendMode.Additive);
		pen.FillEllipse(left + new float3(820, 0, 0), left + new float3(900, 80, 0), Color.Cyan);
	}

	static Sprite Indexed()
	{
		// Sheets hold indices in all four channels, and a sprite that fills one moves the next sprite on.
		var sheet = new SheetBuilder(SheetType.Indexed, 128);
		for (var channel = 0; channel < 3; channel++)
			sheet.Add(new byte[100 * 100], SpriteFrameType.Indexed8, new Size(100, 100));

		var indices = Exts.MakeArray(Side * Side, i => (byte)(i % Side / 16 * 64 + i / Side / 16 * 12));
		return sheet.Add(indices, SpriteFrameType.Indexed8, new Size(Side, Side));
	}

	static Sprite FullColor()
	{
		var pixels = Enumerable.Range(0, Side * Side).SelectMany(i => new[] { 90, i % Side * 4, i / Side * 4, Math.Min(255, i % Side * 12) });
		return new SheetBuilder(SheetType.BGRA, 128).Add([.. pixels.Select(value => (byte)value)], SpriteFrameType.Bgra32, new Size(Side, Side));
	}
}
