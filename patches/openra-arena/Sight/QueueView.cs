using Arena.Export;

namespace Arena.Sight;

sealed record QueueItem(string Item, int Progress, int RemainingTicks, bool Ready);

sealed record QueueView(string Name, IEnumerable<QueueItem> Items, IEnumerable<string> Buildable)
{
	public static IEnumerable<ProductionQueue> QueuesOf(Player player) => player.PlayerActor.TraitsImplementing<ProductionQueue>();

	public static IEnumerable<QueueView> AllOf(Player player) =>
		from queue in QueuesOf(player)
		where queue.Enabled
		select new QueueView(queue.Info.Type.ToLowerInvariant(), queue.AllQueued().Select(Describe), queue.BuildableItems().Select(type => type.Name));

	public static bool IsReady(ProductionItem item) => item.Done && TypeOf(item).IsStructure();

	static ActorInfo TypeOf(ProductionItem item) => item.Queue.Actor.World.Map.Rules.Actors[item.Item];

	static QueueItem Describe(ProductionItem item)
	{
		if (item.Started)
			return new QueueItem(item.Item, 100 * (item.TotalTime - item.RemainingTime) / item.TotalTime, item.RemainingTimeActual, IsReady(item));

		var type = TypeOf(item);
		var lowPower = item.Queue.Actor.Trait<PowerManager>().PowerState != PowerState.Normal;
		var ticks = item.Queue.GetBuildTime(type, type.TraitInfo<BuildableInfo>());
		return new QueueItem(item.Item, 0, lowPower ? ticks * item.Queue.Info.LowPowerModifier / 100 : ticks, false);
	}
}
