using Arena.Sight;

namespace Arena.Orders;

static class SupportPowerOrders
{
	// Lets aircraft pick their own line of approach.
	const uint AnyDirection = uint.MaxValue;

	public static Outcome Use(Player player, Command command, List<Order> waiting)
	{
		var power = SupportPowers.Of(player).FirstOrDefault(power => SupportPowers.IdOf(power) == command.Item);
		if (power == null)
			return Cause.MissingPrerequisite.Because("you have no such support power");

		if (!power.Ready || waiting.Any(order => order.OrderString == power.Key))
			return power.Active ? Cause.NotReady.Because("it is still charging") : Cause.NotReady.Because("its building has no power");

		if (power.Key.EndsWith("Chronoshift") && !(command.Source is { } source && player.World.Map.Contains(source)))
			return Cause.BadField.Because("it needs a cell on the map to take units from");

		return new Order(power.Key, player.PlayerActor, Target.FromCell(player.World, command.Cell.Value), false)
		{
			ExtraData = AnyDirection,
			ExtraLocation = command.Source ?? CPos.Zero,
		};
	}
}
