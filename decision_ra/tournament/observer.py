"""How a tournament reports its progress. The tournament itself prints nothing."""

from decision_ra.tournament.board import Board, Entry
from decision_ra.tournament.rating.table import Ratings


class TournamentObserver:
    """Every call comes from the thread that runs the tournament."""

    def notice(self, text: str) -> None: ...

    def started(self, board: Board, jobs: int) -> None: ...

    def game_started(self, entry: Entry) -> None: ...

    def game_ended(self, entry: Entry, board: Board) -> None: ...

    def beat(self, board: Board, state: str) -> None:
        """Twice a second."""

    def ended(self, board: Board, ratings: Ratings | None) -> None: ...
