"""A tournament's engine, maps and factions, as the machine that plays has them."""

from collections.abc import Sequence

from decision_ra.engines import load_backend
from decision_ra.events import Emit, Notice
from decision_ra.executor.protocol import InstallVersion
from decision_ra.game.base import Frozen
from decision_ra.match.plan import LITE_NOTICE, choose_engine, find_factions, find_map


class TournamentSetup(Frozen):
    install: InstallVersion
    maps: tuple[str, ...]
    factions: str


async def resolve_setup(
    engine: str | None, maps: Sequence[str], factions: str | None, emit: Emit
) -> TournamentSetup:
    """The engine, the maps and the factions under their proper names. No maps means all of them."""
    name = choose_engine(engine)
    if engine is None and name == "lite":
        emit(Notice(LITE_NOTICE))
    backend = load_backend(name)
    pool = [find_map(backend, each).name for each in maps]
    pool = pool or [backend.default_map, *sorted(info.name for info in backend.maps())]
    return TournamentSetup(
        install=InstallVersion.here(name),
        maps=tuple(dict.fromkeys(pool)),
        factions=",".join(find_factions(backend, factions).values()),
    )
