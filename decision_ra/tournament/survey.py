"""What must be asked of the machine that plays, which on a cluster is a worker."""

import asyncio
import tempfile
from collections.abc import Sequence
from pathlib import Path

from decision_ra.commander import INTERFACE_VERSION
from decision_ra.engines import load_backend
from decision_ra.errors import Refused
from decision_ra.game.base import Frozen
from decision_ra.game.setup import EngineName
from decision_ra.match.plan import choose_engine, find_factions, find_map
from decision_ra.players.factory import create_driver
from decision_ra.players.model.catalog import ASSUMED_PRICES, known_prices, turn_cost
from decision_ra.players.model.preflight import estimate_turn_cost
from decision_ra.players.protocol import Context
from decision_ra.records.config import InterfaceVersioned, Limits, PlayerConfig


class Install(InterfaceVersioned):
    """What makes games comparable, and so must not change within a tournament."""

    engine: EngineName
    rules_hash: str

    @classmethod
    def here(cls, engine: EngineName) -> "Install":
        rules_hash = load_backend(engine).info().rules_hash
        return cls(engine=engine, rules_hash=rules_hash, interface_version=INTERFACE_VERSION)

    def require(self, found: "Install") -> None:
        for field, what in (("rules_hash", "engine rules"), ("interface_version", "interface version")):
            if getattr(self, field) != getattr(found, field):
                raise Refused(
                    f"The tournament began with {what} {getattr(self, field)}, and this install has "
                    f"{getattr(found, field)}. Use the install that began it, or choose another --out."
                )


class Ground(Frozen):
    install: Install
    maps: tuple[str, ...]
    factions: str


def survey(engine: str | None, maps: Sequence[str], factions: str | None) -> Ground:
    """The engine, the maps and the factions under their proper names. No maps means all of them."""
    name = choose_engine(engine)
    backend = load_backend(name)
    pool = [find_map(backend, each).name for each in maps]
    pool = pool or [backend.default_map, *sorted(info.name for info in backend.maps())]
    return Ground(
        install=Install.here(name),
        maps=tuple(dict.fromkeys(pool)),
        factions=",".join(find_factions(backend, factions).values()),
    )


def is_model(player: PlayerConfig) -> bool:
    return player.kind in ("openrouter", "local")


def price_turns(players: dict[str, PlayerConfig]) -> tuple[dict[str, float | None], list[str]]:
    """The estimated cost of one turn for each player, and notices of what had to be assumed.

    A local server has None: it should be free, but only its first answer shows whether it bills.
    """
    notices = []

    async def price(player: PlayerConfig) -> float | None:
        if not is_model(player):
            return 0
        try:
            cost = await estimate_turn_cost(player)
        except Refused as refusal:
            notices.append(f"The price of {player.name} was not looked up: {refusal}")
            known = known_prices(player, None)
            cost = turn_cost(player, known) if known else None
        if cost is None:
            notices.append(f"No price is known for {player.name}, so a high one is assumed.")
            return turn_cost(player, ASSUMED_PRICES)
        return None if player.kind == "local" and not cost else cost

    async def price_all() -> list[float | None]:
        return await asyncio.gather(*map(price, players.values()))

    return dict(zip(players, asyncio.run(price_all()), strict=True)), notices


def check_players(players: Sequence[PlayerConfig], limits: Limits) -> list[str]:
    """Raises Refused for a player who cannot play, such as one without a key. Returns any notices."""
    notices: list[str] = []

    async def check(player: PlayerConfig, folder: Path) -> None:
        driver = create_driver(player, Context("a", limits, folder, lambda event: notices.append(str(event))))
        try:
            await driver.check()
        finally:
            await driver.close("The player was only checked.")

    async def check_all(folder: Path) -> None:
        await asyncio.gather(*(check(player, folder) for player in players if player.kind != "cpu"))

    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(check_all(Path(scratch)))
    return list(dict.fromkeys(notices))
