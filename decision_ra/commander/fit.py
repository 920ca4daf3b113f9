"""Cuts a View down until its briefing is short enough."""

from typing import Any

from decision_ra.commander.briefing import sections
from decision_ra.commander.view import Cluster, Force, Outcome, QueueView, View
from decision_ra.system.text import one_line

# How much of the briefing each list deserves. The one furthest above its share is cut first.
_SHARES = {
    "alerts": 6,
    "results": 10,
    "events": 4,
    "queues": 6,
    "unlocks": 2,
    "support_powers": 3,
    "buildings": 7,
    "forces": 12,
    "enemies": 8,
    "remembered": 2,
    "enemy_buildings": 6,
    "neutral_buildings": 1,
}
# A list first loses detail, step by step, and only then entries.
_IDS_KEPT = (12, 4, 1)
_MESSAGE_LENGTHS = ((60, 200), (36, 130), (24, 80))
_BATCHES_KEPT = (6, 4, 2)


def fit(view: View, limit: int) -> View:
    steps = dict.fromkeys(_SHARES, 0)
    while True:
        lengths = {field: len(text) + 1 for field, text in sections(view).items() if text}
        left = [field for field in _SHARES if getattr(view, field)]
        if sum(lengths.values()) <= limit or not left:
            return view
        field = max(left, key=lambda name: lengths[name] / _SHARES[name])
        view = _cut(view, field, steps[field])
        steps[field] += 1


def _cut(view: View, field: str, step: int) -> View:
    entries = getattr(view, field)
    if step < len(_IDS_KEPT) and isinstance(entries[0], Force | Cluster | Outcome | QueueView):
        return view.model_copy(update={field: tuple(_shorten(entry, step) for entry in entries)})
    count = len(entries) * 4 // 5
    kept = entries[:count]
    if field == "results":
        refusals_first = sorted(entries, key=lambda outcome: outcome.ok)
        kept = tuple(sorted(refusals_first[:count], key=lambda outcome: outcome.number))
    omitted = view.omitted | {field: view.omitted.get(field, 0) + len(entries) - count}
    return view.model_copy(update={field: kept, "omitted": omitted})


def _shorten(entry: Force | Cluster | Outcome | QueueView, step: int) -> Any:
    if isinstance(entry, Outcome):
        if_ok, if_refused = _MESSAGE_LENGTHS[step]
        return entry.model_copy(
            update={"message": one_line(entry.message, if_ok if entry.ok else if_refused)}
        )
    if isinstance(entry, QueueView):
        kept, cut = entry.batches[: _BATCHES_KEPT[step]], entry.batches[_BATCHES_KEPT[step] :]
        return entry.model_copy(update={"batches": kept, "more": entry.more + sum(b.count for b in cut)})
    most = _IDS_KEPT[step]
    members = [
        some.model_copy(update={"ids": some.ids[:most], "hurt": some.hurt[: most - 1]})
        for some in entry.members
    ]
    return entry.model_copy(update={"members": tuple(members)})
