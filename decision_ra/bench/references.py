"""Positions as this install plays them, with what script:idle and script:macro make of each."""

from contextlib import suppress

from decision_ra.bench.play import play_out, play_turns, prepare, replayed, script
from decision_ra.bench.suite import Position
from decision_ra.engines import load_backend
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, opponent
from decision_ra.game.setup import EngineName
from decision_ra.match.game import Game
from decision_ra.match.options import MatchOptions
from decision_ra.match.plan import plan_game
from decision_ra.records import Record
from decision_ra.records.config import PlayerConfig, RuntimeConfig
from decision_ra.records.folder import R, read_record, write_record
from decision_ra.records.log import Decision
from decision_ra.system.home import home
from decision_ra.system.text import digest

_SETUP = PlayerConfig(kind="script", spec="script:macro", name="Setup", script="macro")


class Reference(Record):
    config: RuntimeConfig
    rows: list[Decision]
    """The log up to the position."""
    idle: float
    """The chance to win that script:idle reaches, which scores 0."""
    macro: float
    """The chance that script:macro reaches, which scores 100."""


def make_reference(position: Position, engine: EngineName) -> Reference:
    options = MatchOptions(seed=position.seed, map=position.map)
    backend = load_backend(engine)
    config = plan_game(options, dict.fromkeys(SLOTS, _SETUP), f"bench-{position.name}", backend)

    def chance_of(name: str, game: Game) -> float:
        sides = {position.slot: script(name), opponent(position.slot): script(position.opponent)}
        play_turns(game, sides, position.last_turn)
        return play_out(game, position)

    with Game.from_config(config, backend) as game:
        config, rows = game.config_with_prompts(), prepare(game, position)
        idle = chance_of("idle", game)
    with replayed(config, rows) as game:
        return Reference(config=config, rows=rows, idle=idle, macro=chance_of("macro", game))


class Chance(Record):
    """What a player's game of a position came to."""

    chance: float


class Cache:
    """It is only a saving, so a file that cannot be read or written is made again."""

    def __init__(self, method: str) -> None:
        """`method` is the same for two runs only if they would work everything out alike."""
        self._folder = home() / "bench" / method

    def get(self, key: str, model: type[R]) -> R | None:
        with suppress(Refused, OSError):
            return read_record(self._folder / f"{digest(key)}.json", model)
        return None

    def put(self, key: str, record: Record) -> None:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            write_record(self._folder / f"{digest(key)}.json", record, durable=False)
