"""ratings.json, and how it is computed from the games."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from decision_ra.catalogue.entry import FinishedEntry, Pool, Reason, count_reasons
from decision_ra.game.base import Frozen, Slot, opponent
from decision_ra.ratings.fit import Estimate
from decision_ra.ratings.ladder import Scale, describe_level, is_beyond
from decision_ra.ratings.pins import parse_pins
from decision_ra.ratings.profiles import BaselineSource, Profile, build_profile, choose_baseline
from decision_ra.ratings.ranking import Ranking, side_swapped
from decision_ra.ratings.selection import Selection
from decision_ra.ratings.short_cap import short_cap_warning
from decision_ra.ratings.unfinished import Unfinished, find_unfinished, unfinished_sides
from decision_ra.records import Record
from decision_ra.records.config import PlayerConfig
from decision_ra.records.cost import Cost
from decision_ra.records.ladder import Ladder
from decision_ra.records.names import Answerer, describe_settings, distinct_names
from decision_ra.records.public import changed
from decision_ra.records.result import PlayerResult
from decision_ra.results.baseline import Baseline
from decision_ra.system.text import one_line

JSON_NAME, CSV_NAME, PAGE_NAME = "ratings.json", "ratings.csv", "leaderboard.html"


class Tally(Frozen):
    wins: int = 0
    draws: int = 0
    losses: int = 0


class RatedPlayer(Answerer, Tally):
    name: str
    rating: float
    low: float
    high: float
    level: str | None = None
    """What a rating on the ladder's scale means. It completes "The player is ..."."""
    beyond_ladder: int = 0
    """1 above its top and -1 off its bottom, where the rating says little."""
    games: int
    id: str
    """The same for one model with the same settings, prompt and handicap, whatever it is called."""
    spec: str
    settings: str
    handicap: int = 0
    group: int
    """From 1. Ratings compare only within a group, since no game connects two groups."""
    rank: int
    """Within the group. Equal ratings share a rank."""
    tier: int
    """From 1, within the group. The games show each player to be better than all those in later tiers."""
    cost_per_game_usd: float | None
    """None when it is unknown for any of its games, as for an agent that reports none."""
    cost_is_estimate: bool
    cost_is_self_reported: bool = False
    turns: int
    failed_turns: int
    idle_turns: int
    waited_turns: int = 0
    timeouts: int
    """These five counts include the player's unfinished games."""
    profile: Profile
    against: dict[str, Tally]
    """By the opponent's id."""

    @property
    def caption(self) -> str:
        """What plays under the name."""
        return self.describe(self.settings) or ", ".join(filter(None, (self.spec, self.settings)))


class Comparison(Frozen):
    """How far `a` is rated above `b`, with the 95% interval. Both are names."""

    a: str
    b: str
    difference: float
    low: float
    high: float


class FixedPoint(Frozen):
    name: str
    rating: float


class LadderUse(Frozen):
    version: int
    is_own_calibration: bool
    description: str
    rungs: dict[str, FixedPoint]
    """Those that were played, by id, from the strongest. They are not among the players."""
    players: list[str]
    """The names of the players that are fixed, because they are a rung's opponent."""


class LeftOut(Frozen):
    path: str
    """From the folder or zip that was given, so that it shows nothing else of the user's machine."""
    reason: Reason
    detail: str = ""


class Ratings(Record):
    conditions: Pool
    games: int
    swapped_pairs: int
    """Seeds that two players played from both sides."""
    connected: bool
    groups: list[list[str]]
    """The names in each set of players that games connect."""
    west_win_rate: float
    """A draw is half a win."""
    decided_on_score: float
    adjudicated_games: int
    baseline: BaselineSource
    unfinished: Unfinished
    players: list[RatedPlayer]
    pairs: list[Comparison]
    """Every two players of one group, whether or not they met. `a` comes before `b` in `players`."""
    ladder: LadderUse | None = None
    pins: dict[str, float]
    """The ratings that the user fixed, by name."""
    unused_pins: dict[str, float] = {}
    """Saved pins of players who are in none of these games, by id."""
    sequential: bool
    """Whether the intervals are the wider ones that hold after --until-separated."""
    left_out: dict[Reason, int]
    left_out_games: list[LeftOut]

    def warnings(self) -> list[str]:
        """Whatever shows these ratings shows these too. They are plain text."""
        short_cap = short_cap_warning(self.conditions.engine, self.conditions.max_ticks)
        return [*filter(None, [short_cap]), *self.unfinished.warnings()]

    def everyone(self) -> dict[str, RatedPlayer | FixedPoint]:
        """The players and then the rungs, by id."""
        return {
            **{player.id: player for player in self.players},
            **(self.ladder.rungs if self.ladder else {}),
        }


class _Seat(NamedTuple):
    """One player's side of one game."""

    game: FinishedEntry
    slot: Slot

    @property
    def result(self) -> PlayerResult:
        return self.game.result.players[self.slot]


