using OpenRA.Primitives;

namespace Arena.Engine.Headless;

/// <summary>A window that is never shown and takes no input.</summary>
sealed class NullWindow(Size size, IGraphicsContext context) : IPlatformWindow
{
	public IGraphicsContext Context => context;
	public Size NativeWindowSize => size;
	public Size EffectiveWindowSize => size;
	public Size SurfaceSize => size;
	public float NativeWindowScale => 1;
	public float EffectiveWindowScale => 1;
	public int DisplayCount => 1;
	public int CurrentDisplay => 0;
	public bool HasInputFocus => false;
	public bool IsSuspended => false;
	public GLProfile GLProfile => GLProfile.Modern;
	public GLProfile[] SupportedGLProfiles => [GLProfile];

	public event Action<float, float, float, float> OnWindowScaleChanged { add { } remove { } }

	public string GetClipboardText() => "";
	public bool SetClipboardText(string text) => false;
	public IHardwareCursor CreateHardwareCursor(string name, Size size, byte[] data, int2 hotspot, bool pixelDouble) => null;
	public void PumpInput(IInputHandler inputHandler) { }
	public void GrabWindowMouseFocus() { }
	public void ReleaseWindowMouseFocus() { }
	public void SetHardwareCursor(IHardwareCursor cursor) { }
	public void SetWindowTitle(string title) { }
	public void SetRelativeMouseMode(bool mode) { }
	public void SetScaleModifier(float scale) { }
	public void Dispose() { }
}
