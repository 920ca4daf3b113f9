namespace Arena.Modes;

sealed class CatalogueMode : IMode
{
	public void Run(Launch launch, Channel channel)
	{
		Boot.StartHeadless(launch, ruleOverlay: true);
		channel.Send(Catalogue.Survey());
	}
}
