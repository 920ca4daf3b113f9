namespace Arena;

/// <summary>One job of the bridge. The mode "game" is the class GameMode, and so on.</summary>
interface IMode
{
	void Run(Launch launch, Channel channel);
}

/// <summary>The install to run on.</summary>
sealed record Launch(string Root, bool PlaceholderArt);
