"""The state that a ladder keeps beside its lists, in `.climb.json` and `.climb.run`.

`.climb.json` holds the floor, the progress of the passes, and a *stamp* of each file's size and
modification time. Stamps show which files the user has changed, without reading lists that may have
billions of lines. `.climb.run` holds the options of a run that has not ended.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, NamedTuple

from cluehunt.errors import CluehuntError, InputError
from cluehunt.formats.compression import compressing, suffix_for_rewriting
from cluehunt.system.files import replacing

FILE = ".climb.json"
RUN_FILE = ".climb.run"
VERSION = 1
DEFAULT_FLOOR = 35


@dataclass
class LadderState:
    """The contents of `.climb.json`. The fields' names are its keys, so they must not change."""

    version: int = VERSION
    floor: int = DEFAULT_FLOOR
    passes: int = 0  # The passes that all runs together have finished in this directory.
    is_going_up: bool = False  # Whether the current pass has taken its seeds down to the floor.
    # The `passes` argument of the latest run (0 for no limit), and how many of those passes remain.
    # If a run of 3 passes is stopped after 2, the same call runs 1 more, not 3.
    passes_asked: int = 0
    passes_left: int = 0
    # By file name, the stamp of each file that has been checked or written: its size in bytes, its
    # modification time in nanoseconds, and its lines (0 for a file that was merged into a list).
    stamps: dict[str, list[int]] = field(default_factory=dict)

    @classmethod
    def load(cls, directory: Path) -> LadderState:
        path = directory / FILE
        if not path.exists():
            return cls()
        try:
            values = json.loads(path.read_bytes())
            is_newer = values["version"] > VERSION
            state = cls() if is_newer else cls(**values)
        except (ValueError, TypeError, KeyError):
            state = None
        if state is None or not state._is_valid():
            raise InputError(f"{path}: it is damaged; delete it, and the lists are checked afresh")
        if is_newer:
            raise InputError(f"{path}: a newer cluehunt wrote it; upgrade to climb on")
        return state

    def save(self, directory: Path) -> None:
        with writing(directory / FILE) as file:
            file.write(json.dumps(asdict(self), sort_keys=True).encode() + b"\n")

    def stamp(self, path: Path, lines: int) -> None:
        self.stamps[path.name] = [*_size_and_time(path), lines]

    def is_unchanged(self, path: Path) -> bool:
        """Returns whether `path` still has the size and modification time in its stamp."""
        return self.stamps.get(path.name, [])[:2] == _size_and_time(path)

    def lines(self, path: Path) -> int:
        return self.stamps[path.name][2]

    def _is_valid(self) -> bool:
        numbers = [self.floor, self.passes, self.passes_asked, self.passes_left]
        return (
            all(isinstance(number, int) and number >= 0 for number in numbers)
            and isinstance(self.stamps, dict)
            and all(isinstance(stamp, list) and len(stamp) == 3 for stamp in self.stamps.values())
        )


class RunOptions(NamedTuple):
    """The options that decide what a pass finds. `.climb.run` holds them until the run ends."""

    floor: int
    twins: bool

    @classmethod
    def load(cls, directory: Path) -> RunOptions | None:
        path = directory / RUN_FILE
        try:
            values = json.loads(path.read_bytes())
            return cls(int(values["floor"]), bool(values["twins"]))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError, KeyError):
            raise InputError(f"{path}: it is damaged; delete it, and climb as before") from None

    def save(self, directory: Path) -> None:
        with writing(directory / RUN_FILE) as file:
            file.write(json.dumps(self._asdict()).encode() + b"\n")


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Opens a stream whose contents replace `path` atomically when the block ends without error.

    Every list, part and state file of a ladder is written this way. A file that the user has
    compressed stays compressed, even if its name does not show that.
    """
    try:
        with replacing(path) as file, compressing(file, suffix_for_rewriting(path)) as stream:
            yield stream
    except OSError as error:
        cure = "no list is harmed, so make room and climb again"
        raise CluehuntError(f"{path}: cannot be written: {error.strerror}; {cure}") from None


def _size_and_time(path: Path) -> list[int]:
    status = path.stat()
    return [status.st_size, status.st_mtime_ns]
