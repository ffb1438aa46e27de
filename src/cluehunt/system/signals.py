"""Makes Ctrl-C, `kill` and a closed terminal all raise `KeyboardInterrupt`.

Code that holds finished work catches the exception, saves the work, and raises it again. Signals
often come in pairs, as when a terminal closes or a key is pressed twice. So further signals are
ignored for `_GRACE_SECONDS` after the first, or they would interrupt the saving.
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
    """The handler for all of `_SIGNALS`. It raises `KeyboardInterrupt`, unless it is deferring."""

    raised_at = -math.inf  # When it last raised `KeyboardInterrupt`, by the monotonic clock.
    is_deferring = False
    is_pending = False  # Whether a signal came while it was deferring.

    def __call__(self, *_: object) -> None:
        self.is_pending = self.is_deferring
        if not self.is_deferring and monotonic() > self.raised_at + _GRACE_SECONDS:
            self.raised_at = monotonic()
            raise KeyboardInterrupt


_handler = _Handler()


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Installs the signal handler. The `with` block should span the whole command.

    A signal that is already set to be ignored, as by `nohup`, stays ignored.
    """
    for number in _SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _handler)
    sys.unraisablehook = _raise_again
    try:
        yield
    finally:
        # The command is over, so a late signal must not change its exit status.
        _handler.is_deferring = True
        # Python removes its handlers while it shuts down, but an ignored signal stays ignored.
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_IGN)


def _raise_again(unraisable: Any) -> None:
    """Sends a new signal if a `KeyboardInterrupt` was lost inside a finaliser.

    Python discards an exception that is raised in a finaliser, such as `__del__`, after passing it
    to this hook. Any other exception goes on to the default hook.
    """
    if unraisable.exc_type is not KeyboardInterrupt:
        sys.__unraisablehook__(unraisable)
        return
    _handler.raised_at = -math.inf
    Timer(_RETRY_SECONDS, _signal_main_thread).start()


def _signal_main_thread() -> None:
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGTERM)  # On Windows, `os.kill` ends the process outright.
    else:
        os.kill(os.getpid(), signal.SIGTERM)


def was_stopped() -> bool:
    """Returns whether a signal has raised `KeyboardInterrupt` in this process."""
    return _handler.raised_at > -math.inf


@contextmanager
def signals_deferred() -> Iterator[None]:
    """Delays the `KeyboardInterrupt` of a signal until the end of a short `with` block."""
    _handler.is_deferring = True
    try:
        yield
    finally:
        _handler.is_deferring = False
    if _handler.is_pending:
        _handler()