def compute_ratings(
    selection: Selection,
    left_out: list[LeftOut],
    pins: Sequence[str] | Mapping[str, float] = (),
    known_as: Mapping[str, PlayerConfig] | None = None,
) -> Ratings:
    """`pins` are NAME=RATING texts, which must all fit, or ratings by id, which apply where they can.

    `known_as` keeps the names the same as in other ratings.
    """
    games = selection.games
    seats_of = _seats(games)
    known_as = known_as or {key: _usual_config(seats) for key, seats in seats_of.items()}
    names = distinct_names(known_as)
    scale = Scale.of(
        games, has_pins=any(key in seats_of for key in pins) if isinstance(pins, Mapping) else bool(pins)
    )
    groups = scale.groups
    pinned = pins if isinstance(pins, Mapping) else parse_pins(pins, known_as, names, scale)
    is_sequential = selection.is_sequential
    baseline, baseline_source = choose_baseline(games)
    players, pairs, unfinished = [], [], unfinished_sides(selection)
    for number, members in enumerate(groups, 1):
        ranking = Ranking(members, games, pinned, scale, is_sequential=is_sequential)
        found = ranking.ratings
        for (a, b), (lead, low, high) in ranking.differences.items():
            pairs.append(Comparison(a=names[a], b=names[b], difference=lead, low=low, high=high))
        for key, tier in ranking.tiers().items():
            rank = 1 + sum(other.rating > found[key].rating for other in found.values())
            config = known_as[key].model_copy(update={"name": names[key]})
            sides = unfinished.get(key, [])
            player = _rated(key, config, seats_of[key], found[key], number, rank, tier, sides, baseline)
            is_on_ladder = members not in scale.free_groups
            players.append(_with_level(player, scale.ladder) if scale.ladder and is_on_ladder else player)
    return Ratings(
        conditions=games[0].pool,
        games=len(games),
        swapped_pairs=sum(len(pair) == 2 for pair in side_swapped(games)),
        connected=len(groups) == 1,
        groups=[[p.name for p in players if p.group == number] for number in range(1, len(groups) + 1)],
        west_win_rate=sum(game.points("a") for game in games) / len(games),
        decided_on_score=sum(game.result.end_reason == "score" for game in games) / len(games),
        adjudicated_games=sum(game.result.end_reason == "adjudication" for game in games),
        baseline=baseline_source,
        unfinished=find_unfinished(selection, {key: names[key] for key in seats_of}),
        players=players,
        pairs=pairs,
        ladder=_ladder_use(
            scale, [p.name for p in players if p.id in scale.stand_ins and p.id not in pinned]
        ),
        pins={p.name: pinned[p.id] for p in players if p.id in pinned},
        unused_pins={key: rating for key, rating in pinned.items() if key not in seats_of},
        sequential=is_sequential,
        left_out=count_reasons(game.reason for game in left_out),
        left_out_games=left_out,
    )


def _with_level(player: RatedPlayer, ladder: Ladder) -> RatedPlayer:
    beyond = is_beyond(ladder, player.rating, player.against, player.wins, player.games)
    return changed(player, level=describe_level(ladder, player.rating, beyond), beyond_ladder=beyond)


def _ladder_use(scale: Scale, fixed_players: list[str]) -> LadderUse | None:
    if not (ladder := scale.ladder):
        return None
    rungs = sorted(scale.rungs.values(), key=lambda rung: -rung.rating)
    return LadderUse(
        version=ladder.version,
        is_own_calibration=bool(ladder.own_games),
        description=ladder.describe(),
        rungs={rung.id: FixedPoint(name=rung.name, rating=rung.rating) for rung in rungs},
        players=fixed_players,
    )


def _seats(games: Iterable[FinishedEntry]) -> dict[str, list[_Seat]]:
    seats_of: dict[str, list[_Seat]] = defaultdict(list)
    for game in games:
        for slot, key in game.player_ids.items():
            seats_of[key].append(_Seat(game, slot))
    return seats_of


def usual_configs(games: Iterable[FinishedEntry]) -> dict[str, PlayerConfig]:
    """Each player by its id, under the name that it has most often had, or the latest name in a tie."""
    return {key: _usual_config(seats) for key, seats in _seats(games).items()}


def _usual_config(seats: list[_Seat]) -> PlayerConfig:
    named = [(seat.game.rated_as(seat.slot), seat.game.result.finished_at) for seat in seats]
    uses = Counter(player.name for player, _ in named)
    return max(named, key=lambda each: (uses[each[0].name], each[1], each[0].name))[0]


def _rated(
    key: str,
    config: PlayerConfig,
    seats: list[_Seat],
    found: Estimate,
    group: int,
    rank: int,
    tier: int,
    unfinished: list[PlayerResult],
    baseline: Baseline,
) -> RatedPlayer:
    results = [seat.result for seat in seats]
    against: dict[str, list[_Seat]] = defaultdict(list)
    for seat in seats:
        against[seat.game.player_ids[opponent(seat.slot)]].append(seat)
    cost = Cost.sum(Cost.of(result.llm, config) for result in results)
    played = results + unfinished
    return RatedPlayer(
        **dict(Answerer.of(config, [result.llm for result in results])),
        **found._asdict(),
        **_tally(seats).model_dump(),
        name=config.name,
        games=len(seats),
        id=key,
        spec=one_line(config.spec),
        settings=one_line(describe_settings(config)),
        handicap=config.handicap,
        group=group,
        rank=rank,
        tier=tier,
        cost_per_game_usd=None if cost.known_usd is None else round(cost.known_usd / len(seats), 6),
        cost_is_estimate=cost.is_estimate,
        cost_is_self_reported=cost.is_self_reported,
        turns=sum(result.turns for result in played),
        failed_turns=sum(result.failed_turns for result in played),
        idle_turns=sum(result.idle_turns for result in played),
        waited_turns=sum(result.waited_turns for result in played),
        timeouts=sum(result.llm.timeouts for result in played),
        profile=build_profile(seats, baseline),
        against={other: _tally(against[other]) for other in sorted(against)},
    )


def _tally(seats: list[_Seat]) -> Tally:
    points = Counter(seat.game.points(seat.slot) for seat in seats)
    return Tally(wins=points[1], draws=points[0.5], losses=points[0])
