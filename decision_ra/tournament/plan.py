"""tournament.json, and how the options of a run are laid over it."""

from pathlib import Path
from typing import TypeVar

from decision_ra.errors import Refused
from decision_ra.match.plan import named_engine
from decision_ra.players.roster import load_roster
from decision_ra.players.specs import parse_spec
from decision_ra.records import Record
from decision_ra.records.config import Limits, PlayerConfig
from decision_ra.records.folder import GameFolder, read_record
from decision_ra.tournament.names import distinct_names, folder_label, player_id
from decision_ra.tournament.options import MAX_GAMES, TournamentOptions
from decision_ra.tournament.survey import Ground, survey
from decision_ra.tournament.venue.protocol import Venue

T = TypeVar("T")

PLAN_NAME = "tournament.json"
DEFAULT_SEED = 1
DEFAULT_MAX_CALLS = 32
_GAME_PATTERN = "r[0-9]*_*_vs_*"


class Plan(Record):
    ground: Ground
    seed: int
    """Of the first round."""
    rounds: int
    players: dict[str, PlayerConfig]
    """By id, the anchor too."""
    anchor: str | None
    labels: dict[str, str]
    """The name in game ids of every player who was ever entered. A new display name does not change it."""
    limits: Limits
    """The cost and time limits are for the whole tournament."""
    max_calls: int
    video: bool
    jobs: int | None = None
    cluster: str | None = None
    """These two are as in the last run, and only `decision-ra resume` takes them up."""


def game_path(out: Path, game_id: str) -> Path:
    return out / "games" / game_id


def games_on_disk(out: Path) -> list[Path]:
    """Those of players and rounds that are no longer entered too."""
    return sorted(path for path in (out / "games").glob(_GAME_PATTERN) if path.is_dir())


def read_plan(out: Path | None) -> Plan | None:
    if out is None:
        return None
    if (out / PLAN_NAME).is_file():
        return read_record(out / PLAN_NAME, Plan)
    if GameFolder(out).config.exists():
        raise Refused(f"{out} holds a single game. Give the tournament a folder of its own.")
    if games_on_disk(out):
        raise Refused(f"{out} holds a tournament's games but no {PLAN_NAME}. Restore it, or change --out.")
    return None


def entered_players(
    options: TournamentOptions, earlier: Plan | None
) -> tuple[dict[str, PlayerConfig], str | None]:
    """The players by id, under names that differ, and the anchor's id."""
    if earlier is not None and not options.players and options.anchor is None:
        return earlier.players, earlier.anchor
    roster = load_roster(options.match.roster)
    players: dict[str, PlayerConfig] = {}
    for player in (parse_spec(spec, roster) for spec in options.players):
        if (twin := players.setdefault(player_id(player), player)) is not player:
            raise Refused(
                f"{twin.name} and {player.name} are one player: a player is its model, settings and prompt, "
                "not its name. Enter it once, or give one other settings in a --roster."
            )
    if earlier is not None and not players:
        players = dict(earlier.players)
    anchor = None if options.anchor is None else parse_spec(options.anchor, roster)
    if anchor is not None:
        players.setdefault(player_id(anchor), anchor)
    if any(player.kind == "remote" for player in players.values()):
        raise Refused(
            "A remote player cannot enter a tournament. Play it with run-match, then `rate` the games."
        )
    if len(players) < 2:
        raise Refused(
            "A tournament needs two or more players, as in: "
            "decision-ra tournament --player script:rush --player cpu:easy --out DIR"
        )
    named = {key: _entered(players[key], name) for key, name in distinct_names(players).items()}
    return named, None if anchor is None else player_id(anchor)


def _entered(player: PlayerConfig, name: str) -> PlayerConfig:
    directory = str(player.working_folder()) if player.command else None
    return player.model_copy(update={"name": name, "directory": directory})


def make_plan(options: TournamentOptions, earlier: Plan | None, venue: Venue) -> Plan:
    players, anchor = entered_players(options, earlier)
    match = options.match
    rounds = options.rounds or (earlier.rounds if earlier else 1)
    games = 2 * rounds * (len(players) - 1 if anchor else len(players) * (len(players) - 1) // 2)
    if games > MAX_GAMES:
        raise Refused(f"That is {games} games, and a tournament takes up to {MAX_GAMES}. Lower --rounds.")
    labels = dict(earlier.labels) if earlier else {}
    for key in sorted(players.keys() - labels.keys()):
        labels[key] = folder_label(players[key], labels.values())
    if earlier is None:
        ground = venue.call(survey, named_engine(match.engine), options.maps, match.factions)
    else:
        ground = _same_ground(options, earlier, venue)
    return Plan(
        ground=ground,
        seed=_given(match.seed, earlier.seed if earlier else DEFAULT_SEED),
        rounds=rounds,
        players=players,
        anchor=anchor,
        labels=labels,
        limits=match.limits(earlier.limits.model_copy(update={"max_time": None}) if earlier else None),
        max_calls=options.max_calls or (earlier.max_calls if earlier else DEFAULT_MAX_CALLS),
        video=_given(match.video, earlier.video if earlier else False),
        jobs=options.jobs,
        cluster=options.cluster,
    )


def unconfirmed_paid_players(options: TournamentOptions, earlier: Plan | None, plan: Plan) -> str | None:
    """Why the tournament may not start, when money would go to games on lite that nobody asked for."""
    known = earlier.labels if earlier else {}
    paid = [
        player.name
        for key, player in plan.players.items()
        if key not in known and (player.kind == "openrouter" or player.settings.key_variable)
    ]
    asked_for_lite = (options.match.engine or "").strip().lower() == "lite"
    if not paid or asked_for_lite or plan.ground.install.engine != "lite":
        return None
    return (
        f"Paid players ({', '.join(paid)}) would play on the lite engine, whose games are never rated with "
        "OpenRA's. Add --engine lite if you mean that, or set OpenRA up: decision-ra setup"
    )


def _same_ground(options: TournamentOptions, earlier: Plan, venue: Venue) -> Ground:
    match, then = options.match, earlier.ground

    def require_same(flag: str, recorded: object, given: object) -> None:
        if given is not None and given != recorded:
            raise Refused(
                f"The tournament in {options.out} began with {flag} {recorded}, not {given}. "
                "Leave that option out, or choose another --out."
            )

    require_same("--engine", then.install.engine, named_engine(match.engine) if match.engine else None)
    require_same("--seed", earlier.seed, match.seed)
    require_same("--max-ticks", earlier.limits.max_ticks, match.given("max_ticks"))
    now = venue.call(survey, then.install.engine, options.maps or then.maps, match.factions or then.factions)
    require_same("--map", ",".join(sorted(then.maps)), ",".join(sorted(now.maps)))
    require_same("--factions", then.factions, now.factions)
    then.install.require(now.install)
    return then


def _given(value: T | None, otherwise: T) -> T:
    return otherwise if value is None else value
