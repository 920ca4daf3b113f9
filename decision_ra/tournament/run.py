"""One run of a tournament, new or continued, from its options to its ratings."""

import os
import shlex
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from decision_ra.errors import ArenaError, Refused, Suspended, is_disk_full
from decision_ra.match.plan import LITE_NOTICE, named_engine
from decision_ra.match.status import Heartbeat, hold_folder
from decision_ra.records.folder import write_record
from decision_ra.records.status import Status
from decision_ra.system.text import one_line
from decision_ra.tournament.board import Board
from decision_ra.tournament.budget import Budget
from decision_ra.tournament.forecast import Forecast, forecast
from decision_ra.tournament.observer import TournamentObserver
from decision_ra.tournament.options import TournamentOptions
from decision_ra.tournament.plan import (
    PLAN_NAME,
    Plan,
    entered_players,
    games_on_disk,
    make_plan,
    read_plan,
    unconfirmed_paid_players,
)
from decision_ra.tournament.rating.rate import rate
from decision_ra.tournament.runner import Runner
from decision_ra.tournament.survey import check_players, price_turns
from decision_ra.tournament.venue.local import LocalVenue
from decision_ra.tournament.venue.protocol import Venue


def dry_run(options: TournamentOptions, observer: TournamentObserver) -> Forecast:
    with _planned(options, observer) as (earlier, plan, venue):
        if warning := unconfirmed_paid_players(options, earlier, plan):
            observer.notice(warning)
        board = Board(plan, options.out)
        prices, notices = venue.call(price_turns, plan.players)
        for notice in notices:
            observer.notice(notice)
        return forecast(board, Budget(board, prices))


def run_tournament(options: TournamentOptions, observer: TournamentObserver) -> None:
    """Returns when every game is finished. Otherwise it raises, having rated those that are."""
    out = options.out
    if out is None:
        raise Refused("A tournament needs a folder for its games. Add --out DIR.")
    with _planned(options, observer) as (earlier, plan, venue):
        if refusal := unconfirmed_paid_players(options, earlier, plan):
            raise Refused(refusal)
        prices = _check_and_price(Board(plan, out), venue, observer)
        with hold_folder(out):
            if read_plan(out) != earlier:
                raise Refused(f"Another run has just changed {out}. Run this command again.")
            _save(out, plan)
            board = Board(plan, out)
            runner = Runner(out, board, Budget(board, prices), venue, observer)
            status = Status(
                game_id=one_line(out.resolve().name), state="starting", pid=os.getpid(), heartbeat=time.time()
            )
            with Heartbeat(out, status) as heartbeat, runner.steering.signals():
                observer.started(board, venue.jobs())
                runner.run(heartbeat)
                heartbeat.update(state="finishing")
                error = _what_is_left(board, runner.steering.reason, _command_to_go_on(options, out))
                _conclude(out, board, error, heartbeat, observer)


@contextmanager
def _planned(
    options: TournamentOptions, observer: TournamentObserver
) -> Iterator[tuple[Plan | None, Plan, Venue]]:
    options.check()
    earlier = read_plan(options.out)
    entered_players(options, earlier)  # A bad spec is refused before any wait for a cluster.
    with closing(_open_venue(options, observer)) as venue:
        plan = make_plan(options, earlier, venue)
        if (
            earlier is None
            and plan.ground.install.engine == "lite"
            and not named_engine(options.match.engine)
        ):
            observer.notice(LITE_NOTICE)
        yield earlier, plan, venue


def _open_venue(options: TournamentOptions, observer: TournamentObserver) -> Venue:
    if options.cluster is None:
        return LocalVenue(options.jobs)
    try:
        from decision_ra.tournament.venue.cluster import ClusterVenue
    except ImportError as error:
        raise Refused(
            f"--cluster needs Dask, which cannot be imported ({error}). "
            "Install it: pip install 'dask[distributed]'"
        ) from None
    return ClusterVenue(options.cluster, options.jobs, observer.notice)


def _check_and_price(board: Board, venue: Venue, observer: TournamentObserver) -> dict[str, float | None]:
    """Only players with turns left to play need a key."""
    plan = board.plan
    unplayed = (entry for entry in board.entries if entry.account.result is None)
    due = {key: plan.players[key] for entry in unplayed for key in entry.fixture.player_ids.values()}
    for notice in venue.call(check_players, list(due.values()), plan.limits):
        observer.notice(notice)
    prices = {} if plan.limits.max_cost is None else venue.call(price_turns, due)[0]
    return dict.fromkeys(plan.players) | prices


def _save(out: Path, plan: Plan) -> None:
    try:
        write_record(out / PLAN_NAME, plan)
    except OSError as error:
        mend = "Free some space." if is_disk_full(error) else "Choose a folder that you can write to."
        raise Refused(f"Cannot write to {out} ({error.strerror}). {mend}") from None


def _command_to_go_on(options: TournamentOptions, out: Path) -> str:
    flags = {"--out": out, "--jobs": options.jobs, "--cluster": options.cluster}
    given = [str(word) for flag, value in flags.items() if value is not None for word in (flag, value)]
    return shlex.join(["decision-ra", "tournament", *given])


def _what_is_left(board: Board, reason: Suspended | None, command: str) -> ArenaError | None:
    if len(board.having("finished")) == len(board.entries):
        return None
    if reason is not None:
        more = " --max-cost USD" if reason.cause == "max_cost" else ""
        return Suspended(f"{reason} {board.progress()}. To resume: {command}{more}", reason.cause)
    first = (board.having("failed") or board.having("suspended"))[0]
    message = f"{board.progress()}. {first.fixture.game_id}: {first.message} To try those again: {command}"
    return ArenaError(message) if first.cause is None else Suspended(message, first.cause)


def _conclude(
    out: Path, board: Board, error: ArenaError | None, heartbeat: Heartbeat, observer: TournamentObserver
) -> None:
    ratings = None
    if any(entry.account.result for entry in board.entries):
        try:
            ratings = rate(games_on_disk(out), out)
        except ArenaError as unrated:
            if error is not None:
                observer.notice(str(unrated))
            error = error or unrated
    heartbeat.update(
        state="finished" if error is None else "suspended" if isinstance(error, Suspended) else "failed",
        cause=error.cause if isinstance(error, Suspended) else None,
        message=one_line(str(error or board.progress())),
        cost_usd=board.spent_usd(),
    )
    observer.ended(board, ratings)
    if error is not None:
        raise error
