namespace Arena;

/// <summary>One job of the bridge. The mode "game" is the class GameMode, and so on.</summary>
interface IMode
{
	void Run(LaunchOptions launch, Channel channel);
}

/// <summary>The install to run on.</summary>
sealed record LaunchOptions(string Root, bool PlaceholderArt);
