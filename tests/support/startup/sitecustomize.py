"""Loaded by each Python that a test starts. They live for a second or two, so they rarely collect garbage."""

import atexit
import gc

gc.set_threshold(100_000)
atexit.register(gc.freeze)
