"""A bench's settings, from the options and from its folder."""

from functools import partial

from decision_ra.batch.planning import Planning
from decision_ra.batch.run import Schedule
from decision_ra.bench.schedule import DEFAULT_GAMES, Bench
from decision_ra.engines import load_backend
from decision_ra.errors import Refused
from decision_ra.events import Emit, Notice
from decision_ra.executor.protocol import installed_version
from decision_ra.game.setup import EngineInfo
from decision_ra.match.plan import LITE_NOTICE, choose_engine, named_engine
from decision_ra.ratings.ladder import as_calibrated_here, require_shipped
from decision_ra.records.batch import BenchPlan, InstallVersion

GAMES_FOR_PRECISION = 100
"""The most that --precision plays without --games."""


async def plan_bench(planning: Planning) -> Bench:
    options, earlier = planning.options, planning.earlier
    then = earlier.plan if earlier and isinstance(earlier.plan, BenchPlan) else None
    if earlier and not then:
        raise Refused(
            f"{planning.out} holds a bench of short positions, whose scores cannot be compared with ratings.",
            hint="Choose another --out. Its page stays as it is, and its games still verify and publish.",
        )
    players = planning.given_players() or (earlier.entrants() if earlier else {})
    if not players:
        raise Refused(
            "A bench needs a player.", hint="For example: decision-ra bench --player cpu:normal --out bench"
        )
    engine = (
        named_engine(options.match.engine) if options.match.engine or not earlier else earlier.install.engine
    )
    if earlier and then:
        planning.require_same("--engine", earlier.install.engine, engine)
        planning.require_same("--seed", then.seed, options.match.seed)
    install, info = await planning.call(partial(_resolve_setup, engine))
    if earlier:
        earlier.install.require(install)
    ladder = as_calibrated_here(require_shipped(info, install.interface_version), info)
    if ladder.engine.art != info.art:
        text = (
            f"The ladder was calibrated with {ladder.engine.art} art, and {info.art} art shifts some timings."
        )
        planning.emit(Notice(f"{text} To calibrate it here, free: decision-ra bench --calibrate"))
    if then and not (options.games or options.precision):
        plan = then
    else:
        plan = BenchPlan(
            games=options.games or (GAMES_FOR_PRECISION if options.precision else DEFAULT_GAMES),
            precision=options.precision,
            seed=then.seed if then else 1 if options.match.seed is None else options.match.seed,
        )
    record = planning.record(plan, install, players)
    planning.require_chosen_engine(record)
    return Bench(record, planning.out, ladder)


BENCH = Schedule("bench", plan_bench)


async def _resolve_setup(engine: str | None, emit: Emit) -> tuple[InstallVersion, EngineInfo]:
    name = choose_engine(engine)
    if engine is None and name == "lite":
        emit(Notice(LITE_NOTICE))
    return installed_version(name), load_backend(name).info()
