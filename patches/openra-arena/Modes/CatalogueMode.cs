namespace Arena.Modes;

sealed class CatalogueMode : IMode
{
	public void Run(LaunchOptions launch, Channel channel)
	{
		Boot.StartHeadless(launch, ruleOverlay: true);
		channel.Send(Catalogue.Survey());
	}
}
