"""The clips of a game's highlights, with the thought and the caption of each."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from decision_ra.commander.command import Command, Rejected
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, TICKS_PER_SECOND, Slot, clock, opponent, turn_count, turn_tick
from decision_ra.records.log import Decision
from decision_ra.render.camera.action import Points
from decision_ra.render.measure import CARD_SECONDS
from decision_ra.render.options import HIGHLIGHTS_SECONDS, SLOWEST
from decision_ra.render.scenes import choose_scenes
from decision_ra.render.timeline import (
    FEATURED_LENGTH,
    READ_PER_SECOND,
    Caption,
    Thought,
    Timeline,
    shorten,
    write_caption,
)
from decision_ra.results.history import GameHistory
from decision_ra.results.moments import find_fights
from decision_ra.system.text import one_line

TITLE_SECONDS = 2
_CAPTION_S = 3
_GLANCE_S = 1.5
"""What a caption takes from the time for reading a thought that stays beside it."""
_THOUGHT_WITHIN_TURNS = 8
_ATTACKS = ("attack", "attack_move")


@dataclass(frozen=True)
class Clip:
    start: int
    end: int
    caption: Caption | None
    outcome_tick: int
    """From here on the panels show all that the caption says."""
    thought: tuple[Slot, Thought] | None


class Highlights:
    """Clips of one speed, between a title and the closing card."""

    def __init__(self, game: GameHistory, seconds: float, fps: int) -> None:
        self._game, self._end = game, game.require_result().end_tick
        self.title_frames = TITLE_SECONDS * fps
        self.frame_count = round(seconds * fps)
        self._frames = self.frame_count - (TITLE_SECONDS + CARD_SECONDS) * fps
        self._playing_s = self._frames / fps
        if self._end < self._playing_s * SLOWEST * TICKS_PER_SECOND:
            most = int(self._end / SLOWEST / TICKS_PER_SECOND) + TITLE_SECONDS + CARD_SECONDS
            raise Refused(
                f"The game lasted only {clock(self._end)}, too short for {seconds:g} s of highlights.",
                hint=f"Ask for at most {most} s."
                if most >= HIGHLIGHTS_SECONDS[0]
                else "Leave out --highlights to film all of it.",
            )

    def choose(self, losses: Points) -> list[Clip]:
        """In order."""
        game = self._game
        attacks = {(row.slot, row.tick) for row in game.folder.read_decisions() if _orders_an_attack(row)}
        clips: list[Clip] = []
        for index, scene in enumerate(choose_scenes(game, losses, self._playing_s)):
            start, outcome, end = (game.snapshots[turn].tick for turn in (scene.start, scene[-1], scene.stop))
            caption = self._caption(scene)
            leader = (caption and caption.slot) or SLOTS[index % 2]
            thought = self._thought(leader, clips[-1].start if clips else -1, start, end, attacks)
            clips.append(Clip(start, end, caption, outcome, thought))
        return clips

    def ticks(self, clips: list[Clip]) -> list[list[float]]:
        """The tick of each frame, by clip."""
        played = np.cumsum([0, *(clip.end - clip.start for clip in clips)])
        cuts = pairwise(round(self._frames * ticks / played[-1]) for ticks in played)
        return [
            np.linspace(clip.start, clip.end, end - first, endpoint=False).tolist()
            for clip, (first, end) in zip(clips, cuts, strict=True)
        ]

    def script(self, timeline: Timeline, clips: list[Clip], *, captions_hide_thoughts: bool) -> None:
        """Give the timeline these clips' thoughts and captions in place of its own."""
        pace = sum(clip.end - clip.start for clip in clips) / self._playing_s
        timeline.speed, timeline.featured, timeline.captions = round(pace / TICKS_PER_SECOND, 1), [], []
        for clip in clips:
            caption_from = max(clip.outcome_tick, clip.end - _CAPTION_S * pace)
            timeline.captions += [(clip.start, None), (caption_from, clip.caption)]
            featured = None
            if clip.thought:
                slot, thought = clip.thought
                reading_s = (clip.end - clip.start) / pace
                if clip.caption:
                    reading_s -= (clip.end - caption_from) / pace if captions_hide_thoughts else _GLANCE_S
                limit = min(FEATURED_LENGTH, int(reading_s * READ_PER_SECOND))
                featured = slot, Thought(thought.tick, shorten(thought.text, limit))
            timeline.featured.append((clip.start, featured))

    def _caption(self, scene: range) -> Caption | None:
        """Of its one whole fight, or else of all but its last turn. The closing scene has the card."""
        game = self._game
        if game.snapshots[scene.stop].tick == self._end:
            return None
        turns = [range(fight.first_turn - 1, fight.last_turn) for fight in find_fights(game)]
        shown = [fight for fight in turns if fight.start < scene.stop and scene.start < fight.stop]
        is_fight = len(shown) == 1 and shown[0].start in scene and shown[0].stop in scene
        start, end = (shown[0].start, shown[0].stop) if is_fight else (scene.start, scene[-1])
        return write_caption(game, start, end, scene.stop, is_fight=is_fight)

    def _thought(
        self, leader: Slot, after: int, start: int, end: int, attacks: set[tuple[Slot, int]]
    ) -> tuple[Slot, Thought] | None:
        """From the leader's latest attack order, or else its latest turn. Failing both, the other side's."""
        config = self._game.config
        after = max(after, start - turn_tick(_THOUGHT_WITHIN_TURNS + 1))
        players = config.players_at(turn_count(end - 1))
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


def _orders_an_attack(row: Decision) -> bool:
    for written, result in zip(row.commands, row.results, strict=False):
        with suppress(Rejected):
            if result.ok and Command(written).type in _ATTACKS:
                return True
    return False
