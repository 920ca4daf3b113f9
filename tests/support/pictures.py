"""Comparing frames."""

import math

import numpy as np


def psnr(one, other):
    """In decibels, over the blue, green and red of two frames."""
    first, second = (np.frombuffer(frame, np.uint8).reshape(-1, 4)[:, :3] for frame in (one, other))
    error = np.square(first.astype(np.float32) - second).mean()
    return 10 * math.log10(255**2 / error) if error else math.inf
