"""Lite's picture. All of its art is made in code, at the size of the frame that is asked for."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
