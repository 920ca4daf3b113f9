"""From a game's folder to its video."""

from bisect import bisect_left
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import chain
from pathlib import Path

from decision_ra.engines import load_backend
from decision_ra.engines.film import FilmRequest, Viewport
from decision_ra.engines.playback import Playback
from decision_ra.errors import ArenaError, Refused
from decision_ra.records.folder import GameFolder
from decision_ra.render.camera import (
    Action,
    Framings,
    choose_thumbnail,
    plan_shots,
    read_action,
    viewports,
    without_bars,
)
from decision_ra.render.encoder import encoding
from decision_ra.render.highlights import Highlights
from decision_ra.render.measure import CARD_SECONDS
from decision_ra.render.options import RenderOptions
from decision_ra.render.picture import Picture
from decision_ra.render.timeline import Timeline
from decision_ra.results.history import PublicGame
from decision_ra.system.files import replacing
from decision_ra.system.logs import logging_to


class VideoRenderer:
    """One video of one game. The constructor checks what it can and plans the shots, but draws nothing."""

    def __init__(
        self,
        folder: GameFolder,
        options: RenderOptions,
        on_progress: Callable[[int, int], None] = lambda *_: None,
    ) -> None:
        self._game = game = PublicGame(folder.path)
        self._options = options
        config, result = game.config, game.require_result()
        ticks = options.ticks(result.end_tick)
        self._replay = folder.replay(config.engine.name)
        if not self._replay.is_file():
            raise Refused(
                f"{self._replay} is missing, and the video is made from it.", hint="Restore it from a copy."
            )
        self._backend = load_backend(config.engine.name)
        self._backend.check_replay(config.engine, config.map)

        highlights = Highlights(game, options.highlights, options.fps) if options.highlights else None
        self._title_frames = highlights.title_frames if highlights else 0
        self._card_frames = CARD_SECONDS * options.fps if options.shows_end(result.end_tick) else 0
        self.frame_count = highlights.frame_count if highlights else len(ticks) + self._card_frames
        self._follows_action = (options.camera or config.camera) == "auto"
        self._has_thumbnail = not options.is_variant and options.destination(folder) == folder.video
        self._thumbnail_frame: int | None = None
        """It is drawn between two of the video's frames, and is not one of them."""

        tracking = None
        if self._follows_action or self._has_thumbnail or highlights:
            tracking = self._backend.tracking(self._replay, lambda: on_progress(0, self.frame_count))
        timeline = Timeline.of(game, options)
        self._picture = Picture(config, result, timeline, options, tracking)
        self.layout = layout = self._picture.layout
        action = read_action(tracking, options.view) if tracking else None
        stretches = [ticks]
        if highlights and action:
            clips = highlights.choose(action.losses)
            highlights.script(timeline, clips, captions_hide_thoughts=layout.caption == layout.featured)
            stretches = highlights.ticks(clips)
        self._request = self._plan_frames(stretches, action)

    def _plan_frames(self, stretches: list[list[float]], action: Action | None) -> FilmRequest:
        """What the engine draws: those ticks, and a frame each for the thumbnail and the closing card."""
        options, layout = self._options, self.layout
        ticks, area = list(chain(*stretches)), layout.map.size
        shown: list[Viewport | None] = [None] * len(ticks)
        if action:
            framings = Framings(action.cells, area, options.size, layout.zoom)
            if self._follows_action:
                shots = (plan_shots(action, each, options.fps, framings) for each in stretches)
                shown = viewports(chain(*shots))
                shown = without_bars(shown, action, area) if layout.is_for_phones else shown
            if self._has_thumbnail:
                tick, viewport = choose_thumbnail(self._game, action, framings)
                self._thumbnail_frame = index = min(bisect_left(ticks, tick), len(ticks) - 1)
                ticks.insert(index, ticks[index])
                shown.insert(index, viewport)
        if self._card_frames:
            ticks.append(self._game.require_result().end_tick)
            shown.append(shown[-1] if layout.is_for_phones else None)
        return FilmRequest(ticks, *area, options.view, options.renderer, shown)

    def pictures(
        self, thumbnail: Path | None = None, on_playback: Callable[[Playback], None] | None = None
    ) -> Generator[memoryview, None, None]:
        """Every frame in yuv420p, each valid until the next."""
        request, drawn = replace(self._request, on_playback=on_playback), 0
        with closing(self._backend.film(self._replay, request)) as frames:
            for frame in frames:
                if self._title_frames and not drawn:
                    yield from [self._picture.show_title(frame)] * self._title_frames
                if self._card_frames and drawn == len(request.ticks) - 1:
                    yield from [self._picture.show_card(frame)] * self._card_frames
                else:
                    picture = self._picture.show(request.ticks[drawn], frame, request.viewports[drawn])
                    if drawn != self._thumbnail_frame:
                        yield picture
                    elif thumbnail:
                        self._picture.save(thumbnail)
                drawn += 1
        if drawn != len(request.ticks):
            raise ArenaError(
                f"The engine drew {drawn} of {len(request.ticks)} frames.",
                hint=f"See {self._game.folder.engine_log}.",
            )


def render_video(
    folder: GameFolder,
    options: RenderOptions,
    on_progress: Callable[[int, int], None],
    on_playback: Callable[[Playback], None] | None = None,
) -> Path:
    destination = options.destination(folder)
    try:
        with logging_to(folder.engine_log), ExitStack() as stack:
            renderer = VideoRenderer(folder, options, on_progress)
            on_progress(0, renderer.frame_count)
            thumbnail = None
            if destination == folder.video:
                thumbnail = stack.enter_context(replacing(folder.thumbnail))
            destination.parent.mkdir(parents=True, exist_ok=True)
            video = stack.enter_context(replacing(destination))
            video.touch()
            write = stack.enter_context(encoding(video, options.size, options.fps))
            pictures = stack.enter_context(closing(renderer.pictures(thumbnail, on_playback)))
            for done, picture in enumerate(pictures, 1):
                write(picture)
                on_progress(done, renderer.frame_count)
    except OSError as error:
        raise ArenaError(
            f"Could not make {destination}: {error}.", hint="Fix that, then render again."
        ) from error
    return destination
