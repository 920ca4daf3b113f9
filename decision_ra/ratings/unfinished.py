"""What the ratings do not rest on yet: tournaments with games to play, and games stuck on time-outs."""

from collections import defaultdict
from collections.abc import Mapping

from decision_ra.game.base import Frozen
from decision_ra.ratings.selection import Selection
from decision_ra.records.config import BatchKind, id_with_handicap
from decision_ra.records.result import PlayerResult
from decision_ra.system.text import one_line


class UnfinishedTournament(Frozen):
    kind: BatchKind = "tournament"
    name: str
    """Of its folder."""
    finished_games: int
    games: int


class TimedOutPlayer(Frozen):
    name: str
    id: str
    timeouts: int
    games: int
    """The unfinished games in which it timed out."""
    is_rated: bool


class Unfinished(Frozen):
    tournaments: list[UnfinishedTournament]
    timed_out: list[TimedOutPlayer]

    def warnings(self) -> list[str]:
        """In plain text."""
        tournaments = [
            f"The {each.kind} {each.name} is unfinished, with {each.finished_games} of {each.games} games "
            "finished. These ratings may change."
            for each in self.tournaments
        ]
        players = [
            f"{each.name} timed out {each.timeouts} time{'s' * (each.timeouts != 1)} in {each.games} "
            f"unfinished game{'s' * (each.games != 1)}, "
            + ("which its rating leaves out." if each.is_rated else "and has no rating.")
            for each in self.timed_out
        ]
        return tournaments + players


def unfinished_sides(selection: Selection) -> dict[str, list[PlayerResult]]:
    """By player id."""
    sides = defaultdict(list)
    for game in selection.unfinished:
        for slot, side in game.sides.items():
            own, _ = selection.ids.identify(game.players[slot], side)
            sides[id_with_handicap(own, game.players[slot].handicap)].append(side)
    return sides


def find_unfinished(selection: Selection, rated_names: Mapping[str, str]) -> Unfinished:
    timed_out = []
    for key, own in sorted(unfinished_sides(selection).items()):
        if sides := [side for side in own if side.llm.timeouts]:
            name = rated_names.get(key) or one_line(sides[0].name)
            timeouts = sum(side.llm.timeouts for side in sides)
            timed_out.append(
                TimedOutPlayer(
                    name=name, id=key, timeouts=timeouts, games=len(sides), is_rated=key in rated_names
                )
            )
    batches = sorted(selection.batches, key=lambda each: (each.name, each.games, each.finished_games))
    tournaments = [UnfinishedTournament(**dict(each)) for each in batches if each.finished_games < each.games]
    return Unfinished(tournaments=tournaments, timed_out=timed_out)
