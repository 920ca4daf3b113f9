"""A tournament's settings, from the options and from its folder."""

from collections.abc import Iterable, Sequence
from functools import partial

from decision_ra.batch.planning import Planning, switch, with_handicaps
from decision_ra.batch.run import Schedule
from decision_ra.engines import load_backend
from decision_ra.errors import Refused
from decision_ra.events import Emit, Notice
from decision_ra.executor.protocol import installed_version
from decision_ra.match.plan import LITE_NOTICE, choose_engine, find_map, named_engine
from decision_ra.match.sides import DEFAULT_FACTIONS, read_factions
from decision_ra.players.specs import parse_spec
from decision_ra.ratings.short_cap import SHORTEST_SAFE_CAP
from decision_ra.records.batch import MAX_GAMES, BatchRecord, InstallVersion, TournamentPlan
from decision_ra.records.config import PlayerConfig
from decision_ra.records.names import entry_id
from decision_ra.tournament.schedule import Tournament
from decision_ra.tournament.sequential import SequentialTournament
from decision_ra.tournament.upgrade import require_one_season, require_same_rules

DEFAULT_SEED = 1
SEPARATING_ROUNDS = 50
"""The default with --until-separated. It nearly always separates players who are 200 Elo apart."""
MAX_PLAYERS = 100

Setup = tuple[InstallVersion, tuple[str, ...], tuple[str, ...]]
"""The install, the maps and the factions."""


