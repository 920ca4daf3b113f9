"""What `new_game` may ask for. Its arguments come from a model, which may also have written the folder."""

from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS
from decision_ra.match.options import MatchOptions
from decision_ra.match.sides import DEFAULT_FACTIONS
from decision_ra.players.script import SCRIPTS
from decision_ra.players.specs import CPU_LEVELS, PRESETS, parse_spec
from decision_ra.records.config import Limits, PlayerConfig, RuntimeConfig, display_name
from decision_ra.records.hidden import MARKER_NAME, locate
from decision_ra.records.privacy import PrivateStrings
from decision_ra.system.secrets import redact
from decision_ra.system.text import one_line

FREE_OPPONENTS = (*(f"cpu:{level}" for level in CPU_LEVELS), *(f"script:{name}" for name in SCRIPTS))
OPPONENTS = {spec: parse_spec(spec, PRESETS) for spec in (*FREE_OPPONENTS, *PRESETS)}
DEFAULT_OPPONENT = "cpu:beginner"
UNNAMED_CLIENT = "MCP client"
HOW_TO_BE_RATED = (
    "For rated games, add --name and the model's name after `decision-ra mcp` in the client's settings, "
    "and restart the client."
)

_LEFT_BY_A_REFUSAL = {".lock", "engine.log", "validation_report.json", MARKER_NAME}
_OTHER_OUT = "To start a new game, leave `out` out or name a new folder."


@dataclass(frozen=True)
class ServerSettings:
    """What the person chose, and no tool can change."""

    root: Path
    """The folder that the server was started in, with links resolved."""
    max_cost: float | None = None
    turn_timeout: float | None = None
    video: bool = True
    name: str | None = None

    def opponents(self) -> tuple[str, ...]:
        return tuple(OPPONENTS) if self.max_cost else FREE_OPPONENTS


@dataclass(frozen=True)
class GameRequest:
    """The arguments of `new_game` that define a game. None means not given."""

    opponent: str | None = None
    engine: str | None = None
    seed: int | None = None
    map: str | None = None
    max_ticks: int | None = None
    handicap: tuple[int, ...] | None = None

    @classmethod
    def recorded(cls, config: RuntimeConfig) -> "GameRequest":
        spec, limits = config.players["b"].spec, config.limits
        handicap = tuple(config.players[slot].handicap for slot in SLOTS)
        return cls(spec, config.engine.name, config.seed, config.map.name, limits.max_ticks, handicap)

    def conflicts(self, *known: "GameRequest") -> list[str]:
        """The given arguments that no description of a game agrees with. A seed of 0 may be a filler."""
        return [
            name
            for name, value in asdict(self).items()
            if value and all(value != getattr(each, name) for each in known)
        ]


def client_player(client: str | None, given: str | None = None) -> PlayerConfig:
    """Under the name that the person has `given`, or else the client's own."""
    name = PrivateStrings([]).hide(display_name(redact(given or client or ""))) or UNNAMED_CLIENT
    if any(name.casefold() == each.name.casefold() for each in OPPONENTS.values()):
        name += " (MCP)"  # It must not pass for that player, nor be renamed in games against it.
    return PlayerConfig(kind="mcp", spec="mcp", name=name, named_by="person" if given else "client")


def find_folder(root: Path, out: str) -> Path:
    """With links resolved, so that the path that was checked is the one that is used."""
    with suppress(OSError, RuntimeError):  # A name that is too long, or a loop of links.
        if out.isprintable() and not out.startswith("~") and root in (path := (root / out).resolve()).parents:
            if not path.exists() or path.is_dir():
                return path
            raise Refused(f"{one_line(out, 80)!r} is a file.", hint=_OTHER_OUT)
    raise Refused(
        f"{one_line(out, 80)!r} is not a folder under {root}, where the server was started.",
        hint="Give `out` as a relative path that stays there, such as my-games/first.",
    )


def plan_match(
    request: GameRequest, path: Path, game_id: str, player: PlayerConfig, settings: ServerSettings
) -> MatchOptions:
    """Of a new game, or of the client's own game in `path`. The caller adds the cost limit.

    Both players are always given, so the match refuses a folder that records any others.
    """
    files = list(path.iterdir()) if path.exists() else []
    if any(file.is_symlink() or not (file.is_file() or file.is_dir()) for file in files):
        raise Refused(f"{path} holds a link or a special file, which could lead outside.", hint=_OTHER_OUT)
    folder = locate(path)
    if resume := folder.config.exists():
        request = _own_game(path, folder.read_config(), request, player)
    elif {file.name for file in files} - _LEFT_BY_A_REFUSAL:
        raise Refused(f"{path} holds other files, which a game could overwrite.", hint=_OTHER_OUT)
    return MatchOptions(
        a=player,
        b=_opponent(request.opponent or DEFAULT_OPPONENT, settings, plays=not folder.result.exists()),
        out=path,
        game_id=None if resume else game_id,
        resume=resume,
        engine=request.engine,
        seed=request.seed,
        map=request.map,
        factions=DEFAULT_FACTIONS,
        handicap=request.handicap,
        max_ticks=request.max_ticks,
        turn_timeout=settings.turn_timeout or Limits().turn_timeout,
        video=settings.video,
    )


def remove_if_unused(path: Path) -> None:
    """A game that was refused should leave no folder."""
    with suppress(OSError):
        files = list(path.iterdir())
        if {file.name for file in files} <= _LEFT_BY_A_REFUSAL - {MARKER_NAME}:
            for file in files:
                file.unlink()
            path.rmdir()


def is_same_player(seated: PlayerConfig, player: PlayerConfig) -> bool:
    """A client's player has no handicap until a game gives it one."""
    return (seated.kind, seated.with_handicap(0).name) == (player.kind, player.name)


def _own_game(path: Path, config: RuntimeConfig, request: GameRequest, player: PlayerConfig) -> GameRequest:
    seated, recorded = config.players["a"], GameRequest.recorded(config)
    if not is_same_player(seated, player):
        raise Refused(
            f"{path} holds a game of another player, {one_line(seated.name, 60)!r}. You are {player.name!r}.",
            hint=_OTHER_OUT,
        )
    known = OPPONENTS.get(config.players["b"].spec)
    if known is None or known.identity() != config.players["b"].identity():
        raise Refused(
            f"The opponent that {path} records is not a cpu, a script or a preset.", hint=_OTHER_OUT
        )
    if conflicts := request.conflicts(recorded):
        raise Refused(
            f"The game in {path} began with another {' and '.join(conflicts)}.",
            hint=f"To continue it, give only `out`. {_OTHER_OUT}",
        )
    return recorded


def _opponent(spec: str, settings: ServerSettings, *, plays: bool) -> PlayerConfig:
    if spec not in OPPONENTS:
        raise Refused(
            f"There is no opponent {one_line(redact(spec), 80)!r}.",
            hint=f"Choose from {', '.join(settings.opponents())}.",
        )
    if plays and spec not in settings.opponents():
        raise Refused(
            f"{spec} is a paid model, and this server was started without --max-cost.",
            hint=f"Only a person can change that. The free ones are {', '.join(FREE_OPPONENTS)}.",
        )
    return OPPONENTS[spec]
