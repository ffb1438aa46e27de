"""How much memory a set may use, and the temporary files that take the rest.

A `SpillArea` turns one memory limit into the sizes that sorting and merging use. A `Spill` is one
temporary file. It uses the fastest level of zstd, which spends a little CPU time to save disk.
"""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import IO, TypeAlias

from cluehunt.core.batch import KEY_BYTES
from cluehunt.errors import CluehuntError, InputError
from cluehunt.formats.compression import import_zstd
from cluehunt.system.resources import memory_limit

Directory: TypeAlias = str | os.PathLike[str]

# In bytes. A smaller memory limit is treated as this one, because it would save nothing next to
# Python's own memory, and would make a file for every few lines.
LEAST_MEMORY = 1 << 16
_OPEN_LIST_BYTES = 16 << 20  # The memory that reading one compressed file may take.
_SIZE_BYTES = 8  # The size of the length field that precedes each record in a spill file.


@dataclass(frozen=True)
class SpillArea:
    """A memory limit in bytes, and the directory to spill to (the system's if `tmp` is None)."""

    memory: int
    tmp: str | None

    @classmethod
    def of(cls, memory: int | None, tmp: Directory | None = None) -> SpillArea:
        """Checks the user's `memory` and `tmp`, and returns the area that they describe."""
        if tmp is not None and not (os.path.isdir(tmp) and os.access(tmp, os.W_OK)):  # noqa: PTH112
            raise InputError(f"{tmp}: not a directory that can be written; name another for `tmp`")
        return cls(memory_limit(memory), None if tmp is None else os.fspath(tmp))

    def share(self, parts: int) -> SpillArea:
        """Returns an area with the same directory, and with the memory divided by `parts`."""
        return replace(self, memory=self.memory // parts)

    @property
    def most_keys(self) -> int:
        """Returns how many keys a set may hold in memory.

        The keys fill half of the memory, because sorting needs the other half.
        """
        return max(self.memory, LEAST_MEMORY) // KEY_BYTES // 2

    @property
    def block_keys(self) -> int:
        """Returns how many keys a merge takes from a list at a time, to fit the CPU's cache."""
        return min(max(self.most_keys // 256, 128), 4096)

    @property
    def fan_in(self) -> int:
        """Returns how many lists are merged at once: as many as fit the memory, from 4 to 32."""
        return min(max(self.memory // _OPEN_LIST_BYTES, 4), 32)


class Spill:
    """A sequence of byte strings that is kept compressed, and can be read in order many times.

    The first `held` compressed bytes stay in memory, so a small spill never touches the disk. The
    file has no name, so the system frees it however the process ends.
    """

    def __init__(self, area: SpillArea, records: Iterable[bytes] = (), *, held: int = 0) -> None:
        zstd = import_zstd()
        option = zstd.CompressionParameter
        self._compressor = zstd.ZstdCompressor(
            options={option.compression_level: 1, option.checksum_flag: True}
        )
        self._tmp = area.tmp
        self._room = held
        self._held: list[bytes] = []
        self._file: IO[bytes] | None = None
        self._lock = threading.Lock()  # All readers share the file's one position.
        self._size = 0
        for record in records:
            self.append(record)

    def append(self, record: bytes) -> None:
        frame = self._compressor.compress(record, self._compressor.FLUSH_FRAME)
        self._room -= len(frame)
        if self._room >= 0:
            self._held.append(frame)
            return
        try:
            self._write(len(frame).to_bytes(_SIZE_BYTES) + frame)
        except OSError as error:
            raise self._failure(error.strerror) from None

    def __iter__(self) -> Iterator[bytes]:
        zstd = import_zstd()
        try:
            yield from map(zstd.decompress, self._frames())
        except (OSError, zstd.ZstdError) as error:
            raise self._failure(error) from None

    def _write(self, data: bytes) -> None:
        if self._file is None:
            import tempfile

            self._file = tempfile.TemporaryFile(buffering=0, dir=self._tmp)  # noqa: SIM115
            weakref.finalize(self, self._file.close)
        with self._lock:
            self._file.seek(self._size)
            written = 0
            while written < len(data):
                written += self._file.write(data[written:])
            self._size += written

    def _frames(self) -> Iterator[bytes]:
        yield from self._held
        at = 0
        while self._file and at < self._size:
            with self._lock:
                self._file.seek(at)
                frame = self._file.read(int.from_bytes(self._file.read(_SIZE_BYTES)))
            yield frame
            at += _SIZE_BYTES + len(frame)

    def _failure(self, cause: object) -> CluehuntError:
        place = self._tmp or "the temporary directory"
        return CluehuntError(f"{place}: cannot spill there: {cause}; make room, or use `tmp`")
