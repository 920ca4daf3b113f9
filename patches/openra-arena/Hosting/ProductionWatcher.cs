using Arena.Sight;

namespace Arena.Hosting;

/// <summary>Notices when a building becomes ready, or what a side can build changes.</summary>
sealed class ProductionWatcher(Player player)
{
	readonly ProductionQueue[] queues = [.. QueueView.QueuesOf(player)];
	ActorInfo[] buildable = [];
	ProductionItem[] ready = [];

	public bool HasChanged()
	{
		ActorInfo[] nowBuildable = [.. queues.SelectMany(queue => queue.BuildableItems())];
		ProductionItem[] nowReady = [.. queues.Select(queue => queue.CurrentItem()).Where(item => item != null && QueueView.IsReady(item))];
		var changed = nowReady.Except(ready).Any() || !nowBuildable.SequenceEqual(buildable);
		(buildable, ready) = (nowBuildable, nowReady);
		return changed;
	}
}
