"""--until-separated: choosing the next games from the results so far.

Games are chosen in stages, and only when all earlier ones have finished. So the number of jobs, the order
in which games end and any interruption change nothing.
"""

from collections.abc import Container, Sequence
from itertools import combinations, pairwise
from pathlib import Path
from typing import Literal

from decision_ra.batch.games import BatchGame
from decision_ra.catalogue.find import find_games
from decision_ra.catalogue.scan import scan
from decision_ra.game.base import SLOTS
from decision_ra.ratings.fit import Fit, Meeting, Pair, connected
from decision_ra.ratings.ranking import numbered_pairs
from decision_ra.ratings.selection import select
from decision_ra.records.batch import BatchRecord
from decision_ra.tournament.schedule import Tournament

Ending = Literal["separated", "rounds", "anchor", "unrated"]
ENDINGS: dict[Ending, str] = {
    "separated": "all neighbours are separated",
    "rounds": "some neighbours are not separated, but they have played all their --rounds",
    "anchor": "the anchor is too weak or too strong to separate some neighbours",
    "unrated": "the last games were left out of the ratings, so more would not help",
}


def next_meetings(
    pairs: Sequence[Pair], meetings: Sequence[Meeting], used_up: Container[Meeting], anchor: int | None = None
) -> list[Meeting] | Ending:
    """Those of `meetings` that play a pair in the next stage, or why none does.

    A meeting has its lower number first, and is in `used_up` once it has played all its rounds.
    """
    met = {(pair.first, pair.second) for pair in pairs}
    if unmet := [meeting for meeting in meetings if meeting not in met]:
        return [meeting for meeting in unmet if meeting not in used_up] or "rounds"
    fit = Fit(1 + max(map(max, met)), pairs, is_sequential=True)
    order = sorted({player for meeting in meetings for player in meeting}, key=lambda n: -fit.strengths[n])
    # Separated neighbours nearly always imply the rest, but the leaderboard's tiers need all of it.
    unsettled = _unsettled(fit, list(pairwise(order))) or _unsettled(fit, list(combinations(order, 2)))
    if not unsettled:
        return "separated"
    if anchor is not None:
        unsettled = [
            (player, anchor)
            for compared in unsettled
            if not _is_beyond_anchor(compared, anchor, fit, pairs)
            for player in compared
            if player != anchor
        ]
    wanted = sorted({(min(meeting), max(meeting)) for meeting in unsettled})
    return [meeting for meeting in wanted if meeting not in used_up] or ("rounds" if wanted else "anchor")


def _unsettled(fit: Fit, compared: list[Meeting]) -> list[Meeting]:
    leads = fit.differences(compared)
    return [meeting for meeting, lead in zip(compared, leads, strict=True) if lead.rounded().low <= 0]


def _is_beyond_anchor(compared: Meeting, anchor: int, fit: Fit, pairs: Sequence[Pair]) -> bool:
    """Whether both have won every game against the anchor, or lost every game, and are separated from it."""
    for meetings in ([(n, anchor) for n in compared], [(anchor, n) for n in compared]):
        upsets = (
            pair.second_points if (pair.first, pair.second) in meetings else pair.first_points
            for pair in pairs
            if anchor in pair[:2] and any(player in pair[:2] for player in compared)
        )
        if anchor not in compared and not any(upsets) and not _unsettled(fit, meetings):
            return True
    return False


class SequentialTournament(Tournament):
    """Its `games` are those that have begun or been chosen. Its `pairs` are all that --rounds allows."""

    def __init__(self, record: BatchRecord, out: Path) -> None:
        super().__init__(record.model_copy(update={"is_sequential": True}), out)
        self._ending: Ending | None = None
        self.add_more()

    def first_pairs(self) -> list[list[BatchGame]]:
        """A later run finishes the last stage before it chooses again."""
        chosen = {*self.plan.stage, *self.earlier}
        return [pair for pair in self.pairs if any(game.game_id in chosen for game in pair)]

    def possible_games(self) -> list[BatchGame]:
        return [game for pair in self.pairs for game in pair]

    def outlook(self) -> str:
        return ENDINGS[self._ending] if self._ending else "more may follow"

    def add_more(self) -> bool:
        if self._ending or any(game.state != "finished" for game in self.games):
            return False
        choice = self._next_pairs()
        if isinstance(choice, str):
            self._ending = choice
            return False
        stage = tuple(game.game_id for pair in choice for game in pair)
        self.plan = self.plan.model_copy(update={"stage": stage})
        self.record = self.record.model_copy(update={"plan": self.plan})
        self.add(choice)
        return True

    def _next_pairs(self) -> list[list[BatchGame]] | Ending:
        """It reads the games as the leaderboard does, so that the two agree."""
        entries = scan(find_games(self.game_folders()))
        selection = next(select(entries, interface_version=self.record.install.interface_version))
        rated = {game.path.name: game for game in selection.games}
        last = set(self.plan.stage).intersection(game.game_id for game in self.games)
        # A new interface version is no lasting obstacle, since it begins a new pool.
        lost = (game for game in selection.left_out if game.reason not in ("interface_version", "mixed"))
        if any(game.source.path.name in last for game in lost):
            return "unrated"
        ids = {key: key for key in self.record.entered}
        for game in self.games:
            if game.game_id in rated:
                ids |= {game.player_ids[slot]: rated[game.game_id].player_ids[slot] for slot in SLOTS}
        # Players who are no longer entered still count as evidence.
        members = next(
            group
            for group in connected([ids.values(), *(game.player_ids.values() for game in selection.games)])
            if set(ids.values()) <= set(group)
        )
        numbers = {key: members.index(rated_id) for key, rated_id in ids.items()}
        begun = set(self.games)
        next_pair: dict[Meeting, list[BatchGame] | None] = {}
        for pair in self.pairs:
            one, other = sorted(numbers[key] for key in pair[0].player_ids.values())
            next_pair[one, other] = next_pair.get((one, other)) or (None if pair[0] in begun else pair)
        choice = next_meetings(
            numbered_pairs(members, selection.games),
            list(next_pair),
            {meeting for meeting, pair in next_pair.items() if pair is None},
            numbers.get(self.plan.anchor or ""),
        )
        if isinstance(choice, str):
            return choice
        return [pair for meeting, pair in next_pair.items() if pair and meeting in choice]
