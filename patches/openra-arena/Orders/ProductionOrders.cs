using Arena.Sight;

namespace Arena.Orders;

/// <summary>Each answer counts in the orders that still wait, since the engine has not seen them yet.</summary>
sealed class ProductionOrders(Player player, BuildingSites sites, List<Order> waiting)
{
	public Outcome Produce(Command command)
	{
		var (type, queue) = Find(command.Item);
		if (queue == null || !queue.BuildableItems().Contains(type))
			return Cause.MissingPrerequisite.Because("it cannot be built now");

		if (command.Count < 1)
			return Cause.BadField.Because("the count must be at least 1");

		var room = queue.Info.ItemLimit - InQueue(queue, type.Name);
		if (type.TraitInfo<BuildableInfo>().BuildLimit is > 0 and var limit)
		{
			var owned = player.World.ActorsHavingTrait<Buildable>().Count(actor => actor.Owner == player && actor.Info == type);
			room = limit - owned - InQueue(queue, type.Name);
		}

		return room > 0 ? Order.StartProduction(queue.Actor, type.Name, Math.Min(command.Count, room)) : Cause.Limit.Because("you have as many of these as are allowed");
	}

	public Outcome Cancel(Command command)
	{
		var (type, queue) = Find(command.Item);
		var queued = queue == null ? 0 : InQueue(queue, type.Name) - Waiting("PlaceBuilding", type.Name).Count();
		if (queued <= 0)
			return Cause.NothingToDo.Because("none is in production");

		return command.Count < 1 ? Cause.BadField.Because("the count must be at least 1") : Order.CancelProduction(queue.Actor, type.Name, Math.Min(command.Count, queued));
	}

	public Outcome Place(Command command)
	{
		var (type, queue) = Find(command.Item);
		var item = queue?.CurrentItem();
		if (item == null || item.Item != type.Name || !QueueView.IsReady(item) || InQueue(queue, type.Name) == 0 || Waiting("PlaceBuilding", type.Name).Any())
			return Cause.NotReady.Because("none is ready to be placed");

		if (!sites.Allows(type, command.Cell.Value))
			return Cause.Blocked.Because("it cannot be placed there");

		sites.ExpectPlacement(item);
		return new Order("PlaceBuilding", player.PlayerActor, Target.FromCell(player.World, command.Cell.Value), false)
		{
			TargetString = type.Name,
			ExtraData = queue.Actor.ActorID,
		};
	}

	(ActorInfo Type, ProductionQueue Queue) Find(string item)
	{
		var type = player.World.Map.Rules.Actors.GetValueOrDefault(item ?? "");
		var queues = type?.TraitInfoOrDefault<BuildableInfo>()?.Queue ?? [];
		return (type, QueueView.QueuesOf(player).FirstOrDefault(queue => queues.Contains(queue.Info.Type)));
	}

	int InQueue(ProductionQueue queue, string item) =>
		queue.AllQueued().Count(queued => queued.Item == item)
		+ Waiting("StartProduction", item).Sum(order => (int)order.ExtraData)
		- Waiting("CancelProduction", item).Sum(order => (int)order.ExtraData);

	IEnumerable<Order> Waiting(string name, string item) => waiting.Where(order => order.OrderString == name && order.TargetString == item);
}
