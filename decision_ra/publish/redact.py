"""A game's public copy: the files that `verify` reads, without anything private.

Every record is written again through its model, so that a field which this release does not know is left out.
"""

import gzip
import re
import shlex
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import orjson

from decision_ra.engines.lite.replay import damaged, read_header
from decision_ra.engines.lite.short_replay import remove_drawing
from decision_ra.errors import ArenaError, Refused
from decision_ra.game.base import SLOTS, Frozen, Slot
from decision_ra.match.audit.findings import describe_differences
from decision_ra.match.audit.game import audit_records
from decision_ra.match.fork import hash_inherited_rows
from decision_ra.publish.private import PrivateStrings, public_model, public_player, public_text
from decision_ra.records.config import ForkOrigin, RuntimeConfig, SeatedPlayer
from decision_ra.records.folder import REPLAY_NAMES, GameFolder, read_record
from decision_ra.records.log import Answer, Call, Decision, JournalEntry
from decision_ra.records.result import Result
from decision_ra.records.validation import Validation
from decision_ra.results.evidence import changed_files, contradiction, earlier_evidence, file_hashes
from decision_ra.results.history import GameHistory, read_game
from decision_ra.results.metrics import Metrics
from decision_ra.results.names import folder_label
from decision_ra.system.files import write_atomically
from decision_ra.system.text import digest, one_line

M = TypeVar("M", bound=Frozen)
Reply = TypeVar("Reply", bound=Answer | Call)

_HOST_FACTS = ("system", "machine", "cpus", "python")
_TEXTS = {
    *("briefing", "reply", "content", "reasoning", "thoughts", "notes", "commands"),
    *("model", "provider", "finish_reason", "detail", "error_detail"),
}
"""The fields of a row, an answer or a call that hold free text."""


def public_files(folder: GameFolder) -> list[Path]:
    """All that a public copy can hold. The configuration is last, since it marks a folder as a game."""
    logs = [folder.decisions, folder.journal, *map(folder.replay, REPLAY_NAMES)]
    return [*logs, folder.metrics, folder.validation, folder.result, folder.config]


def write_public_copy(game: Path, destination: Path) -> None:
    """Raises Refused, and writes nothing, if the game contradicts itself or its copy would not verify.

    The copy's game id and names can differ from the original's, so read them from the copy.
    """
    source, target = read_game(game), GameFolder(destination)
    if target.config.exists() and not target.read_config().public_copy:
        raise Refused(f"{destination} holds a game that is not a public copy.", hint="Choose another folder.")
    _require_consistent(source)
    with tempfile.TemporaryDirectory() as scratch:
        copy = _Copy(source, GameFolder(Path(scratch)))
        copy.write()
        copy.require_verifiable()
        destination.mkdir(parents=True, exist_ok=True)
        for made, path in zip(public_files(copy.folder), public_files(target), strict=True):
            if made.exists():
                write_atomically(path, made.read_bytes(), durable=False)
            else:
                path.unlink(missing_ok=True)


def _require_consistent(game: GameHistory) -> None:
    """The copy gets new hashes, and loses texts that might disagree. Neither may hide an edit."""
    folder, result = game.folder, game.result
    if result is None:
        differences = audit_records(game).differences
    elif doubt := contradiction(folder, game.config, result):
        differences = [doubt]
    else:
        hashes = file_hashes(folder.decisions)
        changed = [name for each in earlier_evidence(folder).values() for name in changed_files(each, hashes)]
        differences = [f"{name} has changed since it was checked" for name in changed]
        differences = differences or audit_records(game).differences
    if differences:
        raise Refused(
            f"The game in {folder.path} contradicts itself: {describe_differences(differences)}.",
            hint=f"Restore it from a copy. For details: decision-ra verify {shlex.quote(str(folder.path))}",
        )


