#!/usr/bin/env python3
"""Play a round robin of side-swapped pairs on Jetty, and download each game as a zip.

The token is read from JETTY_TOKEN. Run the same command again to continue: no game is launched twice.
"""

import argparse
import json
import os
import re
import sys
import time
import uuid
import zlib
from collections import Counter
from itertools import combinations
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import httpx
from filelock import FileLock, Timeout

from decision_ra.batch.options import BatchOptions
from decision_ra.batch.planning import by_entry_id, with_handicaps
from decision_ra.cli.terminal import say, warn
from decision_ra.errors import ArenaError, Refused
from decision_ra.game.setup import MAX_SEED
from decision_ra.match.options import flag
from decision_ra.match.sides import DEFAULT_FACTIONS
from decision_ra.players.specs import PRESETS, clean_base_url, parse_spec
from decision_ra.records import Record
from decision_ra.records.config import PlayerConfig
from decision_ra.records.folder import read_record, write_record
from decision_ra.records.names import extended_labels
from decision_ra.system import files
from decision_ra.system.secrets import keep_secret, redact
from decision_ra.system.text import one_line
from decision_ra.tournament.schedule import map_and_factions

FIXED = ("collection", "task", "seed", "map", "factions", "max_ticks")
ENDED = ("completed", "failed", "cancelled", "archived")
MAX_ERRORS = 20
"""In a row for one game, before it is left for the next run of this script."""
MAX_UNFINISHED = 3
"""In a row, before launching stops. A wrong map or a low cap would waste every game."""
BAD_ANSWER = (httpx.HTTPError, ValueError, LookupError, TypeError, BadZipFile, zlib.error)


class Entries(Record):
    settings: dict[str, Any]
    players: dict[str, PlayerConfig] = {}
    labels: dict[str, str] = {}


class Launch(Record):
    """A line of launches.jsonl. The last line for a game counts."""

    game_id: str
    launch_id: str
    run: str | None = None
    """Jetty's id. Until it is known, the game may or may not be playing."""
    refused: bool = False


def plan(args: argparse.Namespace, *, has_begun: bool) -> tuple[Entries, dict[str, dict[str, str]]]:
    """Who is entered, and each game's variables by its id. Ids, seeds and maps are those of a tournament."""
    shared = {name: getattr(args, name) for name in ("seed", "handicap", "max_ticks", "max_cost")}
    options = BatchOptions.from_flags(
        players=args.player,
        maps=args.map,
        faction_pairs=args.factions,
        rounds=args.rounds,
        jobs=args.jobs,
        **shared,
    )
    settings, path = {name: getattr(args, name) for name in FIXED}, args.out / "round_robin.json"
    # Until something is launched, a mistaken setting can still be corrected.
    earlier = read_record(path, Entries) if has_begun else Entries(settings=settings)
    for name, value in earlier.settings.items():
        if settings[name] not in (value, [value]):  # A folder may hold its one pair of factions as text.
            shown = (" and ".join(value) or "left out") if isinstance(value, list) else value
            raise Refused(f"{args.out} began with {flag(name)} {shown}.", hint="Keep that, or change --out.")
    given = [parse_spec(spec, PRESETS) for spec in options.players]
    if options.match.handicap:
        given = with_handicaps(given, options.match.handicap)
    elif any(player.handicap for player in earlier.players.values()):
        raise Refused(f"{args.out} began with handicaps.", hint="Give --handicap again, with 0 for none.")
    players = by_entry_id(given, earlier.players)
    if len(players) < 2 or any(player.traits.connects for player in players.values()):
        raise Refused("A round robin needs two or more players, and none can be remote.")
    if not "".join([*args.map, *args.factions, *(player.spec for player in players.values())]).isprintable():
        raise Refused("A player, a map or the factions hold a control character.", hint="Remove it.")
    if any(pair.count(",") != 1 for pair in args.factions):
        raise Refused("--factions takes two names.", hint="Write it like russia,england.")
    if args.max_cost is None and any(player.kind == "openrouter" for player in players.values()):
        raise Refused("Paid players need a cap.", hint="Add --max-cost-per-game USD.")
    labels, maps = extended_labels(earlier.labels, players), args.map or [""]
    games = {
        f"r{index + 1:02d}_{labels[west]}_vs_{labels[east]}": {
            "player_a": f"{players[west].spec}|{players[west].with_handicap(0).name}",
            "player_b": f"{players[east].spec}|{players[east].with_handicap(0).name}",
            "seed": str((args.seed + index) % (MAX_SEED + 1)),
            **dict(zip(("map", "factions"), map_and_factions(maps, args.factions, index + 1), strict=True)),
            "handicap": f"{players[west].handicap},{players[east].handicap}",
            "max_ticks": str(args.max_ticks),
            "max_cost": str(args.max_cost or ""),
            "results_dir": "/app/results",
        }
        for index in range(args.rounds)
        for pair in combinations(players, 2)
        for west, east in (pair, pair[::-1])
    }
    return Entries(settings=settings, players=earlier.players | players, labels=labels), games


