using OpenRA.Primitives;

namespace Arena.Drawing;

/// <summary>Starts the engine's own OpenGL renderer as a film does, to show that it works on this machine.</summary>
sealed class RendererMode : IMode
{
	public void Run(LaunchOptions launch, Channel channel)
	{
		Boot.Start(launch, new FilmMode.FilmPlatform(useOpenGL: true), new Size(640, 480));
		channel.Send(new { Version = Game.Renderer.GLVersion });
	}
}
