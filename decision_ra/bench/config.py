"""bench_config.json, which holds a bench's settings from one run to the next, and the games that follow."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from decision_ra.batch.games import DEFAULT_MAX_CALLS, MAX_JOBS, Batch, BatchGame
from decision_ra.bench import suite
from decision_ra.engines import load_backend
from decision_ra.errors import Refused
from decision_ra.events import Emit, Notice
from decision_ra.executor.protocol import InstallVersion
from decision_ra.game.base import Frozen, opponent
from decision_ra.game.setup import EngineName
from decision_ra.game.win_probability import WEIGHTS
from decision_ra.match.plan import LITE_NOTICE, choose_engine
from decision_ra.players.roster import load_roster
from decision_ra.players.specs import parse_spec
from decision_ra.records import Record
from decision_ra.records.config import Limits, PlayerConfig, key_variables_of
from decision_ra.records.folder import BENCH_NAME, GameFolder, read_record, require_only
from decision_ra.results.history import read_progress
from decision_ra.results.names import extended_labels, require_labels
from decision_ra.system.text import digest
from decision_ra.tournament.config import GAMES_FOLDER, TournamentOptions, parse_players, with_distinct_names
from decision_ra.version import VERSION

MAX_ROUNDS = 25


class BenchSetup(Frozen):
    """Scores are comparable when all of this is equal."""

    suite_version: int
    install: InstallVersion
    engine_version: str
    art: str

    def method(self) -> str:
        """It also changes with the release and its win probability, which only call for scoring again."""
        return digest(f"{self.model_dump_json()} {VERSION} {WEIGHTS}")


async def resolve_setup(engine: EngineName | None, emit: Emit) -> BenchSetup:
    name = choose_engine(engine)
    if engine is None and name == "lite":
        emit(Notice(LITE_NOTICE))
    info = load_backend(name).info()
    return BenchSetup(
        suite_version=suite.SUITE_VERSION,
        install=InstallVersion.here(name),
        engine_version=info.version,
        art=info.art,
    )


class BenchConfig(Record):
    setup: BenchSetup
    rounds: int = Field(ge=1, le=MAX_ROUNDS)
    players: dict[str, PlayerConfig]
    """By id, everyone who was ever entered."""
    labels: dict[str, str]
    """Each player's name in game ids."""
    entered: tuple[str, ...]
    """The ids of those who play in this run. The others are only shown."""
    limits: Limits
    """The cost and time limits are for the whole bench."""
    max_calls: int = Field(ge=1)
    video: bool
    key_variables: tuple[str, ...]
    jobs: int | None = Field(ge=1, le=MAX_JOBS)
    cluster: str | None

    @model_validator(mode="after")
    def _check(self) -> Self:
        require_labels(self.players, self.labels)
        if not self.players.keys() >= set(self.entered):
            raise ValueError("one of those entered is not among its players")
        return self

    def positions(self) -> list[suite.Position]:
        return suite.positions(self.setup.install.engine, self.rounds)

    def game_of(self, key: str, position: suite.Position, out: Path) -> BatchGame:
        enemy = parse_spec(f"script:{position.opponent}", {})
        game_id = f"{self.labels[key]}_{position.name}"
        return BatchGame(
            game_id=game_id,
            folder=GameFolder(out / GAMES_FOLDER / game_id),
            players={position.slot: self.players[key], opponent(position.slot): enemy},
            player_ids={position.slot: key},
            turns=range(position.turn, position.last_turn + 1),
        )

    def batch(self, out: Path) -> Batch[BatchGame]:
        """One player after another, so that a budget that runs out leaves whole scores."""
        games = [self.game_of(key, position, out) for key in self.entered for position in self.positions()]
        others = set((out / GAMES_FOLDER).glob("*_p[0-9]*")) - {game.folder.path for game in games}
        return Batch(
            [[game] for game in games],
            self.setup.install,
            self.limits,
            video=self.video,
            key_variables=self.key_variables,
            max_calls=self.max_calls,
            spent_elsewhere_usd=sum(read_progress(path).total_charged_usd for path in others),
        )


def read_config(out: Path | None) -> BenchConfig | None:
    if out is None:
        return None
    require_only(out, BENCH_NAME)
    if (out / BENCH_NAME).is_file():
        return read_record(out / BENCH_NAME, BenchConfig)
    if any((out / GAMES_FOLDER).glob("*_p[0-9]*")):
        raise Refused(
            f"{out} holds a bench's games but no {BENCH_NAME}.", hint="Restore it, or choose another --out."
        )
    return None


def given_players(options: TournamentOptions, earlier: BenchConfig | None) -> dict[str, PlayerConfig]:
    """By id. It is empty when the folder's players continue."""
    players = parse_players(options, load_roster(options.match.roster), earlier.players if earlier else {})
    if not players and earlier is None:
        raise Refused(
            "A bench needs a player.", hint="For example: decision-ra bench --player script:expert --out DIR"
        )
    for player in players.values():
        if player.kind == "cpu":
            raise Refused(
                f"{player.spec} cannot be benched. It plays inside the engine, which can seat it only at the "
                "start of a game.",
                hint="Use a script, such as script:expert, or enter it in a tournament.",
            )
        if player.kind == "remote":
            raise Refused("A remote player cannot be benched.", hint="Bench it on its own machine.")
    if (options.rounds or 0) > MAX_ROUNDS:
        raise Refused(f"--rounds cannot be {options.rounds}.", hint=f"Give a number from 1 to {MAX_ROUNDS}.")
    return players


def make_config(
    options: TournamentOptions, given: dict[str, PlayerConfig], earlier: BenchConfig | None, setup: BenchSetup
) -> BenchConfig:
    match = options.match
    if earlier is not None:
        _require_same(earlier.setup, setup)
    players = with_distinct_names((earlier.players if earlier else {}) | given)
    known = [*players.values(), *load_roster(match.roster).values()]
    return BenchConfig(
        setup=setup,
        rounds=options.rounds or (earlier.rounds if earlier else suite.DEFAULT_ROUNDS),
        players=players,
        labels=extended_labels(earlier.labels if earlier else {}, players),
        entered=earlier.entered if earlier and not given else tuple(given),
        limits=match.limits(earlier.limits.model_copy(update={"max_time": None}) if earlier else None),
        max_calls=options.max_calls or (earlier.max_calls if earlier else DEFAULT_MAX_CALLS),
        video=bool(earlier and earlier.video) if match.video is None else match.video,
        key_variables=key_variables_of(known, *(earlier.key_variables if earlier else ())),
        jobs=options.jobs,
        cluster=options.cluster,
    )


def _require_same(then: BenchSetup, now: BenchSetup) -> None:
    for what, before, here in (
        ("the engine", then.install.engine, now.install.engine),
        ("suite version", then.suite_version, now.suite_version),
        ("engine version", then.engine_version, now.engine_version),
        ("the art", then.art, now.art),
    ):
        if before != here:
            raise Refused(
                f"This bench began with {what} {before}, not {here}, so the positions would differ.",
                hint="Use the engine and install that began it, or choose another --out.",
            )
    then.install.require(now.install)