class RoundRobin:
    def __init__(self, args: argparse.Namespace, client: httpx.Client) -> None:
        self.args, self.client, self.task = args, client, f"{args.collection}/{args.task}"
        self.log: Path = args.out / "launches.jsonl"
        files.drop_torn_line(self.log)
        try:
            history = [Launch.model_validate_json(line) for line in files.whole_lines(self.log)]
        except ValueError:
            raise Refused(f"{self.log} is damaged.", hint="Restore it, or choose another --out.") from None
        if unknown := set(args.relaunch) - {each.launch_id for each in history}:
            raise Refused(f"There is no launch {min(unknown)}.", hint="Copy the id that this script printed.")
        last = {each.game_id: each for each in history}.values()
        self.launches = {e.game_id: e for e in last if not e.refused and e.launch_id not in args.relaunch}
        self.entries, self.games = plan(args, has_begun=not all(each.refused for each in last))
        self.new = [game for game in self.games if game not in self.launches and not self.zip(game).exists()]
        self.problems: dict[str, str] = {}

    def zip(self, game: str) -> Path:
        return Path(self.args.out, f"{game}.zip")

    def record(self, launch: Launch) -> None:
        files.append_lines(self.log, [launch.model_dump_json().encode()])
        self.launches[launch.game_id] = launch

    def play(self) -> None:
        write_record(self.args.out / "round_robin.json", self.entries)
        files.remove_scratch_files(self.args.out)
        waiting, flying = [*self.new], [game for game in self.launches if not self.zip(game).exists()]
        errors, unfinished = Counter[str](), 0
        while True:
            while waiting and len(flying) < self.args.jobs and unfinished < MAX_UNFINISHED:
                flying.append(waiting.pop(0))
            # A game that cannot be followed keeps its place, since it may still be playing.
            followed = [game for game in flying if errors[game] < MAX_ERRORS]
            if not followed:
                break
            for game in followed:
                try:
                    has_ended, errors[game] = self.advance(game), 0
                except BAD_ANSWER as error:
                    errors[game] += 1
                    self.note_error(game, error, errors[game])
                    continue
                if has_ended:
                    flying.remove(game)
                    unfinished = 0 if self.zip(game).exists() else unfinished + (game in self.new)
            if flying:
                time.sleep(self.args.poll)
        self.problems |= dict.fromkeys(
            waiting, "It was not launched. Fix the other games, and run this again."
        )

    def advance(self, game: str) -> bool:
        """Takes the game's next step, and says whether its run has ended."""
        launch = self.launches.get(game)
        if launch is None or launch.refused:
            self.launch(game)
        elif launch.run is None:
            self.confirm(launch, self.find(launch))
        elif (status := self.get(f"db/trajectory/{self.task}/{launch.run}")["status"]) in ENDED:
            say(f"{game}: the run's status is {status}.")
            if reason := self.download(launch, status):
                again = f"To pay for the game again, add --relaunch {launch.launch_id}"
                self.problems[game] = f"Run {launch.run} ({status}) has no finished game. {reason} {again}"
            return True
        return False

    def launch(self, game: str) -> None:
        launch = Launch(game_id=game, launch_id=uuid.uuid4().hex[:12])
        parameters = {"vars": self.games[game] | {"game_id": game, "launch_id": launch.launch_id}}
        self.record(launch)
        try:
            answer = self.client.post(
                f"run/{self.task}", files={"init_params": (None, json.dumps(parameters))}
            )
        except (httpx.ConnectError, httpx.ConnectTimeout):
            self.record(launch.model_copy(update={"refused": True}))
            raise
        if answer.is_client_error and answer.status_code not in (408, 409, 499):
            self.record(launch.model_copy(update={"refused": True}))
            if answer.status_code != 429:
                raise refusal(answer)
        self.confirm(launch, str(answer.raise_for_status().json()["workflow_id"]).rsplit("--", 1)[1])

    def confirm(self, launch: Launch, run: str) -> None:
        if not re.fullmatch(r"[\w-]+", run):
            raise ValueError(f"{run!r} is not the id of a run")
        self.record(launch.model_copy(update={"run": run}))
        say(f"{launch.game_id}: launched as run {run}.")

    def find(self, launch: Launch) -> str:
        for page in range(1, 1000):
            listing = self.get(f"db/trajectories/{self.task}?limit=100&page={page}")
            for run in listing["trajectories"]:
                if launch.launch_id in json.dumps(run):
                    return str(run["trajectory_id"])
            if "has_more" not in listing or not listing["has_more"]:
                break
        raise LookupError("Jetty's list of runs does not show it")

    def get(self, path: str) -> Any:
        answer = self.client.get(path)
        if answer.status_code == 401:
            raise refusal(answer)
        return answer.raise_for_status().json()

    def download(self, launch: Launch, status: str) -> str | None:
        """Returns what is known if the run left no finished game."""
        kept = self.zip(f"{launch.game_id}.unfinished-{launch.run}")
        if not kept.exists():
            url = f"trajectory/{self.task}/{launch.run}/download"
            with self.client.stream("GET", url, follow_redirects=True) as answer:
                if answer.status_code == 404 and status != "completed":
                    return "It left no files."
                with files.replacing(kept) as scratch:
                    with scratch.open("wb") as file:
                        file.writelines(answer.raise_for_status().iter_bytes())
                    with ZipFile(scratch) as archive:
                        if archive.testzip():
                            raise BadZipFile("the zip is damaged")
        with ZipFile(kept) as archive:
            is_finished = any(re.search(r"\bresult\.json$", name) for name in archive.namelist())
        if not is_finished:
            return f"See validation_report.json in {kept}."
        kept.replace(self.zip(launch.game_id))
        return None

    def note_error(self, game: str, error: Exception, count: int) -> None:
        cause, launch = one_line(redact(f"{type(error).__name__}: {error}"), 200), self.launches[game]
        if isinstance(error, httpx.HTTPStatusError):
            cause = f"HTTP {error.response.status_code}"
        if count == 1:
            warn(f"{game}: no usable answer yet ({cause}).")
        elif count == MAX_ERRORS and (launch.run or launch.refused):
            lost = f" If run {launch.run} is lost, add --relaunch {launch.launch_id}" if launch.run else ""
            self.problems[game] = f"Jetty gave no usable answer ({cause}). Run this again later.{lost}"
        elif count == MAX_ERRORS:
            self.problems[game] = (
                f"It may have been launched ({cause}). Look in Jetty for a run whose launch_id is "
                f"{launch.launch_id}. If there is one, save its zip as {self.zip(game)}. "
                f"If there is none, add --relaunch {launch.launch_id}"
            )


