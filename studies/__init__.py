"""Generators of shipped numbers, and the studies that the docs quote. Run `python -m studies.NAME --help`."""
