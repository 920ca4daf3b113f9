"""status, pause, resume and stop, for a game's folder or a batch's."""

import json
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from decision_ra.cli.terminal import say
from decision_ra.errors import Refused
from decision_ra.system.text import shell_word

if TYPE_CHECKING:
    from decision_ra.records.batch import StoredBatch
    from decision_ra.records.status import Status

Folder = Annotated[Path, Argument(metavar="DIR", help="The --out of a match, a tournament or a bench.")]

_STOP_WAIT_S = 60


def status(
    path: Folder, as_json: Annotated[bool, Option("--json", help="Print JSON, for programs.")] = False
) -> None:
    """Show how far a game or a batch of games is, whether it is alive, and what continues it."""
    from decision_ra.game.base import clock
    from decision_ra.records.batch_folder import read_batch
    from decision_ra.records.cost import cost_text
    from decision_ra.records.output import is_live
    from decision_ra.records.status import ENDED_STATES

    live, batch, overview = is_live(path), read_batch(path), None
    now = _read_status(path, batch)
    state = now.state if live or now.state in ENDED_STATES else "dead"
    age_s = round(max(0, time.time() - now.heartbeat), 1)
    now = now.model_copy(update={"playing": now.playing if live else ()})
    if batch:
        from decision_ra.batch.overview import read_overview

        overview = read_overview(batch, now)
    if as_json:
        fields = now.model_dump() | {"state": state, "alive": live, "heartbeat_age_s": age_s}
        say(json.dumps(fields | (overview.model_dump() if overview else {}), indent=2))
        return
    where = f", turn {now.turn}, {clock(now.tick)} of {clock(now.max_ticks)}" if now.max_ticks else ""
    say(f"{now.game_id}: {state}{f' (live, process {now.pid})' if live else ''}{where}")
    for player in now.players.values():
        spent = f"spent {cost_text(player.cost)}" if player.cost.is_known else "cost unknown"
        say(f"  {player.name}: score {player.score}, {spent}")
    if message := overview.message if overview else now.message:
        say(message)
    if state == "dead":
        say(f"Its process is gone, and last reported {age_s:.0f} s ago.")
    if not live and state != "finished":
        say(_how_to_continue(path))
    if overview:
        from decision_ra.cli.overview_display import show_overview

        show_overview(overview)


def pause(path: Folder) -> None:
    """Pause a running game or batch before its next turn."""
    from decision_ra.system.control import send

    _require_live(path)
    send(path, "pause")
    say(f"It pauses after the present turn. To continue: decision-ra resume {shell_word(path)}")


def resume(path: Folder) -> None:
    """Let a paused game or batch continue. One that is no longer running is resumed in this shell."""
    from decision_ra.records.batch_folder import read_batch
    from decision_ra.records.hidden import locate
    from decision_ra.records.output import is_live
    from decision_ra.system.control import requested, send

    if not is_live(path) and locate(path).config.exists():
        from decision_ra.cli.match_display import play_and_show
        from decision_ra.match.options import MatchOptions

        play_and_show(MatchOptions(out=path, resume=True))
    elif not is_live(path) and (batch := read_batch(path)):
        from decision_ra.batch.run import last_options
        from decision_ra.cli import bench_display, repeat_display, tournament_display

        display = {"tournament": tournament_display, "bench": bench_display, "forks": repeat_display}
        display[batch.record.kind].play_and_show(last_options(batch))
    else:
        _require_live(path)
        say("Continuing." if requested(path) == "pause" else "It is running, and was not paused.")
        send(path, "run")


def stop(path: Folder) -> None:
    """Suspend a running game or batch, with nothing lost."""
    from decision_ra.records.output import is_live
    from decision_ra.system.control import send

    _require_live(path)
    send(path, "stop")
    deadline = time.monotonic() + _STOP_WAIT_S
    while is_live(path) and time.monotonic() < deadline:
        time.sleep(0.1)
    if is_live(path):
        say(f"Asked it to stop, but it is still running. See: decision-ra status {shell_word(path)}")
    else:
        say(f"Stopped. {_how_to_continue(path)}")


def _read_status(path: Path, batch: "StoredBatch | None" = None) -> "Status":
    from decision_ra.records.hidden import locate
    from decision_ra.records.status import Status

    folder = locate(path)
    if now := folder.read_status():
        return now
    if batch is None and not folder.config.exists():
        raise Refused(
            f"No game has started in {path} ({folder.status.name} is missing).",
            hint="Give the --out of a run.",
        )
    # A copy may have lost it, and a fork in a batch has none until it begins.
    name = path.resolve().name if batch else folder.read_config().game_id
    return Status(
        game_id=name, state="finished" if folder.result.exists() else "suspended", pid=0, heartbeat=0
    )


def _require_live(path: Path) -> None:
    from decision_ra.records.output import is_live

    if not is_live(path):
        finished = _read_status(path).state == "finished"
        raise Refused(
            f"Nothing is running in {path}.", hint="It has finished." if finished else _how_to_continue(path)
        )


def _how_to_continue(path: Path) -> str:
    from decision_ra.records.batch_folder import read_batch
    from decision_ra.records.hidden import is_hidden, locate
    from decision_ra.results.unfinished import continue_batch, continue_game

    folder = locate(path)
    if folder.result.exists() and is_hidden(path):
        return f"The result is safe. To get the game's files: decision-ra resume {shell_word(path)}"
    if folder.result.exists():
        return f"The result is safe. To film it: decision-ra render {shell_word(path)}"
    if batch := read_batch(path):
        return continue_batch(batch, folder.read_status()).after("To resume")
    return continue_game(folder.path).after("To resume") if folder.config.exists() else "No game had begun."
