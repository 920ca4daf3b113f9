namespace Arena.Orders;

/// <summary>Either an engine order, or why there is none. With neither, things already are as wanted.</summary>
readonly record struct Outcome(Order Order, Refusal Refusal)
{
	public static readonly Outcome AlreadySo = default;

	public static implicit operator Outcome(Order order) => new(order, null);

	public static implicit operator Outcome(Refusal refusal) => new(null, refusal);
}
