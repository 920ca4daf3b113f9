"""The steps by which a View loses detail when its briefing is too long."""

from math import ceil, dist
from typing import Any

from decision_ra.commander.forces import CLOSE
from decision_ra.commander.view import Cluster, Force, Happening, Members, Outcome, QueueView, View
from decision_ra.system.text import one_line

# A list first loses detail, step by step, and only then entries.
_IDS_KEPT = (12, 4, 1)
_MESSAGE_LENGTHS = ((60, 200), (36, 130), (24, 80))
_BATCHES_KEPT = (6, 4, 2)
_CAUSES_KEPT = (3, 2, 1)


def without_detachments(view: View) -> View:
    """The first thing to give up, so that these places never cost a list an entry."""

    def widened(entry: Force | Cluster) -> Force | Cluster:
        reach = (ceil(dist(entry.cell, some.cell)) + (some.spread or CLOSE) for some in entry.apart)
        return entry.model_copy(update={"apart": (), "spread": max(reach, default=entry.spread)})

    fields = ("forces", "enemies", "remembered")
    return view.model_copy(update={field: tuple(map(widened, getattr(view, field))) for field in fields})


def cut(view: View, field: str, step: int) -> View:
    entries = getattr(view, field)
    if step < len(_IDS_KEPT) and isinstance(entries[0], Force | Cluster | Outcome | QueueView | Happening):
        return view.model_copy(update={field: tuple(_shorten(entry, step) for entry in entries)})
    count = len(entries) * 4 // 5
    kept = entries[:count]
    if field == "results":
        refusals_first = sorted(entries, key=lambda outcome: outcome.ok)
        kept = tuple(sorted(refusals_first[:count], key=lambda outcome: outcome.number))
    omitted = view.omitted | {field: view.omitted.get(field, 0) + len(entries) - count}
    return view.model_copy(update={field: kept, "omitted": omitted})


def _shorten(entry: Force | Cluster | Outcome | QueueView | Happening, step: int) -> Any:
    if isinstance(entry, Happening):
        return entry.model_copy(update={"causes": entry.causes[: _CAUSES_KEPT[step]]})
    if isinstance(entry, Outcome):
        if_ok, if_refused = _MESSAGE_LENGTHS[step]
        return entry.model_copy(
            update={"message": one_line(entry.message, if_ok if entry.ok else if_refused)}
        )
    if isinstance(entry, QueueView):
        kept, cut = entry.batches[: _BATCHES_KEPT[step]], entry.batches[_BATCHES_KEPT[step] :]
        return entry.model_copy(update={"batches": kept, "more": entry.more + sum(b.count for b in cut)})
    most = _IDS_KEPT[step]
    shortened: dict[str, Any] = {"members": _fewer_ids(entry.members, most)}
    if isinstance(entry, Force):
        shortened |= {"cargo": _fewer_ids(entry.cargo, most), "other_ids": entry.other_ids[:most]}
    return entry.model_copy(update=shortened)


def _fewer_ids(members: tuple[Members, ...], most: int) -> tuple[Members, ...]:
    return tuple(
        some.model_copy(
            update={
                "ids": some.ids[:most],
                "hurt": some.hurt[: most - 1],
                "disguises": dict(list(some.disguises.items())[:most]),
            }
        )
        for some in members
    )