class _Copy:
    def __init__(self, source: GameHistory, folder: GameFolder) -> None:
        self.folder, self._source, self._config = folder, source, source.config
        self._private = private_strings(source.config)
        self._words_changed = False

    def write(self) -> None:
        source, folder = self._source.folder, self.folder
        # The log comes before the journal, which in a game in play is always ahead of it.
        if source.decisions.is_file():
            _write_rows(folder.decisions, map(self._decision, source.read_decisions()))
        if source.journal.is_file():
            _write_rows(folder.journal, map(self._journal_entry, source.read_journal()))
        config = self._public_config()
        _write(folder.config, config)
        if self._source.result is None:
            return
        _write(folder.result, self._result(self._source.result, config))
        if source.metrics.is_file():
            metrics = read_record(source.metrics, Metrics)
            players = {s: _with(each, name=config.players[s].name) for s, each in metrics.players.items()}
            _write(folder.metrics, _with(metrics, game_id=config.game_id, players=players))
        if source.replay(config.engine.name).is_file():
            folder.replay(config.engine.name).write_bytes(self._replay(config))
        if folder.replay("lite").is_file():
            remove_drawing(folder.replay("lite"))
        if source.validation.is_file():
            _write(folder.validation, self._validation(read_record(source.validation, Validation), config))

    def require_verifiable(self) -> None:
        """A player's words decide its commands, their results and its next briefing."""
        if not self._words_changed:
            return
        audit = audit_records(read_game(self.folder.path), play_log=True)
        if audit.outcome == "verified":
            return
        why = describe_differences(audit.differences) or (audit.refusal and audit.refusal.message.rstrip("."))
        raise Refused(
            f"A player in {self._source.folder.path} wrote a private path, address or key, "
            f"and the game cannot be verified without it: {why}.",
            hint="Leave this game out, or play it again with a player that does not repeat such things.",
        )

    def _public_config(self) -> RuntimeConfig:
        config = self._config
        origin = config.forked_from and self._origin(config.forked_from)
        return _with(
            config,
            game_id=public_game_id(config.game_id, self._config),
            players=public_players(config.players, self._private),
            # A kernel's release can name a company or a machine.
            host={name: config.host[name].partition(" ")[0] for name in _HOST_FACTS if name in config.host},
            key_variables=(),
            mixed_with=tuple(
                _with(each, system_prompts=self._private.hide_in(each.system_prompts))
                for each in config.mixed_with
            ),
            forked_from=origin,
            public_copy=True,
        )

    def _origin(self, origin: ForkOrigin) -> ForkOrigin:
        return _with(
            origin,
            game_id=public_game_id(origin.game_id, self._config),
            players=public_players(origin.players, self._private),
            forked_from=origin.forked_from and self._origin(origin.forked_from),
            log_hash=origin.log_hash and hash_inherited_rows(self.folder, origin.turn),
        )

    def _decision(self, row: Decision) -> Decision:
        public = self._reply(row, row.turn, row.slot)
        self._words_changed |= public.reply != row.reply or public.notes != row.notes
        self._words_changed |= public.commands != row.commands or public.briefing != row.briefing
        return public

    def _journal_entry(self, entry: JournalEntry) -> JournalEntry:
        parts = {"pending": entry.pending, "call": entry.call, "answer": entry.answer}
        public = {name: self._reply(part, entry.turn, entry.slot) for name, part in parts.items() if part}
        return _with(entry, **public)

    def _reply(self, reply: Reply, turn: int, slot: Slot) -> Reply:
        fields = reply.model_dump(exclude_unset=True)
        if reply.model:
            fields["model"] = public_model(reply.model, self._config.players_at(turn)[slot].model)
        if reply.provider:
            fields["provider"] = public_text(reply.provider)
        for name in filter(fields.get, ("detail", "error_detail")):
            if reply.error == "provider":  # After the status come the server's words, which can be anything.
                fields[name] = fields[name].partition(":")[0]
            if reply.error in ("provider", "abandoned", "crash", "timeout"):
                fields[name] = public_text(fields[name])
        fields |= {name: self._private.hide_in(fields[name]) for name in fields.keys() & _TEXTS}
        for result in fields.get("results", ()):
            result["message"] = self._private.hide(result["message"])
        return type(reply).model_validate(fields)  # type: ignore[return-value]

    def _result(self, result: Result, config: RuntimeConfig) -> Result:
        players = {}
        for slot, side in result.players.items():
            models, providers = Counter[str](), Counter[str]()
            for name, count in side.llm.models.items():
                models[self._private.hide(public_model(name, self._config.players[slot].model))] += count
            for name, count in side.llm.providers.items():
                providers[self._private.hide(public_text(name))] += count
            use, player = (
                _with(side.llm, models=dict(models), providers=dict(providers)),
                config.players[slot],
            )
            players[slot] = _with(side, name=player.name, spec=player.spec, llm=use)
        winner = result.winner_slot and config.players[result.winner_slot].name
        return _with(result, game_id=config.game_id, winner=winner, players=players)

    def _replay(self, config: RuntimeConfig) -> bytes:
        path = self._source.folder.replay(config.engine.name)
        if config.engine.name == "openra":
            return _renamed_openra_replay(path, self._config, config)
        try:
            return _renamed_lite_replay(path, self._config, config)
        except Refused:
            raise
        except ArenaError as error:
            raise Refused(error.message, hint=error.hint) from None

    def _validation(self, report: Validation, config: RuntimeConfig) -> Validation:
        before, hashes = (file_hashes(*public_files(each)) for each in (self._source.folder, self.folder))
        # A hash that did not fit the original's file is kept, so it does not fit the copy's either.
        renewed = {then: hashes[name] for name, then in before.items() if name in hashes}
        evidence = report.evidence and {
            check: _with(each, sha256={name: renewed.get(then, then) for name, then in each.sha256.items()})
            for check, each in report.evidence.items()
        }
        failed = ", ".join(name for name, passed in report.checks.items() if not passed)
        specs = {f"player_{slot}": config.players[slot].spec for slot in SLOTS}
        limits = {"max_ticks": config.limits.max_ticks, "engine": config.engine.name}
        return _with(
            report,
            reason=report.reason and f"These checks failed: {failed}.",
            evidence=evidence,
            parameters={"game_id": config.game_id, **specs, **limits},
            stages=tuple(_with(each, message=public_text(each.message)) for each in report.stages),
            output_files=(*hashes, self.folder.validation.name),
        )


