"""Reads Excel workbooks (`.xlsx`) with openpyxl.

Every sheet becomes a text with a line for each row and tabs between the cells. The reader then
treats it as it would the same sheet saved as TSV, so a message names the sheet, and its line number
is a row number. The workbook's strings are held in memory, so `archives` limits its unpacked size
to 512 MB.
"""

import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from typing import IO, Any

from cluehunt.formats.compression import Pieces, StreamError, damaged

MEMBER = "xl/workbook.xml"
_ROWS_AT_A_TIME = 1000
_MOST_ROWS = 1 << 20  # Excel's own limit.


def sheets_as_text(file: IO[bytes]) -> Iterator[tuple[str, Pieces]]:
    import openpyxl

    with _library_errors():
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(workbook):
        for sheet in workbook.worksheets:
            yield sheet.title, _text(sheet)


@contextmanager
def _library_errors() -> Iterator[None]:
    """Hides openpyxl's warnings, and turns its errors into `StreamError`.

    It warns of styles that it drops, and a damaged file can make it raise any kind of error.
    """
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except MemoryError:
        raise
    except Exception as error:
        raise damaged("workbook", str(error).partition("\n")[0] or type(error).__name__) from None


def _text(sheet: Any) -> Pieces:
    """Yields the rows of `sheet` as tab-separated lines.

    A workbook does not store empty cells, so the empty rows and columns that may complete a grid
    are added here.
    """
    sheet.reset_dimensions()  # Some programs state too small a size, which would hide rows.
    rows, width, height = sheet.iter_rows(values_only=True), 0, 0
    while height <= _MOST_ROWS:
        with _library_errors():
            batch = [_fields(row) for row in islice(rows, _ROWS_AT_A_TIME)]
        if not batch:
            # Add nine empty rows, because the last rows of a grid may be empty. A sheet of exactly
            # nine rows needs none.
            yield _lines([[]] * (0 if height == 9 else 9), width)
            return
        width, height = max(width, *map(len, batch)), height + len(batch)
        yield _lines(batch, width)
    raise StreamError(f"the sheet has more than {_MOST_ROWS:,} rows; save it as CSV")


def _fields(row: Sequence[object]) -> list[str]:
    fields = ["" if value is None else re.sub(r"[\t\r\n]", " ", str(value)) for value in row]
    while fields and not fields[-1]:
        fields.pop()
    return fields


def _lines(rows: list[list[str]], width: int) -> bytes:
    """Returns `rows` as tab-separated lines, each padded with empty fields to `width` or more.

    The last two columns of a grid may be empty. So a `width` of 7 or 8 is raised to 9, and one from
    10 to 39 is raised by two.
    """
    if 7 <= width < 40:
        width = 9 if width <= 9 else width + 2
    padded = (row + [""] * (width - len(row)) for row in rows)
    return "".join("\t".join(row) + "\n" for row in padded).encode(errors="replace")
