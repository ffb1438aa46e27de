"""The memory that a set may use, and the disk that it spills to."""

from __future__ import annotations

import os
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO, TypeAlias

from cluehunt.core.batch import KEY_BYTES
from cluehunt.errors import CluehuntError, InputError
from cluehunt.system.resources import memory_limit

Directory: TypeAlias = str | os.PathLike[str]

# Less would save nothing beside Python itself, and cost a file for every few lines.
LEAST_MEMORY = 1 << 16
_OPEN_LIST_BYTES = 16 << 20  # What reading one compressed file may take.
_SIZE_BYTES = 8


@dataclass(frozen=True)
class SpillArea:
    memory: int
    tmp: str | None

    @classmethod
    def of(cls, memory: int | None, tmp: Directory | None = None) -> SpillArea:
        if tmp is not None and not (os.path.isdir(tmp) and os.access(tmp, os.W_OK)):  # noqa: PTH112
            raise InputError(f"{tmp}: not a directory that can be written; name another for `tmp`")
        return cls(memory_limit(memory), None if tmp is None else os.fspath(tmp))

    def share(self, parts: int) -> SpillArea:
        """One of so many equal parts."""
        return replace(self, memory=self.memory // parts)

    @property
    def most_keys(self) -> int:
        """How many may be held. The other half of the memory is for sorting and merging them."""
        return max(self.memory, LEAST_MEMORY) // KEY_BYTES // 2

    @property
    def block_keys(self) -> int:
        """How many keys a merge takes from each list at a time. The most still fit a cache."""
        return min(max(self.most_keys // 256, 128), 4096)

    @property
    def fan_in(self) -> int:
        """How many lists are merged at once."""
        return min(max(self.memory // _OPEN_LIST_BYTES, 4), 32)


class Spill:
    """Records, compressed, to be read in order; those past the first `held` bytes go to disk.

    The file has no name, so the system takes it back however the process ends.
    """

    def __init__(self, area: SpillArea, records: Iterable[bytes] = (), *, held: int = 0) -> None:
        import zstandard

        self._tmp = area.tmp
        self._compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
        self._room = held
        self._held: list[bytes] = []
        self._file: IO[bytes] | None = None
        self._size = 0
        for record in records:
            self.append(record)

    def append(self, record: bytes) -> None:
        frame = self._compressor.compress(record)
        self._room -= len(frame)
        if self._room >= 0:
            self._held.append(frame)
            return
        try:
            self._write(len(frame).to_bytes(_SIZE_BYTES) + frame)
        except OSError as error:
            raise self._failure(error.strerror) from None

    def __iter__(self) -> Iterator[bytes]:
        import zstandard

        decompressor = zstandard.ZstdDecompressor()
        try:
            yield from map(decompressor.decompress, self._frames())
        except (OSError, zstandard.ZstdError) as error:
            raise self._failure(error) from None

    def _write(self, data: bytes) -> None:
        if self._file is None:
            import tempfile

            self._file = tempfile.TemporaryFile(buffering=0, dir=self._tmp)  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        written = 0
        while written < len(data):
            written += os.pwrite(self._file.fileno(), data[written:], self._size + written)
        self._size += written

    def _frames(self) -> Iterator[bytes]:
        yield from self._held
        at = 0
        while self._file and at < self._size:
            size = int.from_bytes(os.pread(self._file.fileno(), _SIZE_BYTES, at))
            yield os.pread(self._file.fileno(), size, at + _SIZE_BYTES)
            at += _SIZE_BYTES + size

    def _failure(self, cause: object) -> CluehuntError:
        place = self._tmp or "the temporary directory"
        return CluehuntError(f"{place}: cannot spill there: {cause}; make room, or use `tmp`")
