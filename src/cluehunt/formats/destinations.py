"""Checks that output can go to a file name. Commands check first, so that no work is done in vain.

Output must not overwrite the files of a campaign, or of a ladder, which is the directory in which
`climb` keeps its lists. Any command could be pointed at those files, but this module may not import
the packages that own them. So it recognises the files by their names.
"""

import os
import re
from itertools import count
from pathlib import Path
from typing import TypeGuard

from cluehunt.errors import InputError
from cluehunt.formats.compression import without_suffix
from cluehunt.system.files import drafting

# Matches the suffixes of formats that cluehunt cannot write. Such a name is refused even with a
# compression suffix after it, as in `list.tar.gz`.
_OTHER_FORMATS = re.compile(
    r"\.(zip|7z|rar|tar|tgz|tbz2?|txz|tzst|gzip|bzip2|zstd|lz4?|lzma|lzo|br|z"
    r"|xlsx?|ods|docx?|pdf|png|jpe?g|np[yz]|parquet|sqlite3?)$",
    re.IGNORECASE,
)
_CAMPAIGN_FILES = re.compile(r"campaign\.(sqlite.*|lock(\.claim)?)|records\.txt", re.IGNORECASE)
_LADDER_STATE = re.compile(r"\.climb\..*|climb\.parts", re.IGNORECASE)
_LADDER_LISTS = re.compile(r"\d\d?(\.new|\.doingup|\.doneup)?(\.zst|\.gz)?")


def is_plain_file(path: str | None) -> TypeGuard[str]:
    """Returns whether `path` is a regular or new file, not standard output, a pipe or a device."""
    if path is None or path == "-" or path.startswith(("/dev/std", "/dev/fd/")):
        return False
    return os.path.isfile(path) or not os.path.exists(path)  # noqa: PTH110, PTH113


def check_destination(path: str) -> None:
    """Raises `InputError` unless output can be written to `path`.

    It refuses a directory, a read-only file, a file that belongs to a campaign or a ladder, a
    suffix such as `.zip` that is not written, and a place where no file can be made.
    """
    if cause := _objection(path):
        raise InputError(f"{path or repr(path)}: {cause}")
    if is_plain_file(path):
        with drafting(Path(path)):  # Only making a file shows for sure that one can be made.
            pass


def unused_partial(path: str) -> Path:
    """Returns the first of `PATH.partial`, `PATH.partial2` and so on that does not exist.

    The partial output of an earlier run is thus never overwritten.
    """
    names = (Path(f"{path}.partial{number if number > 1 else ''}") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _objection(path: str) -> str | None:
    """Returns the reason why output may not go to `path`, or None if there is none."""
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
    """Returns "campaign" or "ladder" if the file belongs to one, and otherwise None.

    A list that does not exist yet has no owner, so output may add a list to a ladder but may not
    replace one.
    """
    exists, folder = os.path.lexists, path.parent
    if _CAMPAIGN_FILES.fullmatch(path.name) and exists(folder / "campaign.sqlite"):
        return "campaign"
    if folder.name == "climb.parts":
        path, folder = folder, folder.parent
    is_list = _LADDER_LISTS.fullmatch(path.name) and exists(path)
    is_ladder = exists(folder / ".climb.json") or exists(folder / ".climb.lock")
    return "ladder" if is_ladder and (is_list or _LADDER_STATE.fullmatch(path.name)) else None


def _is_read_only(path: Path) -> bool:
    """Returns whether the file exists and is read-only.

    Output is renamed into place, which would replace a read-only file without complaint. The mode
    bits are tested too, because `os.access` lets root write to any file.
    """
    return os.access(path, os.F_OK) and not (
        os.access(path, os.W_OK) and path.stat().st_mode & 0o222
    )
