"""Chooses the clips of a game's highlights, with the thought and the caption of each."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from decision_ra.commander.command import Command, Rejected
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, TICKS_PER_SECOND, Slot, clock, opponent, turn_count, turn_tick
from decision_ra.records.log import Decision
from decision_ra.render.camera.action import Points
from decision_ra.render.measure import CARD_SECONDS
from decision_ra.render.options import HIGHLIGHTS_SECONDS, SLOWEST
from decision_ra.render.timeline import (
    FEATURED_LENGTH,
    READ_PER_SECOND,
    Caption,
    Thought,
    Timeline,
    describe_losses,
    fight_caption,
    names_at,
    shorten,
)
from decision_ra.results.history import GameHistory
from decision_ra.results.moments import Fight, Moment, Swing, find_fights, find_swings
from decision_ra.system.text import one_line, percent

TITLE_SECONDS = 2
SPEED = 2.5
_SHORTEST_CLIP_S = 8
_CAPTION_S = 3
_GLANCE_S = 1.5
"""What a caption takes from the time for reading a thought that stays beside it."""
_THOUGHT_WITHIN_TURNS = 8
_ATTACKS = ("attack", "attack_move")
_JOIN_TICKS = 3 * TICKS_PER_SECOND
"""Leaving out less than this between two clips would look like a fault."""
_INTO_CLIP, _LOSS_WEIGHT = (0, 0.2, 0.65, 1), (0.2, 1, 1, 0.4)
"""A loss counts most in the middle of a clip: after the viewer has settled, and before the caption."""
_QUIET_SWING = 0.5
"""A swing without a fight has little to show, so its change counts for only this much."""


@dataclass(frozen=True)
class Clip:
    start: int
    end: int
    caption: Caption | None
    thought: tuple[Slot, Thought] | None


class Highlights:
    """Clips of one length and one speed, between a title and the closing card."""

    def __init__(self, game: GameHistory, seconds: float, fps: int) -> None:
        self._game, self._end = game, game.require_result().end_tick
        self.title_frames = TITLE_SECONDS * fps
        self.frame_count = round(seconds * fps)
        self._frames = self.frame_count - (TITLE_SECONDS + CARD_SECONDS) * fps
        playing_s = self._frames / fps
        if self._end < playing_s * SLOWEST * TICKS_PER_SECOND:
            most = int(self._end / SLOWEST / TICKS_PER_SECOND) + TITLE_SECONDS + CARD_SECONDS
            raise Refused(
                f"The game lasted only {clock(self._end)}, too short for {seconds:g} s of highlights.",
                hint=f"Ask for at most {most} s."
                if most >= HIGHLIGHTS_SECONDS[0]
                else "Leave out --highlights to film all of it.",
            )
        # A fork's inherited turns are shown only if its own would have to be slowed down.
        own_start = turn_tick(game.config.first_turn) if game.config.forked_from else 0
        self._start = max(0, min(own_start, self._end - math.ceil(playing_s * TICKS_PER_SECOND)))
        self._count = max(1, int(playing_s / _SHORTEST_CLIP_S))
        self._clip_s = playing_s / self._count
        at_full_speed = round(self._clip_s * SPEED * TICKS_PER_SECOND)
        self._length = min(at_full_speed, (self._end - self._start) // self._count)
        self.speed = round(self._length / self._clip_s / TICKS_PER_SECOND, 1)
        self._fights = [each for each in find_fights(game) if each.end_tick > self._start]
        self._swings = [
            swing for swing in find_swings(game) if not self._most_within(self._fights, *_span(swing))
        ]

    def choose(self, losses: Points) -> list[Clip]:
        """In order. Each turning point gets a clip before any gets a second one."""
        starts: list[int] = []
        wishes = self._turning_points()
        while len(starts) < self._count:
            first, last = next(wishes, (-math.inf, math.inf))
            if free := [start for start in self._free_starts(starts) if first <= start <= last]:
                starts = sorted([*starts, max(free, key=lambda start: self._worth(start, starts, losses))])
        moments = [self._moment(start) for start in starts]
        attacks = {
            (row.slot, row.tick) for row in self._game.folder.read_decisions() if _orders_an_attack(row)
        }
        clips: list[Clip] = []
        for index, (start, moment) in enumerate(zip(starts, moments, strict=True)):
            caption = self._caption(start, None if moment in moments[index + 1 :] else moment)
            leader = _leader(moment) if moment else (caption and caption.slot) or SLOTS[index % 2]
            after = max(starts[index - 1], turn_tick(1)) if index else -1
            clips.append(
                Clip(start, start + self._length, caption, self._thought(leader, after, start, attacks))
            )
        return clips

    def ticks(self, clips: list[Clip]) -> list[list[float]]:
        """The tick of each frame, by clip."""
        shares = np.array_split(range(self._frames), len(clips))
        return [
            np.linspace(clip.start, clip.end, len(share), endpoint=False).tolist()
            for clip, share in zip(clips, shares, strict=True)
        ]

    def script(self, timeline: Timeline, clips: list[Clip], *, captions_hide_thoughts: bool) -> None:
        """Give the timeline these clips' thoughts and captions in place of its own."""
        timeline.speed, timeline.featured, timeline.captions = self.speed, [], []
        caption_s = min(_CAPTION_S, self._clip_s / 2)
        for clip in clips:
            timeline.captions += [(clip.start, None)]
            timeline.captions += [(clip.end - self._length * caption_s / self._clip_s, clip.caption)]
            featured = None
            if clip.thought:
                slot, thought = clip.thought
                taken_s = (caption_s if captions_hide_thoughts else _GLANCE_S) if clip.caption else 0
                limit = min(FEATURED_LENGTH, int((self._clip_s - taken_s) * READ_PER_SECOND))
                featured = slot, Thought(thought.tick, shorten(thought.text, limit))
            timeline.featured.append((clip.start, featured))

    def _turning_points(self) -> Iterator[tuple[float, float]]:
        """The earliest and the latest start of each one's clip, with the most important first."""
        biggest = max((fight.value_lost for fight in self._fights), default=1)

        def importance(moment: Fight | Swing) -> float:
            if isinstance(moment, Swing):
                return _QUIET_SWING * (moment.after - moment.before)
            # The size of a fight matters less once the game is as good as won.
            chances = self._game.win_probabilities["a"][moment.first_turn - 1 : moment.last_turn + 1]
            suspense = max(4 * chance * (1 - chance) for chance in chances)
            return moment.value_lost / biggest * (1 + suspense) / 2 + max(chances) - min(chances)

        moments: list[Fight | Swing] = [*self._fights, *self._swings]
        ranked = sorted(moments, key=importance, reverse=True)
        spans = [(each.start_tick - self._length / 2, each.end_tick - self._length / 2) for each in ranked]
        if self._game.require_result().end_reason == "elimination":
            spans.insert(1, (self._end - self._length, self._end))
        return iter(spans)

    def _free_starts(self, taken: list[int]) -> Iterator[int]:
        """Where another clip can start, so that all that are still to come have room too."""
        length = self._length
        gaps = list(
            zip([self._start, *(start + length for start in taken)], [*taken, self._end], strict=True)
        )
        spare = sum((end - start) // length for start, end in gaps) - (self._count - len(taken))
        for first, end in gaps:
            last = end - length
            for start in (first, *range(first + _JOIN_TICKS, last - _JOIN_TICKS, TICKS_PER_SECOND), last):
                room_after = (start - first) // length + (last - start) // length
                if first <= last and (last - first) // length - room_after <= spare:
                    yield start

    def _worth(self, start: int, taken: list[int], losses: Points) -> tuple[float, int]:
        """By what is destroyed and, where nothing is, by how far it lies from what is already shown."""
        rows = losses.between(start, start + self._length)
        weights = np.interp((rows[:, 0] - start) / self._length, _INTO_CLIP, _LOSS_WEIGHT)
        return float(weights @ rows[:, 3]), min(abs(start - other) for other in (self._start, *taken))

    def _moment(self, start: int) -> Moment | None:
        end = start + self._length
        return self._most_within(self._fights, start, end) or self._most_within(self._swings, start, end)

    @staticmethod
    def _most_within(moments: list[Fight] | list[Swing], start: int, end: int) -> Moment | None:
        def overlap(moment: Moment) -> int:
            return min(end, moment.end_tick) - max(start, moment.start_tick)

        best: Moment | None = max(moments, key=overlap, default=None)
        return best if best and overlap(best) > 0 else None

    def _caption(self, start: int, moment: Moment | None) -> Caption | None:
        """That of the moment which the clip closes, or else the losses in the turns that it shows."""
        game, end = self._game, start + self._length
        names = names_at(game, max(1, turn_count(end)))
        if isinstance(moment, Fight):
            return fight_caption(game, moment)
        if isinstance(moment, Swing):
            chances = {moment.slot: (moment.before, moment.after)}
            chances[opponent(moment.slot)] = (1 - moment.before, 1 - moment.after)
            sides = {slot: "win chance {} → {}".format(*map(percent, chances[slot])) for slot in SLOTS}
            return Caption(f"The game swings to {names[moment.slot]}", moment.slot, names, sides)
        before = next((each for each in reversed(game.snapshots) if each.tick <= start), game.snapshots[0])
        after = next(each for each in game.snapshots if each.tick >= end)
        lost = {
            slot: [
                getattr(after.stats[slot], stat) - getattr(before.stats[slot], stat)
                for stat in ("value_lost", "units_lost", "buildings_lost")
            ]
            for slot in SLOTS
        }
        if not any(lost[slot][0] for slot in SLOTS):
            return None
        better = None if lost["a"][0] == lost["b"][0] else min(SLOTS, key=lambda slot: lost[slot])
        sides = {slot: describe_losses(*lost[slot]) for slot in SLOTS}
        return Caption(f"From {clock(before.tick)} to {clock(after.tick)}", better, names, sides)

    def _thought(
        self, leader: Slot, after: int, start: int, attacks: set[tuple[Slot, int]]
    ) -> tuple[Slot, Thought] | None:
        """From the leader's latest attack order, or else its latest turn. Failing both, the other side's."""
        config, start = self._game.config, max(start, turn_tick(1))
        after = max(after, start - turn_tick(_THOUGHT_WITHIN_TURNS + 1))
        players = config.players_at(turn_count(start + self._length))
        for slot in (leader, opponent(leader)):
            recent = [
                ((slot, turn.tick) in attacks, turn.tick, text)
                for turn in self._game.series[slot]
                if after < turn.tick <= start
                and config.players_at(turn.turn)[slot].name == players[slot].name
                and (text := one_line(turn.thoughts, 2 * FEATURED_LENGTH))
            ]
            if recent:
                return slot, Thought(*max(recent)[1:])
        return None


def _span(moment: Moment) -> tuple[int, int]:
    return moment.start_tick, moment.end_tick


def _leader(moment: Moment) -> Slot:
    """The side that decided it."""
    if isinstance(moment, Swing):
        return moment.slot
    assert isinstance(moment, Fight)
    sides = moment.players
    return moment.winner_slot or max(SLOTS, key=lambda slot: sides[slot].win_probability_change)


def _orders_an_attack(row: Decision) -> bool:
    for written, result in zip(row.commands, row.results, strict=False):
        with suppress(Rejected):
            if result.ok and Command(written).type in _ATTACKS:
                return True
    return False
