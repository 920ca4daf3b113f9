"""What a player's turn will cost, for planning many games."""

from contextlib import aclosing

from decision_ra.players.model.costs import known_prices, turn_cost
from decision_ra.players.model.endpoint import endpoint_for
from decision_ra.players.model.preflight import Preflight
from decision_ra.records.config import PlayerConfig


async def estimate_turn_cost(config: PlayerConfig) -> float | None:
    """In USD, or None when the price is unknown. Refuses a missing or bad key and an unknown model."""
    if config.kind not in ("openrouter", "local"):
        return 0.0 if config.kind in ("cpu", "script") else None
    from decision_ra.players.model.connection import Connection

    endpoint = endpoint_for(config)
    async with aclosing(Connection(endpoint)) as connection:
        info = await Preflight(config, endpoint, connection, warn=lambda _: None).run()
    prices = known_prices(config, info.prices)
    return turn_cost(config, prices) if prices else None
