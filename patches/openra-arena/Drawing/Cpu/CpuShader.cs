using System.Numerics;

namespace Arena.Drawing.Cpu;

/// <summary>The settings that the engine gives its sprite shader.</summary>
sealed class CpuShader(CpuContext context) : IShader
{
	const string SheetPrefix = "Texture";

	public CpuTexture[] Sheets { get; } = new CpuTexture[8];
	public CpuTexture Palette { get; private set; }
	public CpuTexture ColorShifts { get; private set; }
	public Vector2 Scroll { get; private set; }

	/// <summary>The share of the frame buffer that one of the engine's pixels covers.</summary>
	public Vector2 PixelShare { get; private set; }

	/// <summary>Above zero while the world is being scaled to the screen.</summary>
	public float PixelsPerTexel { get; private set; }

	public void SetTexture(string param, ITexture texture)
	{
		if (param == "Palette")
			Palette = (CpuTexture)texture;
		else if (param == "ColorShifts")
			ColorShifts = (CpuTexture)texture;
		else if (param.StartsWith(SheetPrefix, StringComparison.Ordinal))
			Sheets[param[SheetPrefix.Length] - '0'] = (CpuTexture)texture;
	}

	public void SetVec(string name, float x)
	{
		if (name == "AntialiasPixelsPerTexel")
			PixelsPerTexel = x;
	}

	public void SetVec(string name, float x, float y, float z)
	{
		if (name == "Scroll")
			Scroll = new Vector2(x, y);
		else if (name == "r1")
			PixelShare = new Vector2(x, y) / 2;
	}

	public void PrepareRender() => context.Shader = this;

	public void SetBool(string name, bool value) { }
	public void SetVec(string name, float x, float y) { }
	public void SetVec(string name, float[] vec, int length) { }
	public void SetMatrix(string param, float[] mtx) { }
}