def refusal(answer: httpx.Response) -> Refused:
    return Refused(
        f"Jetty answered {answer.status_code}: {one_line(redact(answer.text), 200).rstrip('.')}.",
        hint="Check JETTY_TOKEN, --collection and --task, and run this again. Earlier launches keep playing.",
    )


class StoreOnce(argparse.Action):
    """Refuses a second value, where argparse would keep the last."""

    given: object = None

    def __call__(
        self, parser: argparse.ArgumentParser, args: argparse.Namespace, value: object, _: str | None = None
    ) -> None:
        if self.given not in (None, value):
            parser.error(f"{self.option_strings[0]} is given with different values. Give it once.")
        self.given = value
        setattr(args, self.dest, value)


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.register("action", None, StoreOnce)
    add = parser.add_argument
    add("--player", action="append", required=True, metavar="SPEC", help="a player; repeat it for each")
    add("--collection", required=True, help="your Jetty collection")
    add("--out", type=Path, required=True, help="the folder for the zips and the record of launches")
    add("--task", default="decision-ra", help="the task's name (default: %(default)s)")
    add("--rounds", type=int, default=1, help="pairs of games for every two players (default: 1)")
    add("--seed", type=int, default=1, help="the first round's seed (default: 1)")
    add("--map", action="append", default=[], help="a map; repeat it, and the rounds use them in turn")
    add(
        "--factions",
        action="append",
        metavar="A,B",
        help="those of the west and the east; repeat it as --map",
    )
    add("--handicap", metavar="A,B,...", help="a percentage for each --player, in order (default: none)")
    add("--max-ticks", type=int, default=30_000, help="a game's longest length (default: %(default)s)")
    add("--max-cost-per-game", dest="max_cost", type=float, metavar="USD", help="required with paid players")
    add("--jobs", type=int, default=4, help="the most games in flight (default: 4)")
    add("--relaunch", action="append", default=[], metavar="ID", help="replace this launch with a new one")
    add("--dry-run", action="store_true", help="say what would be launched, and stop")
    add("--poll", type=float, default=30, metavar="SECONDS", help="the wait between checks (default: 30)")
    add("--api", default="https://flows-api.jetty.io/api/v1", metavar="URL", help="default: %(default)s")
    args = parser.parse_args(arguments)
    args.factions = args.factions or [DEFAULT_FACTIONS]
    if not 0 <= args.poll <= 3600:
        parser.error("--poll takes 0 to 3600 seconds.")
    if not all(re.fullmatch(r"\w[\w.-]*", name) for name in (args.collection, args.task)):
        parser.error("--collection and --task take plain names, without spaces or slashes.")
    return args


