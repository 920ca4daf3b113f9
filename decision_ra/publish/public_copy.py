"""A game's download: a zip of the files that `verify` reads, as a `PublicGame` shows them.

Every record is written again through its model, so that a field which this release does not know is left out.
"""

from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from decision_ra.engines.lite.short_replay import write_short_replay
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, Frozen
from decision_ra.match.audit.findings import describe_differences
from decision_ra.match.audit.game import audit_records
from decision_ra.match.fork import hash_inherited_rows
from decision_ra.records.config import ForkOrigin, RuntimeConfig
from decision_ra.records.folder import GameFolder, read_record
from decision_ra.records.log import JournalEntry
from decision_ra.records.privacy import public_text
from decision_ra.records.public import changed
from decision_ra.records.validation import Validation
from decision_ra.results.evidence import file_hashes
from decision_ra.results.history import PublicGame, read_game
from decision_ra.results.metrics import build_metrics
from decision_ra.results.validation import game_parameters
from decision_ra.system.text import one_line

LARGE_BYTES = 500_000
"""With its report, a game whose zip is larger comes near 1 MB."""


def write_public_copy(game: PublicGame, copy: GameFolder) -> None:
    """Of a finished game that the catalogue has accepted, into an empty folder."""
    source, engine = game.folder, game.config.engine.name
    if source.decisions.is_file():
        _write_rows(copy.decisions, source.read_decisions())
    if source.journal.is_file():
        _write_rows(copy.journal, map(_without_servers_words, source.read_journal()))
    _write(
        copy.config,
        changed(game.config, forked_from=_rehashed(game.config.forked_from, copy), public_copy=True),
    )
    _write(copy.result, game.require_result())
    if source.decisions.is_file():
        _write(copy.metrics, build_metrics(game))
    if (replay := source.replay(engine)).is_file() and engine == "lite":
        write_short_replay(replay, game.config.setup(), copy.replay(engine))
    elif replay.is_file():
        copy.replay(engine).write_bytes(_renamed_openra_replay(replay, source.stored, game.config))
    if source.validation.is_file():
        _write_validation(read_record(source.validation, Validation), copy)


def why_unverifiable(game: PublicGame, copy: GameFolder) -> str | None:
    """A player's words decide its commands, their results and its next briefing, so hiding one may fail."""
    if not game.folder.has_hidden_words:
        return None
    audit = audit_records(read_game(copy.path), play_log=True)
    return describe_differences(audit.differences) or (
        audit.refusal.message.rstrip(".") if audit.refusal else None
    )


def write_download(copy: GameFolder, path: Path) -> None:
    """The journal repeats every reply of the log, so a download that would be large leaves those out."""
    _write_zip(copy.path, path)
    if path.stat().st_size > LARGE_BYTES and copy.journal.is_file():
        _remove_repeated_replies(copy)
        if copy.validation.is_file():
            _write_validation(read_record(copy.validation, Validation), copy)
        _write_zip(copy.path, path)


def _without_servers_words(entry: JournalEntry) -> JournalEntry:
    """After the status of a provider's error comes text that can hold anything, such as an account's id."""
    if entry.call and entry.call.error == "provider" and entry.call.detail:
        return changed(entry, call=changed(entry.call, detail=entry.call.detail.partition(":")[0]))
    return entry


def _rehashed(origin: ForkOrigin | None, copy: GameFolder) -> ForkOrigin | None:
    return origin and changed(
        origin,
        forked_from=_rehashed(origin.forked_from, copy),
        log_hash=origin.log_hash and hash_inherited_rows(copy, origin.turn),
    )


def _write_validation(report: Validation, copy: GameFolder) -> None:
    hashes = file_hashes(*sorted(path for path in copy.path.iterdir() if path != copy.validation))
    evidence = {
        check: changed(each, sha256={name: hashes.get(name, then) for name, then in each.sha256.items()})
        for check, each in report.evidence.items()
    }
    failed = ", ".join(name for name, passed in report.checks.items() if not passed)
    public = changed(
        report,
        reason=report.reason and f"These checks failed: {failed}.",
        evidence=evidence,
        parameters=game_parameters(copy),
        stages=tuple(changed(each, message=public_text(each.message)) for each in report.stages),
        output_files=(*hashes, copy.validation.name),
    )
    _write(copy.validation, public)


def _remove_repeated_replies(copy: GameFolder) -> None:
    """Every call stays with its cost, and one that failed keeps its text too."""
    rows = []
    for entry in copy.read_journal():
        if not entry.answer:
            texts = {"content", "reasoning"} if entry.call and not entry.call.error else set()
            rows.append(entry.model_dump_json(exclude_unset=True, exclude={"call": texts}) + "\n")
    copy.journal.write_bytes("".join(rows).encode())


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
            raise Refused(
                f"{path} has other players than runtime_config.json, so their names cannot be made public.",
                hint="Restore the folder from a copy, or leave this game out.",
            )
        new = new[: len(old)].decode(errors="ignore").encode().ljust(len(old))
        content = content.replace(b"\tName: %b\n" % old, b"\tName: %b\n" % new)
    return content


def _write(path: Path, record: Frozen) -> None:
    path.write_bytes(record.model_dump_json(indent=2, exclude_unset=True).encode() + b"\n")


def _write_rows(path: Path, rows: Iterator[Frozen]) -> None:
    with path.open("wb") as log:
        log.writelines(row.model_dump_json(exclude_unset=True).encode() + b"\n" for row in rows)


def _write_zip(folder: Path, path: Path) -> None:
    """It holds no times, so equal games give equal bytes."""
    with ZipFile(path, "w") as archive:
        for file in sorted(folder.iterdir()):
            member = ZipInfo(file.name)
            member.external_attr = 0o100644 << 16
            archive.writestr(member, file.read_bytes(), ZIP_DEFLATED, compresslevel=9)
