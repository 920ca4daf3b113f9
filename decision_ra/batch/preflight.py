"""Checking and pricing players on the machine that plays, which on a cluster is a worker."""

import asyncio
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from decision_ra.batch.games import Batch
from decision_ra.errors import Refused
from decision_ra.events import Emit, Event, Notice, ignore
from decision_ra.executor.protocol import Executor
from decision_ra.players.factory import create_driver
from decision_ra.players.model.catalog import ModelInfo, TurnPrice, known_prices, price_turn
from decision_ra.players.model.preflight import look_up
from decision_ra.players.protocol import Context
from decision_ra.records.config import Limits, PlayerConfig
from decision_ra.records.folder import GameFolder
from decision_ra.system.secrets import keep_variables_secret


async def check_and_price(batch: Batch, executor: Executor, emit: Emit) -> dict[str, float | None]:
    """The prices for a Budget, by player id. Only players with turns left to play need a key."""
    record, unplayed = batch.record, [game for game in batch.possible_games() if game.progress.result is None]
    due = {key: game.players[slot] for game in unplayed for slot, key in game.player_ids.items()}
    if not (due and batch.games_in("waiting")):
        return dict.fromkeys(record.players)
    check = partial(check_players, list(due.values()), record.limits, record.key_variables)
    await executor.call(partial(check, turns=unplayed[0].turns), emit)
    return dict.fromkeys(record.players) | reserves(
        await executor.call(partial(price_turns, due, len(unplayed[0].turns)), ignore)
    )


def reserves(prices: Mapping[str, TurnPrice]) -> dict[str, float | None]:
    return {key: price.reserved_usd for key, price in prices.items()}


async def price_turns(players: Mapping[str, PlayerConfig], turns: int, emit: Emit) -> dict[str, TurnPrice]:
    """The estimated cost of one turn for each player, in a game of so many turns."""

    async def price(player: PlayerConfig) -> TurnPrice:
        if player.traits.pays_for_itself:
            return TurnPrice(0, None, "since a program's cost shows only once it plays")
        if not player.traits.is_model:
            return TurnPrice(0, 0, "free")
        try:
            info = await look_up(player)
        except Refused as refusal:
            emit(Notice(f"The price of {player.name} was not looked up: {refusal}"))
            info = ModelInfo()
        if known_prices(player, info.prices) is None:
            emit(Notice(f"No price is known for {player.name}, so a high one is assumed."))
        return price_turn(player, info, turns)

    return dict(zip(players, await asyncio.gather(*map(price, players.values())), strict=True))


async def check_players(
    players: Sequence[PlayerConfig],
    limits: Limits,
    key_variables: Sequence[str],
    emit: Emit,
    turns: range | None = None,
) -> None:
    """Raises Refused for a player who cannot play, such as one without a key."""
    keep_variables_secret(key_variables)
    events: list[Event] = []

    async def check(player: PlayerConfig, folder: Path) -> None:
        driver = create_driver(player, Context("a", limits, GameFolder(folder), events.append, turns=turns))
        try:
            await driver.check()
        finally:
            await driver.close("The player was only checked.")

    with tempfile.TemporaryDirectory() as scratch:
        others = [player for player in players if not (player.traits.in_engine or player.traits.in_process)]
        await asyncio.gather(*(check(player, Path(scratch)) for player in others))
        for player in players:
            if player.traits.in_process:  # One at a time, because loading it may call os.chdir.
                await check(player, Path(scratch))
    for event in dict.fromkeys(events):  # Players who share a provider give the same notices.
        emit(event)
