"""Which names output may go to. A command asks before it starts, so that no work is done in vain.

This lies below the campaign and the ladder, since any command could be pointed at their files. So
it knows those files by their names.
"""

import os
import re
from itertools import count
from pathlib import Path
from typing import TypeGuard

from cluehunt.errors import InputError
from cluehunt.formats.compression import without_suffix
from cluehunt.system.files import drafting

# Formats that the name promises and that are not written, even inside a compressed file.
_OTHER_FORMATS = re.compile(
    r"\.(zip|7z|rar|tar|tgz|tbz2?|txz|tzst|gzip|bzip2|zstd|lz4?|lzma|lzo|br|z"
    r"|xlsx?|ods|docx?|pdf|png|jpe?g|np[yz]|parquet|sqlite3?)$",
    re.IGNORECASE,
)
_CAMPAIGN_FILES = re.compile(r"campaign\.(sqlite.*|lock(\.claim)?)|records\.txt", re.IGNORECASE)
_LADDER_STATE = re.compile(r"\.climb\..*|climb\.parts", re.IGNORECASE)
_LADDER_LISTS = re.compile(r"\d\d?(\.new|\.doingup|\.doneup)?(\.zst|\.gz)?")


def is_plain_file(path: str | None) -> TypeGuard[str]:
    """Whether output to `path` is a file that is replaced, and not a pipe or a device."""
    if path is None or path == "-" or path.startswith(("/dev/std", "/dev/fd/")):
        return False
    return os.path.isfile(path) or not os.path.exists(path)  # noqa: PTH110, PTH113


def check_destination(path: str) -> None:
    """Raise `InputError` unless output can go to `path`, and harms nothing there."""
    if cause := _objection(path):
        raise InputError(f"{path or repr(path)}: {cause}")
    if is_plain_file(path):
        with drafting(Path(path)):  # Only making a file shows for sure that one can be made.
            pass


def unused_partial(path: str) -> Path:
    """`FILE.partial`, or else `FILE.partial2` and so on. What an earlier run saved is kept."""
    names = (Path(f"{path}.partial{number if number > 1 else ''}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _objection(path: str) -> str | None:
    if os.path.basename(path) in ("", ".", "..") or os.path.isdir(path):  # noqa: PTH112, PTH119
        return "cannot be written: it names a directory; name a file"
    target = Path(os.path.realpath(path))
    if owner := _owner(target):
        return f"that is a file of the {owner} itself; name another file"
    if other := _OTHER_FORMATS.search(without_suffix(path)):
        return f"cluehunt does not write {other[0]}; name a text file, or a .gz, .zst, .xz or .bz2"
    if is_plain_file(path) and _is_read_only(target):
        return "cannot be written: it is read-only; name another file, or make it writable"
    return None


def _owner(path: Path) -> str | None:
    """What the file belongs to. A ladder may be given a new list, but none may be replaced."""
    exists, folder = os.path.lexists, path.parent
    if _CAMPAIGN_FILES.fullmatch(path.name) and exists(folder / "campaign.sqlite"):
        return "campaign"
    if folder.name == "climb.parts":
        path, folder = folder, folder.parent
    is_list = _LADDER_LISTS.fullmatch(path.name) and exists(path)
    is_ladder = exists(folder / ".climb.json") or exists(folder / ".climb.lock")
    return "ladder" if is_ladder and (is_list or _LADDER_STATE.fullmatch(path.name)) else None


def _is_read_only(path: Path) -> bool:
    """Renaming would replace such a file all the same. For root, only its mode tells."""
    return os.access(path, os.F_OK) and not (
        os.access(path, os.W_OK) and path.stat().st_mode & 0o222
    )
