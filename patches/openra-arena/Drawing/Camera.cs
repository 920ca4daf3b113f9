using OpenRA.Graphics;
using OpenRA.Primitives;

namespace Arena.Drawing;

/// <summary>Has the engine draw the whole map, with no interface, on whichever platform was booted.</summary>
sealed class Camera
{
	readonly WorldRenderer renderer;
	readonly WPos centre;

	public Camera(WorldRenderer renderer, Player view)
	{
		this.renderer = renderer;
		var world = renderer.World;
		var cells = world.Map.Bounds;
		centre = new WPos((cells.Left + cells.Right) * 512, (cells.Top + cells.Bottom) * 512, 0);
		world.RenderPlayer = view;
		Game.Settings.Game.StatusBars = StatusBarsType.DamageShow;

		// A game fades in by the wall clock. Fading again, to the same end, leaves nothing to fade.
		foreach (var fade in world.WorldActor.TraitsImplementing<MenuPaletteEffect>())
			fade.Fade(MenuPaletteEffect.EffectType.None);

		var map = new float2(cells.Width * renderer.TileSize.Width, cells.Height * renderer.TileSize.Height);
		var screen = Game.Renderer.NativeResolution;
		var zoom = ZoomTo(Math.Min(screen.Width / map.X, screen.Height / map.Y));
		var shown = new Size(Math.Min(screen.Width, (int)MathF.Round(map.X * zoom)), Math.Min(screen.Height, (int)MathF.Round(map.Y * zoom)));
		MapOnScreen = new Rectangle(new int2(screen.Width - shown.Width, screen.Height - shown.Height) / 2, shown);
	}

	public Rectangle MapOnScreen { get; }

	/// <summary>The screen's texture, which may be larger than the screen.</summary>
	public ITexture Shoot()
	{
		renderer.World.TickRender(renderer);

		// Explosions shake the view.
		renderer.Viewport.Center(centre);
		renderer.PrepareRenderables();
		Game.Renderer.BeginWorld(renderer.Viewport.Rectangle);
		renderer.Draw();
		Game.Renderer.BeginUI();
		renderer.DrawAnnotations();
		Game.Renderer.EndFrame(new NullInputHandler());
		return Reflection.ScreenBuffer.Texture;
	}

	float ZoomTo(float zoom)
	{
		var viewport = renderer.Viewport;
		viewport.UnlockMinimumZoom(zoom / viewport.MinZoom);

		// Zooming out as far as allowed lands on that limit exactly.
		viewport.AdjustZoom(float.NegativeInfinity);
		return viewport.Zoom;
	}
}
