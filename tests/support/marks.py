import pytest


def slow_but_the_first(first, *others):
    """Cases for `parametrize`, of which the default run takes one."""
    return [first, *(pytest.param(each, marks=pytest.mark.slow) for each in others)]
