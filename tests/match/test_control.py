import asyncio
import pickle
import signal
from pathlib import Path

import pytest

from decision_ra import Suspended
from decision_ra.system.control import SIGNAL_GRACE_S, RunControl, send


def test_the_first_reason_stands_and_the_grace_period_only_shrinks():
    control = RunControl()
    control.stop(Suspended("First.", "max_cost"), 50)
    control.stop(Suspended("Second.", "stopped"), 500)
    assert control.reason.cause == "max_cost" and SIGNAL_GRACE_S < control.grace_left_s <= 50
    with control.signals():
        signal.raise_signal(signal.SIGTERM)
        assert 0 < control.grace_left_s <= SIGNAL_GRACE_S
        signal.raise_signal(signal.SIGINT)
    assert (control.grace_left_s, control.caught, control.reason.cause) == (0, signal.SIGTERM, "max_cost")
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(
    ("signals", "waits"),
    [(["SIGINT"], True), (["SIGHUP"] * 2, True), (["SIGTERM", "SIGHUP"], False), (["SIGINT"] * 2, False)],
)
def test_a_paid_call_outlasts_the_grace_period_unless_the_run_is_hurried(signals, waits):
    control = RunControl()
    control.call_began()
    control.stop(Suspended("Its time is over.", "stopped"), 0)
    with control.signals():
        for name in signals:
            signal.raise_signal(signal.Signals[name])
    assert bool(control.grace_left_s) == waits


def test_a_paused_run_waits_until_it_is_stopped():
    control = RunControl()
    control.folder = Path()

    async def pause_then_stop():
        send(Path(), "pause")
        waiting = asyncio.create_task(control.checkpoint())
        assert not (await asyncio.wait([waiting], timeout=0.25))[0]
        send(Path(), "stop")
        await waiting

    with pytest.raises(Suspended, match="decision-ra stop"):
        asyncio.run(pause_then_stop())


def test_work_that_outlasts_the_grace_period_is_cancelled():
    control = RunControl()
    control.stop(Suspended("Enough.", "stopped"), 0.05)
    with pytest.raises(Suspended, match="Enough"):
        asyncio.run(control.run(asyncio.sleep(1000)))


def test_an_error_keeps_its_parts_across_processes():
    error = Suspended("No credit.", "no_credit", hint="Add some.")
    error.how_to_resume = "To resume: again"
    copy = pickle.loads(pickle.dumps(error))
    assert (copy.message, copy.hint, copy.cause) == ("No credit.", "Add some.", "no_credit")
    assert str(copy) == "No credit. Add some. To resume: again"
