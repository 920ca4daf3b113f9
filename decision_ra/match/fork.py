"""A fork: a game whose first turns come from another game's log. Once it is written, it is simply resumed."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from decision_ra.commander import INTERFACE_VERSION
from decision_ra.engines import load_backend
from decision_ra.engines.protocol import Backend
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, Slot
from decision_ra.match import plan
from decision_ra.match.log import encode_row
from decision_ra.match.options import MatchOptions
from decision_ra.players.source import with_source_hash
from decision_ra.players.trust import require_trusted
from decision_ra.records.config import EarlierInterface, ForkOrigin, PlayerConfig, RuntimeConfig
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.hidden import locate
from decision_ra.records.log import Decision
from decision_ra.records.sources import open_game
from decision_ra.results.history import GameHistory, LoggedTurn, read_game
from decision_ra.system.files import whole_lines, write_atomically


@dataclass(frozen=True)
class Fork:
    config: RuntimeConfig
    turns: list[LoggedTurn]
    """The inherited ones."""
    backend: Backend

    @property
    def rows(self) -> list[Decision]:
        return [turn.rows[slot] for turn in self.turns for slot in SLOTS]


def read_fork(options: MatchOptions, game_id: str) -> Fork:
    """The fork that `fork_from` and `turn` ask for. The source is only read, so it may be in play."""
    assert options.fork_from is not None
    assert options.turn is not None
    source = read_game(locate(options.fork_from).path)
    turns = _turns_before(source, options.turn)
    backend = load_backend(source.config.engine.name)
    return Fork(plan_fork(source.config, options.turn, options, game_id, backend), turns, backend)


def plan_fork(
    source: RuntimeConfig, turn: int, options: MatchOptions, game_id: str, backend: Backend
) -> RuntimeConfig:
    """A player that `options` leaves out is the source's. The source's caps and cutoff do not carry over."""
    plan.check_same_rules(source, backend)
    if source.interface_version > INTERFACE_VERSION:
        plan.require_same_install("interface version", source.interface_version, INTERFACE_VERSION)
    for what, then, now in plan.fixed_options(source, options, backend):
        if now not in (None, then):
            raise Refused(
                f"Cannot fork: the game began with {what} {then}, not {now}.",
                hint="Leave that option out. A fork can change only the players and the run's limits.",
            )
    given = plan.given_players(options)
    players = {slot: _player(slot, source.players[slot], given.get(slot)) for slot in SLOTS}
    same_game = {
        "seed": source.seed,
        "map": source.map.name,
        "factions": ",".join(source.players[slot].faction for slot in SLOTS),
        "handicap": tuple(source.players[slot].handicap for slot in SLOTS),
        "key_variables": (*source.key_variables, *options.key_variables),
    }
    config = plan.plan_game(options.model_copy(update=same_game), players, game_id, backend)
    earlier = source.forked_from
    while earlier and earlier.turn >= turn:
        earlier = earlier.forked_from
    origin = ForkOrigin(
        game_id=source.game_id, turn=turn, players=source.players_at(max(1, turn - 1)), forked_from=earlier
    )
    limits = options.limits(source.limits.without_caps())
    update = {"limits": limits, "forked_from": origin, "mixed_with": _older_interfaces(source, turn)}
    rule = None if options.adjudicate is False else source.adjudication or config.adjudication
    return config.model_copy(update=update | {"adjudication": rule, "reseeds": source.reseeds})


def write_fork(config: RuntimeConfig, rows: Iterable[Decision], folder: GameFolder) -> None:
    """Make a folder that a resume plays from `config.first_turn`. It is safe to repeat after a crash."""
    if folder.config.exists() or folder.journal.exists():
        raise Refused(f"{folder.path} already holds a game.", hint="Choose another --out.")
    folder.path.mkdir(parents=True, exist_ok=True)
    lines = [encode_row(row) for row in rows]
    write_atomically(folder.decisions, b"".join(line + b"\n" for line in lines))
    origin = config.forked_from and config.forked_from.model_copy(update={"log_hash": _hash(lines)})
    # Last, since it is what marks the folder as holding a game.
    write_record(folder.config, config.model_copy(update={"forked_from": origin}))


def inherited_rows_changed(config: RuntimeConfig, folder: GameFolder) -> bool:
    origin = config.forked_from
    return origin is not None and hash_inherited_rows(folder, origin.turn) != origin.log_hash


def hash_inherited_rows(folder: GameFolder, first_turn: int) -> str:
    return _hash(islice(whole_lines(folder.decisions), len(SLOTS) * (first_turn - 1)))


def require_same_fork(config: RuntimeConfig, options: MatchOptions) -> None:
    """For a resume that repeats --from and --turn. The source may be gone by now."""
    if options.fork_from is None:
        return
    source, origin = open_game(options.fork_from), config.forked_from
    if origin is None:
        what = "is not a fork"
    elif origin.turn != options.turn or (
        source.config.is_file() and source.read_config().game_id != origin.game_id
    ):
        what = f"was forked from {origin.game_id} at turn {origin.turn}"
    else:
        return
    raise Refused(
        f"Cannot resume: the game in --out {what}.",
        hint="Leave --from and --turn out to continue it, or choose another --out.",
    )


def require_outside(source: object, out: Path) -> None:
    """Call before anything is written to `out`, even a lock or the reason for a refusal."""
    if isinstance(source, str | os.PathLike) and Path(os.path.realpath(out)).is_relative_to(
        os.path.realpath(source)
    ):
        raise Refused(
            f"A fork never changes its source {source}, so it cannot be written to {out}.",
            hint="Give an --out outside that folder.",
        )


def _hash(lines: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\n".join(line.strip() for line in lines)).hexdigest()


def _turns_before(source: GameHistory, turn: int) -> list[LoggedTurn]:
    is_over = source.result is not None and source.result.end_reason not in ("cutoff", "adjudication")
    turns = list(islice(source.iter_turns(), turn if is_over else turn - 1))
    latest = len(turns) if is_over else len(turns) + 1
    if not latest:
        raise Refused(f"{source.folder.decisions} is missing or empty.", hint="Restore it from a copy.")
    if turn > latest:
        state = "ended in" if is_over else "is logged up to"
        raise Refused(
            f"Cannot fork at turn {turn}: the game {source.config.game_id} {state} turn {len(turns)}.",
            hint=f"Give a --turn from 1 to {latest}.",
        )
    return turns[: turn - 1]


def _player(slot: Slot, original: PlayerConfig, given: PlayerConfig | None) -> PlayerConfig:
    if given is not None and given.level != original.level:
        if original.level:
            raise Refused(
                f"Player {slot} is {original.spec}, which cannot be replaced. It plays inside the engine, "
                "so its orders are not in the log, and the earlier turns cannot be replayed without it.",
                hint=f"Leave --{slot} out.",
            )
        raise Refused(
            f"{given.spec} cannot replace player {slot}. It plays inside the engine, "
            "which can seat it only at the start of a game.",
            hint="Use a script, such as script:expert.",
        )
    if given is None:
        _require_startable(slot, original)
        # Without its seat, since the fork records the system prompt that it gives.
        given = PlayerConfig(**{name: getattr(original, name) for name in PlayerConfig.model_fields})
        given = with_source_hash(given)
    given = given.with_handicap(original.handicap)
    # A program replaces itself only if its source is known to differ.
    return given.with_source(None) if given.may_be(original) else given


def _require_startable(slot: Slot, player: PlayerConfig) -> None:
    if player.traits.connects:
        again = f"--{slot} remote to invite it again, or " * (player.kind == "remote")
        who = "a guest" if again else "an agent that played over MCP"
        raise Refused(
            f"Player {slot} was {who}, and a fork cannot call it.",
            hint=f"Add {again}--{slot} SPEC to say who plays in its place.",
        )
    if player.is_python_object:
        raise Refused(
            f"Player {slot} was the Python object {player.name}, which the game's folder does not hold.",
            hint=f"Add --{slot} python:FILE.py:Class or another spec. "
            f"From Python, pass the object: play_match({slot}=player, fork_from=DIR, turn=N).",
        )
    player.require_playable(slot)
    require_trusted(player, f"--{slot}")


def _older_interfaces(source: RuntimeConfig, turn: int) -> tuple[EarlierInterface, ...]:
    """Inherited turns replay under the interface version that they were played with."""
    spans = list(source.mixed_with)
    if source.interface_version < INTERFACE_VERSION:
        spans.append(plan.earlier_interface(source, turn - 1))
    kept: list[EarlierInterface] = []
    for span in spans:
        if (kept[-1].last_turn if kept else 0) < turn - 1:
            kept.append(span.model_copy(update={"last_turn": min(span.last_turn, turn - 1)}))
    return tuple(kept)
