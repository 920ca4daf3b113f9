"""The picture that goes to the encoder, kept in yuv420p.

Little changes from one frame to the next, so converting only the blocks that did is several times
cheaper than ffmpeg's conversion of whole frames, and leaves it 3 MB a frame to read instead of 8.
"""

import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint32]
"""0x..RRGGBB, by row and column."""

BLOCK = 8
"""The sides of all that is painted are multiples of this, and its corner lies on even coordinates."""


class Canvas:
    def __init__(self, size: tuple[int, int], background: int) -> None:
        width, height = size
        self._bytes = np.empty(width * height * 3 // 2, np.uint8)
        chroma = self._bytes[width * height :].reshape(2, height // 2, width // 2)
        self._planes = (self._bytes[: width * height].reshape(height, width), chroma[0], chroma[1])
        self._shown = np.full((height, width), background, np.uint32)
        for plane, values in zip(self._planes, _to_yuv(self._shown[None, :2, :2]), strict=True):
            plane[:] = values.flat[0]

    def paint(self, pixels: Pixels, left: int, top: int) -> None:
        height, width = pixels.shape
        shown = self._shown[top : top + height, left : left + width]
        rows, columns = _changed_blocks(shown, pixels)
        if not rows.size:
            return
        blocks = _blocks(pixels, BLOCK)[rows, columns]
        _blocks(shown, BLOCK)[rows, columns] = blocks
        for plane, values, step in zip(self._planes, _to_yuv(blocks), (1, 2, 2), strict=True):
            area = plane[top // step : (top + height) // step, left // step : (left + width) // step]
            _blocks(area, BLOCK // step)[rows, columns] = values

    def yuv(self) -> memoryview:
        return self._bytes.data

    def pixels(self) -> Pixels:
        return self._shown


def _blocks(area: NDArray[np.generic], side: int) -> NDArray[np.generic]:
    """A view, by block row and block column."""
    return area.reshape(area.shape[0] // side, side, -1, side).swapaxes(1, 2)


def _changed_blocks(old: Pixels, new: Pixels) -> tuple[NDArray[np.intp], ...]:
    # Pixels are compared in pairs, and a block's four answers a row are then read as one number.
    differences = (old.view(np.uint64) != new.view(np.uint64)).view(np.uint32)
    by_block = np.bitwise_or.reduce(differences.reshape(-1, BLOCK, differences.shape[1]), axis=1)
    return np.nonzero(by_block)


def _to_yuv(blocks: NDArray[np.generic]) -> tuple[NDArray[np.integer], ...]:
    """BT.709 with limited range, in fixed point. Sums may wrap on the way, but end within 16 bits."""
    channels = blocks.view(np.uint8)
    blue, green, red = (channels[..., index::4].astype(np.uint16) for index in range(3))
    luma = (47 * red + 157 * green + 16 * blue + 4224) >> 8
    blue, green, red = _halve(blue), _halve(green), _halve(red)
    return (
        luma,
        (32896 + 112 * blue - 26 * red - 86 * green) >> 8,
        (32896 + 112 * red - 102 * green - 10 * blue) >> 8,
    )


def _halve(channel: NDArray[np.uint16]) -> NDArray[np.uint16]:
    pairs = channel[..., ::2] + channel[..., 1::2]
    halved: NDArray[np.uint16] = (pairs[:, ::2] + pairs[:, 1::2] + 2) >> 2
    return halved