def private_strings(config: RuntimeConfig) -> PrivateStrings:
    return PrivateStrings(_everyone(config), config.key_variables)


def public_players(players: dict[Slot, SeatedPlayer], private: PrivateStrings) -> dict[Slot, SeatedPlayer]:
    public = {slot: public_player(players[slot], private) for slot in SLOTS}
    if public["a"].name == public["b"].name and players["a"].name != players["b"].name:
        return {slot: _with(each, name=f"{each.name} ({slot.upper()})") for slot, each in public.items()}
    return public


def public_game_id(game_id: str, config: RuntimeConfig) -> str:
    """A tournament's ids are made of its players' names."""
    public = public_text(game_id)
    for player in _everyone(config):
        unseated = _with(player, name=re.sub(r" \([AB]\)$", "", player.name))
        public = public.replace(folder_label(unseated, ()), folder_label(public_player(unseated), ()))
    return game_id if public == game_id else f"{public}-{digest(game_id)[:6]}"


def _everyone(config: RuntimeConfig) -> Iterator[SeatedPlayer]:
    game: RuntimeConfig | ForkOrigin | None = config
    while game:
        yield from game.players.values()
        game = game.forked_from


def _renamed_lite_replay(path: Path, original: RuntimeConfig, public: RuntimeConfig) -> bytes:
    header = read_header(path)
    if header.setup != original.setup():
        raise _other_players(path)
    if header.setup == public.setup():
        return path.read_bytes()
    try:
        first_line, _, records = gzip.decompress(path.read_bytes()).partition(b"\n")
    except (OSError, EOFError, zlib.error) as fault:
        raise damaged(path, fault) from fault
    opening = orjson.loads(first_line + b"]}")
    opening["header"]["setup"] = public.setup().model_dump()
    return gzip.compress(orjson.dumps(opening).removesuffix(b"]}") + b"\n" + records, 6, mtime=0)


def _renamed_openra_replay(path: Path, original: RuntimeConfig, public: RuntimeConfig) -> bytes:
    """The names are in YAML whose length is recorded, so each is overwritten with one of the same length."""
    content = path.read_bytes()
    for slot in SLOTS:
        if original.players[slot].name == public.players[slot].name:
            continue
        old, new = (
            one_line(each.players[slot].name).replace("#", r"\#").encode() for each in (original, public)
        )
        if b"\tName: %b\n" % old not in content:
            raise _other_players(path)
        new = new[: len(old)].decode(errors="ignore").encode().ljust(len(old))
        content = content.replace(b"\tName: %b\n" % old, b"\tName: %b\n" % new)
    return content


def _other_players(replay: Path) -> Refused:
    return Refused(
        f"{replay} has other players than runtime_config.json, so their names cannot be made public.",
        hint="Restore the folder from a copy, or leave this game out.",
    )


def _with(record: M, **changes: Any) -> M:
    return record.model_copy(update=changes)


def _write(path: Path, record: Frozen) -> None:
    path.write_bytes(record.model_dump_json(indent=2, exclude_unset=True).encode() + b"\n")


def _write_rows(path: Path, rows: Iterator[Frozen]) -> None:
    with path.open("wb") as log:
        log.writelines(row.model_dump_json(exclude_unset=True).encode() + b"\n" for row in rows)
