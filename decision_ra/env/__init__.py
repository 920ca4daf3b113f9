"""An environment for reinforcement learning. Its public names need the extra `env`."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from decision_ra.env.adapter import RedAlertAction, RedAlertEnv, RedAlertObservation

__all__ = ["RedAlertAction", "RedAlertEnv", "RedAlertObservation"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from decision_ra.env import adapter

        return getattr(adapter, name)
