namespace Arena.Art;

/// <summary>The placeholder palette. The rules give a meaning to the indices below 112, so our own colours follow those.</summary>
static class ColorIndex
{
	public const byte Clear = 0, Shadow = 4;

	/// <summary>Of the sixteen that the engine turns into the owner's colour.</summary>
	public const byte Team = 80, TeamMid = 85, TeamDark = 91;

	/// <summary>The engine cycles the colours of this many indices from <see cref="Ripple"/> on.</summary>
	public const int RippleCount = 7;
	public const byte Ripple = 96, DesertRipple = 32;

	const int TeamCount = 16, FirstFree = 112;

	static readonly int[] Colors = new int[256];
	static int next = FirstFree;

	public static readonly byte Outline = Add(0x101216), Dark = Add(0x2C3038), Steel = Add(0x70767F), Pale = Add(0xC4C9D0), White = Add(0xFAFAFA);
	public static readonly byte Yellow = Add(0xFFD83C), Orange = Add(0xFF8C28), Cyan = Add(0x8CF0FF), Green = Add(0x58DC64);
	public static readonly byte Ore = Add(0xD0A844), OreDark = Add(0x8C7834), Gem = Add(0xB488F4), GemDark = Add(0x6C50B0);
	public static readonly byte Leaf = Add(0x204024), LeafLight = Add(0x346034), Wood = Add(0x7C5C3C), Roof = Add(0xA89078);
	public static readonly byte Concrete = Add(0x686C64), Rock = Add(0x48443F), RockLight = Add(0x847D72), Road = Add(0x7C7054);
	public static readonly byte Water = Add(0x24486C), Sand = Add(0xA89868);
	public static readonly byte Grass = Add(0x46603C), GrassDark = Add(0x3E5636), Snow = Add(0xB8C2CC), SnowDark = Add(0xA4B0BC);
	public static readonly byte Desert = Add(0x987C54), DesertDark = Add(0x8A704A), Floor = Add(0x50545C), FloorDark = Add(0x484C54);

	/// <summary>As a .pal file, which has six bits a channel.</summary>
	public static byte[] PaletteFile() =>
		Enumerable.Range(0, 256).Select(ColorAt).SelectMany(color => new[] { color >> 16, color >> 8, color }).Select(channel => (byte)((channel & 255) >> 2)).ToArray();

	static int ColorAt(int index)
	{
		if (index is >= Team and < Team + TeamCount)
			return 0x010101 * (255 - 10 * (index - Team));

		if (index is Ripple or DesertRipple)
			return 0x3C6890;

		return index is > Ripple and < Ripple + RippleCount or > DesertRipple and < DesertRipple + RippleCount ? Colors[Water] : Colors[index];
	}

	static byte Add(int color)
	{
		Colors[next] = color;
		return (byte)next++;
	}
}
