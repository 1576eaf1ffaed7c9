"""Keeps the Go binary running, and speaks to it. cmd/impugen/serve.go is the other end."""

import atexit
import contextlib
import io
import itertools
import json
import os
import subprocess
import sys
import weakref
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self, cast

from impugen._console import Console, is_watched
from impugen._errors import Error, UsageError

BINARY = Path(__file__).with_name("impugen.exe" if sys.platform == "win32" else "impugen")

# A name that starts with this stands for bytes in memory. No path can.
IN_MEMORY = "\0"
MODEL = IN_MEMORY + "model"

_STOP_SECONDS = 5


class ModelBytes:
    """A model file in memory. An engine is sent it once, and keeps it while this object lives."""

    _numbers = itertools.count(1)

    def __init__(self, data: bytes) -> None:
        self.data, self.number = data, next(self._numbers)

    def __reduce__(self) -> tuple[type[Self], tuple[bytes]]:
        return type(self), (self.data,)  # a number means nothing in another process


class _Engine:
    """One process, which runs one command at a time."""

    def __init__(self) -> None:
        # Ctrl-C in a terminal must reach Python alone, which then stops just the call in progress.
        apart: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            apart = {"creationflags": subprocess.CREATE_NO_WINDOW}
        self.process = subprocess.Popen(
            [BINARY, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=BINARY.parent, **apart
        )
        self._requests = cast(io.BufferedWriter, self.process.stdin)
        self._replies = cast(io.BufferedReader, self.process.stdout)
        self._models: dict[int, weakref.ref[ModelBytes]] = {}

    def send(self, request: Mapping[str, Any], parts: Mapping[str, memoryview], model: ModelBytes | None) -> None:
        dead = [number for number, alive in self._models.items() if alive() is None]
        for number in dead:
            del self._models[number]
        if model is not None and model.number not in self._models:
            self._models[model.number] = weakref.ref(model)
            parts = {**parts, MODEL: memoryview(model.data)}
        header = {
            **request,
            "parts": [{"name": name, "size": part.nbytes} for name, part in parts.items()],
            "model": model.number if model else 0,
            "forget": dead,
            "bars": is_watched(),
        }
        self._requests.writelines([json.dumps(header).encode() + b"\n", *parts.values()])
        self._requests.flush()

    def receive(self, console: Console) -> tuple[bytearray, dict[str, Any]]:
        """Return the command's standard output, and how it ended."""
        output = bytearray()
        while (line := self._replies.readline()).endswith(b"\n"):
            match json.loads(line):
                case {"output": size}:
                    output += self._replies.read(size)
                case {"text": text}:
                    console.tell(text)
                case {"bar": bar}:
                    console.show(**bar)
                case {"done": outcome}:
                    return output, outcome
        raise EOFError

    def hang_up(self) -> None:
        """Close the pipes beneath their buffers, whose locks another thread may hold."""
        self._requests.raw.close()
        self._replies.raw.close()

    def stop(self) -> int:
        """Interrupt any command, which then discards its half-written files. Return the exit status."""
        self.hang_up()
        try:
            return self.process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self.process.kill()
            return self.process.wait()


# Each change to these is one atomic step, so there is no lock for a fork to copy while it is held.
_running: set[_Engine] = set()
_idle: list[_Engine] = []


def _take() -> _Engine:
    with contextlib.suppress(IndexError):
        while (engine := _idle.pop()).process.poll() is not None:
            _discard(engine)
        return engine
    _running.add(engine := _Engine())
    return engine


def _discard(engine: _Engine) -> int:
    _running.discard(engine)
    return engine.stop()


@contextlib.contextmanager
def _borrow() -> Iterator[_Engine]:
    """Lend an engine to one thread. After an interrupt or a crash it is not used again."""
    engine = _take()
    try:
        yield engine
    except (EOFError, OSError) as cause:
        message = f"the engine stopped with status {_discard(engine)}"
        raise Error(message, "if it ran out of memory, pass fewer rows at a time") from cause
    except BaseException:
        _discard(engine)
        raise
    _idle.append(engine)


def run(
    request: Mapping[str, Any], parts: Mapping[str, memoryview], model: ModelBytes | None
) -> tuple[bytearray, dict[str, Any]]:
    """Run one command line, and return its standard output and any summary."""
    console = Console()
    with _borrow() as engine, contextlib.ExitStack() as stack:
        stack.callback(console.clear)
        engine.send(request, parts, model)
        output, outcome = engine.receive(console)
    if "error" in outcome:
        raise (UsageError if outcome.get("usage") else Error)(outcome["error"], outcome.get("hint", ""))
    return output, outcome.get("summary", {})


@atexit.register
def _stop_idle() -> None:
    while _idle:
        _discard(_idle.pop())


def _disown() -> None:
    """In a forked child, leave the engines to the parent."""
    for engine in _running:
        engine.hang_up()
        engine.process.poll()  # finds that it is no child of ours, so that Popen does not warn
    _running.clear()
    _idle.clear()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown)
