using OpenRA.Primitives;

namespace Arena.Engine.Headless;

/// <summary>A platform with no window, sound or text.</summary>
sealed class NullPlatform : IPlatform, IFont
{
	public IPlatformWindow CreateWindow(
		Size size, WindowMode windowMode, float scaleModifier, int batchSize, int videoDisplay, GLProfile profile, bool enableLegacyGL)
		=> new NullWindow(size, new NullGraphics());

	public ISoundEngine CreateSound(string device) => new NullSound();

	public IFont CreateFont(byte[] data) => this;

	public FontGlyph CreateGlyph(char c, int size, float deviceScale) => default;

	public void Dispose() { }
}
