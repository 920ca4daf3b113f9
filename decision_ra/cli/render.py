"""decision-ra render"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from decision_ra.cli.games import warn_if_unconfirmed
from decision_ra.cli.terminal import progress, say

if TYPE_CHECKING:
    from decision_ra.engines.film import Renderer
    from decision_ra.game.base import Slot
    from decision_ra.records.config import CameraMode
    from decision_ra.records.folder import GameFolder
    from decision_ra.render import RenderOptions

_MOMENT = "TICK|M:SS"


def render(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A finished game's folder.")],
    speed: Annotated[float, typer.Option(help="Game seconds in one second of video.")] = 6,
    fps: Annotated[int, typer.Option(help="Frames a second.")] = 30,
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1920x1080",
    start: Annotated[str, typer.Option("--from", metavar=_MOMENT, help="Where to begin.")] = "0",
    end: Annotated[
        str | None, typer.Option("--to", metavar=_MOMENT, help="Where to stop, if before the game's end.")
    ] = None,
    view: Annotated[str | None, typer.Option(metavar="a|b", help="See through this player's fog.")] = None,
    camera: Annotated[
        str | None,
        typer.Option(
            metavar="auto|map",
            help="Follow the action, or show the whole map. Default: auto, unless the match was given map.",
        ),
    ] = None,
    highlights: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Only the turning points, in 10 to 300 s, as highlights.mp4."),
    ] = None,
    renderer: Annotated[
        str, typer.Option(metavar="cpu|xvfb", help="xvfb is OpenRA's own renderer, and very slow.")
    ] = "cpu",
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE.mp4", help="Needed for any video but the standard one and highlights."),
    ] = None,
) -> None:
    """Film a finished game again, as match.mp4, as a clip or as highlights."""
    from decision_ra.render.options import RenderOptions, parse_moment, parse_size

    options = RenderOptions(
        speed=speed,
        fps=fps,
        size=parse_size(size),
        from_tick=parse_moment("--from", start),
        to_tick=None if end is None else parse_moment("--to", end),
        view=None if view is None else cast("Slot", view.strip().lower()),
        renderer=cast("Renderer", renderer.strip().lower()),
        output=output,
        highlights=highlights,
        camera=None if camera is None else cast("CameraMode", camera.strip().lower()),
    )
    _render(folder, options)


def _render(path: Path, options: "RenderOptions") -> None:
    from decision_ra.match.outputs import refresh_outputs
    from decision_ra.records.folder import GameFolder
    from decision_ra.records.output import hold_folder

    folder = GameFolder(path)
    folder.read_config()
    options.destination(folder)
    with hold_folder(path):
        folder.require_result()
        try:
            video = _film(folder, options)
        finally:
            validation = refresh_outputs(folder)
    warn_if_unconfirmed(validation)
    say(f"Wrote {video} ({video.stat().st_size / 1e6:.1f} MB)")


def _film(folder: "GameFolder", options: "RenderOptions") -> Path:
    """SIGTERM and `decision-ra stop` end it as Ctrl-C does, leaving no half-written file."""
    from decision_ra.render import render_game
    from decision_ra.system.control import RunControl

    with RunControl().signals(raising=True) as control, progress("Filming") as update:
        control.folder = folder.path

        def on_progress(done: int, total: int) -> None:
            control.poll()
            if control.reason:
                raise KeyboardInterrupt
            update(done, total)

        return render_game(folder, options, on_progress)