def run(args: argparse.Namespace) -> int:
    keep_secret(token := os.environ.get("JETTY_TOKEN", "").strip())
    if not args.dry_run and not re.fullmatch(r"[!-~]+", token):
        raise Refused("JETTY_TOKEN holds no token.", hint="Export your collection's API token in it.")
    api, headers = clean_base_url(args.api, "--api"), {"Authorization": f"Bearer {token}"}
    args.out.mkdir(parents=True, exist_ok=True)
    with (
        FileLock(args.out / ".lock", timeout=0),
        httpx.Client(base_url=api, headers=headers, timeout=120) as client,
    ):
        cup = RoundRobin(args, client)
        most = (
            f"at most about ${len(cup.new) * args.max_cost:,.2f}"
            if args.max_cost
            else "nothing on OpenRouter"
        )
        say(f"{len(cup.new)} of {len(cup.games)} games are to be launched, and their players cost {most}.")
        say("Jetty's sandboxes and the agent that follows the runbook cost extra.")
        if args.dry_run:
            return 0
        cup.play()
    for game, problem in cup.problems.items():
        warn(f"{game}: {problem}")
    say(f"{sum(cup.zip(game).exists() for game in cup.games)} of {len(cup.games)} games are in {args.out}.")
    return 1 if cup.problems else 0


def main(arguments: list[str]) -> int:
    try:
        return run(parse_arguments(arguments))
    except Timeout:
        warn("Error: Another copy of this script is using the --out folder. Wait for it, or stop it.")
        return Refused.exit_code
    except (ArenaError, OSError) as error:
        warn(f"Error: {error}")
        return error.exit_code if isinstance(error, ArenaError) else 1
    except KeyboardInterrupt:
        warn("Interrupted. The launched games keep playing. Run the same command again to continue.")
        return 130


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
