"""Real processes that start quickly, because they are forked from a Python that has done the imports."""

import multiprocessing
import os
import runpy
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import forkserver
from multiprocessing.connection import Connection
from pathlib import Path

import pytest

PRELOAD = "tests.support.preload"
SUPPORT = Path(__file__).parent


class ForkedModule:
    """Like a `subprocess.Popen` of `python -m module`. The streams are open files."""

    def __init__(self, module, arguments=(), *, stdout, stderr, stdin=None, env=None, cwd="."):
        self.args = [module, *map(str, arguments)]
        # A Connection is how multiprocessing passes a file descriptor.
        streams = {
            number: Connection(os.dup(file.fileno()))
            for number, file in enumerate((stdin, stdout, stderr))
            if file
        }
        self._process = _server().Process(
            target=_run, args=(self.args, streams, dict(env or os.environ), cwd)
        )
        self._process.start()
        for stream in streams.values():
            stream.close()
        self.pid, self.terminate, self.kill = self._process.pid, self._process.terminate, self._process.kill

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)


class ForkedWorker(ForkedModule):
    """Stands in for the `Child` that LocalExecutor starts. It has no process group and no watchdog."""

    def __init__(self, argv, *, env, stdin, stdout, stderr):
        assert argv[-2] == "-m" and stdin == stdout == subprocess.PIPE
        (its_input, self.stdin), (self.stdout, its_output) = _pipe(), _pipe()
        with its_input, its_output:
            super().__init__(argv[-1], stdin=its_input, stdout=its_output, stderr=stderr, env=env)

    def end(self):
        self.kill()
        self.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.end()
        self.stdin.close()
        self.stdout.close()


def in_own_process(function, *arguments):
    """For a measurement, such as of memory, that other tests' caches and threads must not reach."""
    surroundings = dict(os.environ), Path.cwd()
    with ProcessPoolExecutor(1, _server(), _enter, surroundings) as pool:
        return pool.submit(function, *arguments).result()


def _pipe():
    reading, writing = os.pipe()
    return os.fdopen(reading, "rb"), os.fdopen(writing, "wb")


@cache
def _server():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([PRELOAD])
    with pytest.MonkeyPatch.context() as patch:
        for folder in (SUPPORT.parents[1], SUPPORT / "startup"):
            patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        forkserver.ensure_running()
    return context


def _run(argv, streams, environment, cwd):
    for number, stream in streams.items():
        os.dup2(stream.fileno(), number)
        stream.close()
    _enter(environment, cwd)
    sys.argv = argv
    runpy.run_module(argv[0], run_name="__main__")


def _enter(environment, cwd):
    assert PRELOAD in sys.modules, "The fork server ignores an ImportError, and had one."
    os.environ.clear()
    os.environ.update(environment)
    os.chdir(cwd)
