"""A bench's settings, from the options and from its folder."""

from functools import partial

from decision_ra.batch.planning import Planning
from decision_ra.batch.run import Schedule
from decision_ra.bench import suite
from decision_ra.bench.schedule import Bench, setup_of
from decision_ra.engines import load_backend
from decision_ra.errors import Refused
from decision_ra.events import Emit, Notice
from decision_ra.executor.protocol import installed_version
from decision_ra.game.setup import EngineName
from decision_ra.match.plan import LITE_NOTICE, choose_engine, named_engine
from decision_ra.records.batch import MAX_BENCH_ROUNDS, BenchPlan
from decision_ra.records.bench import BenchSetup
from decision_ra.records.config import PlayerConfig


async def plan_bench(planning: Planning) -> Bench:
    options, earlier = planning.options, planning.earlier
    players = _entered_players(planning)
    if (options.rounds or 0) > MAX_BENCH_ROUNDS:
        raise Refused(
            f"--rounds cannot be {options.rounds}.", hint=f"Give a number from 1 to {MAX_BENCH_ROUNDS}."
        )
    engine = (
        earlier.install.engine if earlier and not options.match.engine else named_engine(options.match.engine)
    )
    setup, rounds = await planning.call(partial(_resolve_setup, engine)), suite.DEFAULT_ROUNDS
    if earlier and isinstance(earlier.plan, BenchPlan):
        _require_same(setup_of(earlier), setup)
        rounds = earlier.plan.rounds
    record = planning.record(
        BenchPlan(rounds=options.rounds or rounds, **dict(setup)), setup.install, players
    )
    planning.require_chosen_engine(record)
    return Bench(record, planning.out)


BENCH = Schedule("bench", plan_bench)


def _entered_players(planning: Planning) -> dict[str, PlayerConfig]:
    players = planning.given_players() or (planning.earlier.entrants() if planning.earlier else {})
    if not players:
        raise Refused(
            "A bench needs a player.",
            hint="For example: decision-ra bench --player script:expert --out bench",
        )
    for player in players.values():
        if player.traits.in_engine:
            raise Refused(
                f"{player.spec} cannot be benched. It plays inside the engine, which can seat it only at the "
                "start of a game.",
                hint="Use a script, such as script:expert, or enter it in a tournament.",
            )
    return players


async def _resolve_setup(engine: EngineName | None, emit: Emit) -> BenchSetup:
    name = choose_engine(engine)
    if engine is None and name == "lite":
        emit(Notice(LITE_NOTICE))
    info = load_backend(name).info()
    return BenchSetup(
        suite_version=suite.SUITE_VERSION,
        install=installed_version(name),
        engine_version=info.version,
        art=info.art,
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