async def plan_tournament(planning: Planning) -> Tournament:
    options, match, earlier = planning.options, planning.options.match, planning.earlier
    then = earlier.plan if earlier and isinstance(earlier.plan, TournamentPlan) else None
    players, anchor = _entered_players(planning, then)
    rounds = options.rounds or _default_rounds(options.until_separated, then)
    games = 2 * rounds * (len(players) - 1 if anchor else len(players) * (len(players) - 1) // 2)
    if games > MAX_GAMES:
        raise Refused(
            f"That is {games} games, and a tournament takes up to {MAX_GAMES}.", hint="Lower --rounds."
        )
    if earlier and then and not planning.is_new:
        install, maps, factions = await _continued_setup(planning, earlier, then), then.maps, then.factions
    else:
        engine = earlier.install.engine if earlier and not match.engine else named_engine(match.engine)
        maps, factions = (then.maps, then.factions) if then else ((), ())
        resolve = partial(_resolve_setup, engine, options.maps or maps, options.faction_pairs or factions)
        install, maps, factions = await planning.call(resolve)
    plan = TournamentPlan(
        maps=maps,
        factions=factions,
        seed=match.seed if match.seed is not None else then.seed if then else DEFAULT_SEED,
        rounds=rounds,
        anchor=anchor,
        until_separated=switch(options.until_separated, bool(then and then.until_separated)),
        adjudicate=switch(match.adjudicate, bool(then and then.adjudicate)),
        stage=then.stage if then else (),
    )
    record = planning.record(plan, install, players)
    _warn_of_short_cap(planning, record)
    planning.require_chosen_engine(record)
    # A dry run prices all that --rounds allows.
    kind = SequentialTournament if plan.until_separated and not planning.is_dry_run else Tournament
    tournament = kind(record, planning.out)
    require_one_season(planning, tournament)
    return tournament


TOURNAMENT = Schedule("tournament", plan_tournament)


def _entered_players(
    planning: Planning, then: TournamentPlan | None
) -> tuple[dict[str, PlayerConfig], str | None]:
    """The players by id, and the anchor's id. A lone player joins those of the last run."""
    options, figures, anchor = planning.options, planning.options.match.handicap, None
    entrants = planning.earlier.entrants() if planning.earlier else {}
    if then and not options.players and options.anchor is None:
        if figures not in (None, entered := tuple(each.handicap for each in entrants.values())):
            raise Refused(
                f"The players in {options.out} are entered with --handicap {','.join(map(str, entered))}.",
                hint="Leave that option out. To enter one at another, add its --player and give one figure.",
            )
        return entrants, then.anchor
    specs = [*options.players, *([] if options.anchor is None else [options.anchor])]
    given = [parse_spec(spec, planning.roster) for spec in specs]
    if figures is not None:
        given = with_handicaps(given, figures)
    else:
        given = [_as_entered(player, entrants.values()) for player in given]
    players = planning.named(given[: len(options.players)]) or dict(entrants)
    if options.anchor is not None:
        opponent = given[-1]
        anchor = entry_id(opponent, players.values(), planning.known | players)
        players[anchor] = opponent
        planning.note_named({anchor: opponent})
    if then and len(players) == 1:
        players, anchor = entrants | players, anchor or then.anchor
    if len(players) > MAX_PLAYERS + (anchor is not None):
        raise Refused(
            f"A tournament takes up to {MAX_PLAYERS} players.",
            hint="Split it, and give the parts to `decision-ra rate`.",
        )
    if len(players) < 2:
        raise Refused(
            "A tournament needs two or more players.",
            hint="For example: decision-ra tournament --player script:rush --player cpu:easy --out cup",
        )
    return players, anchor


def _as_entered(player: PlayerConfig, entrants: Iterable[PlayerConfig]) -> PlayerConfig:
    """A player who is named again without --handicap keeps the one that it has."""
    figures = sorted({each.handicap for each in entrants if each.with_handicap(0).is_version_of(player)})
    if len(figures) < 2:
        return player.with_handicap(figures[0] if figures else 0)
    raise Refused(
        f"{player.name} is entered at the handicaps {' and '.join(map(str, figures))}.",
        hint="Add --handicap to say which you mean, or name no players to continue with all of them.",
    )


def _default_rounds(until_separated: bool | None, then: TournamentPlan | None) -> int:
    rounds, was_sequential = (then.rounds, then.until_separated) if then else (1, False)
    if was_sequential and until_separated is False:
        raise Refused(
            f"Without --until-separated, every two players would play all {rounds} rounds.",
            hint="Add --rounds N to say how many you want.",
        )
    return max(rounds, SEPARATING_ROUNDS) if until_separated and not was_sequential else rounds


def _warn_of_short_cap(planning: Planning, record: BatchRecord) -> None:
    engine, cap = record.install.engine, record.limits.max_ticks
    if cap < (shortest := SHORTEST_SAFE_CAP[engine]):
        text = (
            f"At --max-ticks {cap}, a player who only builds refineries can beat the baselines on score, so "
            f"the ratings may not show who plays best. On {engine}, use --max-ticks {shortest} or more"
        )
        planning.emit(
            Notice(f"{text}, with another --out." if planning.earlier else f"{text}.", is_warning=True)
        )


async def _resolve_setup(
    engine: str | None, maps: Sequence[str], factions: Sequence[str], emit: Emit
) -> Setup:
    """Under their proper names, as the machine that plays has them. No maps means all of them."""
    name = choose_engine(engine)
    if engine is None and name == "lite":
        emit(Notice(LITE_NOTICE))
    backend = load_backend(name)
    pool = [find_map(backend, each).name for each in maps]
    pool = pool or [backend.default_map, *sorted(info.name for info in backend.maps())]
    return (
        installed_version(name),
        tuple(dict.fromkeys(pool)),
        tuple(
            dict.fromkeys(
                ",".join(read_factions(backend, pair)) for pair in [*factions] or [DEFAULT_FACTIONS]
            )
        ),
    )


async def _continued_setup(planning: Planning, earlier: BatchRecord, then: TournamentPlan) -> InstallVersion:
    options, match, began = planning.options, planning.options.match, earlier.install
    require_same = planning.require_same
    require_same("--engine", began.engine, named_engine(match.engine) if match.engine else None)
    require_same("--seed", then.seed, match.seed)
    require_same("--max-ticks", earlier.limits.max_ticks, match.given("max_ticks"))
    resolve = partial(
        _resolve_setup, began.engine, options.maps or then.maps, options.faction_pairs or then.factions
    )
    install, maps, factions = await planning.call(resolve)
    require_same("--map", ",".join(sorted(then.maps)), ",".join(sorted(maps)))
    require_same("--factions", " and ".join(sorted(then.factions)), " and ".join(sorted(factions)))
    require_same_rules(planning, earlier, install)
    return install
