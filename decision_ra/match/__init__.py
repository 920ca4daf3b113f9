"""The lockstep loop, with its log, resume and control."""
