"""One way to be stopped: Ctrl-C, `kill` and a closed terminal all raise `KeyboardInterrupt`.

Whoever holds finished work catches that, saves the work, and raises it again. Signals often come in
pairs, as when a terminal closes or a key is pressed twice. So for a moment after the first, others
are ignored, or they would break off the saving.
"""

import math
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer
from time import monotonic
from typing import Any

if sys.platform == "win32":
    _SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGBREAK  # The last is Ctrl-Break.
else:
    _SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
_GRACE_SECONDS = 2
_RETRY_SECONDS = 0.01


class _Handler:
    """The handler of all three signals, and what it has seen."""

    raised_at = -math.inf
    is_deferring = False
    is_pending = False

    def __call__(self, *_: object) -> None:
        self.is_pending = self.is_deferring
        if not self.is_deferring and monotonic() > self.raised_at + _GRACE_SECONDS:
            self.raised_at = monotonic()
            raise KeyboardInterrupt


_handler = _Handler()


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """For the life of a command. A signal that was set to be ignored, as by `nohup`, stays so."""
    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _handler)
    sys.unraisablehook = _raise_again
    try:
        yield
    finally:
        _handler.is_deferring = True  # The command is over, and its status stands.


def _raise_again(unraisable: Any) -> None:
    """Python drops what is raised inside a finalizer. If that was a signal, send it again."""
    if unraisable.exc_type is not KeyboardInterrupt:
        sys.__unraisablehook__(unraisable)
        return
    _handler.raised_at = -math.inf
    Timer(_RETRY_SECONDS, _signal_main_thread).start()


def _signal_main_thread() -> None:
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGTERM)  # There, `os.kill` ends the process outright.
    else:
        os.kill(os.getpid(), signal.SIGTERM)


def was_stopped() -> bool:
    return _handler.raised_at > -math.inf


@contextmanager
def signals_deferred() -> Iterator[None]:
    """A signal that comes during this short block is raised at its end."""
    _handler.is_deferring = True
    try:
        yield
    finally:
        _handler.is_deferring = False
    if _handler.is_pending:
        _handler()
