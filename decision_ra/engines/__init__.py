"""The two engines, behind one protocol."""

from decision_ra.engines.protocol import Backend
from decision_ra.game.setup import EngineName


def openra_is_set_up() -> bool:
    from decision_ra.engines.openra import backend

    return backend.is_set_up()


def load_backend(name: EngineName) -> Backend:
    """Raises Refused when the engine is not set up or its install is broken."""
    if name == "lite":
        from decision_ra.engines.lite import backend as lite

        return lite.load()
    from decision_ra.engines.openra import backend as openra

    return openra.load()
