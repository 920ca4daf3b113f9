"""What ratings show, in plain text, for the terminal and the pages alike."""

from decision_ra.ratings.table import LadderUse, RatedPlayer, Ratings
from decision_ra.records.ladder import ANCHOR, ANCHOR_RATING

CLEAR_GAP = "At a clear gap, the games show every player above to be better than every player below."
_MOST_NAMED = 4


def describe_best(ratings: Ratings, group: int) -> str:
    """Who is best in the group, and how sure that is. Only the differences count, which no pin can prove."""
    players = [player for player in ratings.players if player.group == group]
    first, ids = players[0].name, {player.id for player in players}
    # A game between two of them is in the tallies of both, and one against a rung in only one.
    count = round(
        sum(
            (t.wins + t.draws + t.losses) / (1 + (key in ids))
            for each in players
            for key, t in each.against.items()
        )
    )
    if len(players) == 1:
        return describe_rating(players[0])
    games, do = (f"the {count:,} rated games", "do") if count > 1 else ("the one rated game", "does")
    where = "" if ratings.connected else " in this group"
    leads = [pair for pair in ratings.pairs if pair.a == first]
    rivals, beaten = [pair.b for pair in leads if pair.low <= 0], [pair.b for pair in leads if pair.low > 0]
    if not rivals:
        others = beaten[0] if len(beaten) == 1 else f"each of the other {len(beaten)}"
        return (
            f"{first} is the best player{where or ' here'}: "
            f"{games} show with 95% confidence that it is better than {others}."
        )
    # One pin only shifts the scale, but two can put a player first against the games.
    is_pinned = sum(player.name in ratings.pins for player in players) + bool(players[0].level) > 1
    if len(tied := [player.name for player in players if player.rank == 1]) > 1:
        doubt = "but pins set part of this order" if is_pinned else f"and {games} {do} not show who is best"
        return f"{_some(tied, 'and')} share the highest rating{where}, {doubt}."
    text = (
        f"{first} has the highest rating{where}, but {'pins set part of this order, and ' * is_pinned}"
        f"{games} {do} not show that it is better than {_some(rivals, 'or')}."
    )
    if beaten:
        text += f" They do show, with 95% confidence, that it is better than {_some(beaten, 'and')}."
    return text


def describe_rating(player: RatedPlayer) -> str:
    """Of a player on the ladder's scale."""
    games = f"{player.games:,} game{'s' * (player.games != 1)}"
    text = (
        f"{player.name} is rated {player.rating:.0f} after {games}, "
        f"with a 95% interval of {player.low:.0f} to {player.high:.0f}: {player.level}."
    )
    if player.games in (player.wins, player.losses):
        done, way = ("won", "stronger") if player.wins else ("lost", "weaker")
        text += f" It has {done} every game, so it may be far {way}."
    return text


def describe_ladder(ladder: LadderUse) -> str:
    fixed = f" It fixes {listed(ladder.players)}." if ladder.players else ""
    return (
        f"Ratings are measured against a ladder of free opponents, on which {ANCHOR} is {ANCHOR_RATING}."
        f"{fixed} This is {ladder.description}, and the intervals include that calibration's error."
    )


def describe_intervals(ratings: Ratings) -> list[str]:
    """Sentences on what makes these intervals differ from the usual ones, if anything does."""
    notes = [describe_ladder(ratings.ladder)] if ratings.ladder else []
    if ratings.pins:
        pins = listed([f"{name} at {rating:g}" for name, rating in ratings.pins.items()])
        notes.append(f"The scale is pinned, with {pins}. The ratings' intervals take that as exact.")
    if ratings.sequential:
        notes.append("The intervals are widened, because a tournament's results decided when it stopped.")
    return notes


def _some(names: list[str], word: str) -> str:
    if len(names) > _MOST_NAMED:
        names = [*names[: _MOST_NAMED - 1], f"{len(names) - _MOST_NAMED + 1} others"]
    return listed(names, word)


def listed(names: list[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
