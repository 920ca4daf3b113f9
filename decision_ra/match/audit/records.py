"""The parts of an audit that need no engine: the replies, the journal, the costs and the metrics."""

from collections.abc import Iterator

from decision_ra.commander.older import READ_DIFFERENTLY
from decision_ra.game.base import SLOTS, Slot
from decision_ra.match.audit.findings import Audit, field_differences
from decision_ra.match.fork import inherited_rows_changed
from decision_ra.players.reply import read_reply
from decision_ra.players.reply.reader import MAX_LOGGED_LENGTH, read_command
from decision_ra.records.log import Answer, Call, Decision, Usage, calls_by_turn, total_usage
from decision_ra.results.history import GameHistory, read_game
from decision_ra.results.metrics import ESTIMATES, build_metrics, read_metrics
from decision_ra.results.result import player_result

_ROUNDING = 1e-6


def check_replies(game: GameHistory, audit: Audit) -> None:
    """That each row's commands are what its raw reply reads as."""
    was_read = False
    for row in game.folder.read_decisions():
        traits = game.config.players_at(row.turn)[row.slot].traits
        where = f"at turn {row.turn} player {row.slot}"
        if traits.in_engine or row.waited:
            if row.answer != Answer() or row.briefing is not None:
                why = "it waited" if row.waited else "the engine plays it"
                audit.differences.append(f"{where} has a reply, although {why}")
        elif (version := game.config.interface_at(row.turn)) in READ_DIFFERENTLY:
            audit.skip(f"how replies were read in interface version {version}")
        elif traits.reads_own_replies:
            audit.skip("how a guest's replies were read, which its own install did")
        elif len(row.reply) >= MAX_LOGGED_LENGTH - 1:
            audit.skip("how replies were read that were too long to log whole")
        elif _reads_as_logged(row):
            was_read = True
        else:
            audit.differences.append(f"{where}'s reply does not read as the log says")
    if was_read:
        audit.checked.append("that each reply reads as its logged commands")


def _reads_as_logged(row: Decision) -> bool:
    if row.error not in (None, "unreadable", "truncated") or (row.forfeit and not row.reply):
        return not row.commands
    # The row does not say whether the model had hit its token limit.
    readings = (read_reply(row.reply, cut_off=cut_off) for cut_off in (False, True))
    return any(_meaning(reading) == _meaning(row) for reading in readings)


def _meaning(answer: Answer) -> tuple[object, ...]:
    # Older games hold a command that was given as JSON text as that text. Their replay shows it refused.
    commands = [read_command(each) if isinstance(each, str) else each for each in answer.commands]
    return answer.error is None, commands, answer.thoughts, answer.notes


def _own_rows(game: GameHistory) -> Iterator[Decision]:
    return (row for row in game.folder.read_decisions() if row.turn >= game.config.first_turn)


def check_inherited(game: GameHistory, audit: Audit) -> None:
    if inherited_rows_changed(game.config, game.folder):
        audit.differences.append("the inherited rows have changed since the fork was made")
    elif game.config.first_turn > 1:
        audit.checked.append("that the inherited rows are unchanged since the fork was made")


def check_journal(game: GameHistory, audit: Audit) -> bool:
    """That the log holds the journal's answers and usage. Returns whether the journal covers every turn."""
    answers = {(each.turn, each.slot): each.answer for each in game.folder.read_journal() if each.answer}
    calls = calls_by_turn(game.folder.read_journal(), ())
    is_whole = True
    for row in _own_rows(game):
        key = row.turn, row.slot
        if key not in answers and not game.config.players[row.slot].traits.in_engine and not row.waited:
            is_whole = False
            continue
        logged = row.answer.model_dump() | {"usage": row.usage and row.usage.model_dump()}
        usage = total_usage(calls.get(key, ()))
        journaled = answers.get(key, Answer()).model_dump() | {"usage": usage and usage.model_dump()}
        where = f"player {row.slot}'s row of turn {row.turn}"
        audit.differences += field_differences(where, logged, "the journal", journaled)
    if is_whole:
        audit.checked.append("the log against the journal")
    else:
        audit.skip("calls that journal.jsonl no longer holds, so the costs only against the log")
    return is_whole


def check_totals(game: GameHistory, audit: Audit, *, journal_is_whole: bool) -> None:
    """That each player's score, turn counts and costs in result.json add up."""
    # Once there is a result, the history takes its totals from there.
    from_logs = read_game(game.folder.path)
    from_logs.result = None
    left_out = set() if journal_is_whole else {"llm"}
    left_out |= {"name", "spec", "faction"}
    for slot in SLOTS:
        recorded = game.require_result().players[slot]
        expected = player_result(from_logs, slot, recorded.stats)
        if recorded.play is None:
            expected = expected.model_copy(update={"play": None})
        audit.differences += field_differences(
            "result.json",
            recorded.model_dump(exclude=left_out),
            "adding it up again",
            expected.model_dump(exclude=left_out),
            f"players.{slot}",
        )
        if not journal_is_whole:
            audit.differences += _understated_usage(game, slot)
    audit.checked.append("the scores, turn counts and costs")


def _understated_usage(game: GameHistory, slot: Slot) -> Iterator[str]:
    logged = total_usage(Call(usage=row.usage) for row in _own_rows(game) if row.slot == slot)
    for name, least in logged or Usage():
        recorded = getattr(game.model_use(slot), name, least)
        if (recorded or 0) < (least or 0) - _ROUNDING:
            yield f"players.{slot}.llm.{name} is {recorded} in result.json, but the log alone has {least}"


def check_metrics(game: GameHistory, audit: Audit) -> None:
    if not game.folder.metrics.is_file():
        audit.skip("metrics.json, which is missing")
        return
    written, rebuilt = read_metrics(game), build_metrics(game)
    left_out = None
    if written.hash_estimates() == written.estimates_hash != rebuilt.estimates_hash:
        left_out = ESTIMATES | {"estimates_hash": True}
        if written.estimates_hash:
            audit.skip("the win probabilities and fights, which this release works out differently")
    recorded, expected = (each.model_dump(mode="json", exclude=left_out) for each in (written, rebuilt))
    audit.differences += field_differences("metrics.json", recorded, "the log", expected)
    audit.checked.append("metrics.json")
