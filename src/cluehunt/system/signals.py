"""One way to be stopped: Ctrl-C, `kill` and a closed terminal all raise `KeyboardInterrupt`.

Whoever holds finished work catches that, saves the work, and raises it again. Signals often come in
pairs, as when a terminal closes or a key is pressed twice. So for a moment after the first, others
are ignored, or they would break off the saving.
"""

import math
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

_SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
_GRACE_SECONDS = 2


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
    try:
        yield
    finally:
        _handler.is_deferring = True  # The command is over, and its status stands.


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
