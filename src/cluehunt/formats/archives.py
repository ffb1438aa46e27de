"""Reads the files in a zip archive with `zipfile`, and refuses archives that it would misread.

Every file is read, except those that macOS and Windows add by themselves. The files must be stored
or deflated, and have no password. An archive from a pipe is first copied to a temporary file. An
Excel workbook, which is a zip archive too, is read as its sheets, and may have 512 MB when
unpacked. Other office documents are refused.
"""

import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO

from cluehunt.formats.compression import OTHER_DOCUMENT, Pieces, StreamError, damaged, pieces_of
from cluehunt.formats.programs import DOCUMENTS

# Matches the files that macOS and Windows add to an archive by themselves.
_SYSTEM_FILES = re.compile(r"(^|/)(__MACOSX/|\.DS_Store$|Thumbs\.db$)")
# The documents of Excel, Word and LibreOffice are zip archives that contain one of these files.
_OFFICE_FILES = {"[Content_Types].xml", "META-INF/manifest.xml"}
# The largest unpacked size of a document, in bytes. There is a limit because the library that reads
# a document keeps parts of it in memory, such as all the strings of a workbook.
_LARGEST_DOCUMENT = 512 << 20
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


def members(pieces: Pieces, file: IO[bytes] | None) -> Iterator[tuple[str, Pieces]]:
    """Yields the name and the content of each file in the archive whose bytes are `pieces`.

    `file` is the same archive as a seekable file, or None if it cannot seek. Raises `StreamError`
    if the archive is damaged or of a kind that is not read.
    """
    with ExitStack() as stack:
        if file is None:  # An archive's index is at its end, so one from a pipe goes to disk first.
            file = stack.enter_context(tempfile.TemporaryFile())
            file.writelines(pieces)
        try:
            archive = stack.enter_context(zipfile.ZipFile(file))
            _check_index(archive.infolist())
            if document := _document(archive, file):
                yield from document
                return
            for entry in archive.infolist():
                with archive.open(entry) as member:
                    if not _SYSTEM_FILES.search(entry.filename):
                        yield entry.filename, _content(member)
        except _ZIP_ERRORS as error:
            reason = str(error).replace("File is not a zip file", "cut short")
            raise damaged("zip", reason) from None


def _document(archive: zipfile.ZipFile, file: IO[bytes]) -> Iterator[tuple[str, Pieces]] | None:
    """Returns the name and text of each part if the archive is a document, such as a workbook.

    Returns None for an ordinary archive. Raises `StreamError` for a document that is too large or
    of a kind that is not read.
    """
    names = set(archive.namelist())
    for member in names.intersection(DOCUMENTS):
        if sum(entry.file_size for entry in archive.infolist()) > _LARGEST_DOCUMENT:
            limit = f"{_LARGEST_DOCUMENT >> 20} MB"
            raise StreamError(f"it is larger than {limit} when unpacked; save it as CSV")
        return DOCUMENTS[member](file)
    if names & _OFFICE_FILES:
        raise StreamError(OTHER_DOCUMENT)
    return None


def _content(member: IO[bytes]) -> Pieces:
    try:
        yield from pieces_of(member)
    except _ZIP_ERRORS as error:
        raise damaged("zip", str(error) or "cut short") from None


def _check_index(entries: list[zipfile.ZipInfo]) -> None:
    """Raises `StreamError` unless the index lists every file, and every file can be read."""
    # In two cases zipfile lists only some of the files, and says nothing. Of two archives joined
    # end to end it reads the second. And where a length in the index is damaged, it takes the
    # entries that follow for a comment.
    starts_late = min((entry.header_offset for entry in entries), default=0) != 0
    if starts_late or any(b"PK\x01\x02" in entry.comment + entry.extra for entry in entries):
        raise damaged("zip", "its index is not complete")
    for entry in entries:
        if entry.flag_bits & 1:
            raise StreamError(f"{entry.filename} has a password; unpack it first")
        # For any other compression method, zipfile sets no bound on the memory that one read takes.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise StreamError(f"{entry.filename} is neither stored nor deflated; unpack it first")
