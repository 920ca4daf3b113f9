using System.Numerics;
using OpenRA.Graphics;
using OpenRA.Primitives;

namespace Arena.Art;

/// <summary>Explosions, fire and smoke: soft discs in full colour.</summary>
static class Glows
{
	static readonly Color Flash = Color.FromArgb(255, 248, 200), Fire = Color.FromArgb(255, 120, 24);
	static readonly Color Smoke = Color.FromArgb(36, 34, 34), Steam = Color.FromArgb(205, 210, 215);

	public sealed record Glow(float Radius, Color Core, Color Rim, float Opacity, int Rise = 0)
	{
		public Sprite AddTo(SheetBuilder sheet)
		{
			var side = 2 * (int)MathF.Ceiling(Radius);
			var data = new byte[4 * side * side];
			for (var i = 0; i < side * side; i++)
			{
				var distance = Math.Min(1, (new Vector2(i % side, i / side) - new Vector2((side - 1) / 2f)).Length() / Radius);
				var color = Exts.ColorLerp(distance, Core, Rim);
				var alpha = (int)(255 * Opacity * Math.Min(1, 3 * (1 - distance)));
				BitConverter.TryWriteBytes(data.AsSpan(4 * i), Color.FromArgb(alpha, color).ToArgb());
			}

			return sheet.Add(data, SpriteFrameType.Bgra32, new Size(side, side), 0, new float3(0, -Rise, 0));
		}
	}

	/// <summary>Null when the pose is none of these.</summary>
	public static Glow For(Pose pose)
	{
		if (pose.Does("muzzle"))
			return new Glow(7 - 4 * pose.Progress, Flash, Fire, 1);

		return pose.Image switch
		{
			"explosion" when pose.Sequence != "corpse" => Explosion(pose),
			"fire" or "burn-l" or "burn-m" or "burn-s" or "fb1" or "fb2" or "fb3" or "fb4" => new Glow(5 + pose.Frame / 4 % 2, Flash, Fire, 0.9f),
			"smoke_m" => new Glow(7, Smoke, Smoke, 0.5f, Rise: 6),
			"smokey" or "bubbles" => new Glow(2 + 2 * pose.Progress, Steam, Steam, 0.7f - 0.5f * pose.Progress),
			_ => null,
		};
	}

	static Glow Explosion(Pose pose)
	{
		var size = pose.Sequence switch
		{
			"nuke" => 76,
			"building" or "building_napalm" => 32,
			_ when pose.Does("piff") => 5,
			_ when pose.Does("small") || pose.Does("flak") => 11,
			_ when pose.Does("med") => 15,
			_ => 21,
		};

		var age = pose.Progress;
		var (radius, opacity) = (size * (0.5f + 0.5f * MathF.Sqrt(age)), 1 - 0.75f * age * age);
		return pose.Does("splash") || pose.Does("water")
			? new Glow(radius, Color.White, Steam, opacity * 0.8f)
			: new Glow(radius, Exts.ColorLerp(age, Flash, Fire), Exts.ColorLerp(age * age, Fire, Smoke), opacity);
	}
}
