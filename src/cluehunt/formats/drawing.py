"""Draws puzzles as text for the terminal, and as SVG. A puzzle is 81 characters, blanks as `.`."""

from collections.abc import Collection, Mapping, Sequence
from html import escape

_RULE = "+-------+-------+-------+"
_CELL = 30  # The side of a cell. All lengths in the SVG are in pixels.
_SIDE = 9 * _CELL
_MARGIN = 6
_CAPTION = 22  # The height that a caption adds below a grid.
_CAPTION_LETTERS = 40  # A caption with more characters is squeezed to the width of the grid.
_ACROSS = 4  # The number of grids in a row of the picture.


def as_text(puzzle: str) -> str:
    """Returns the puzzle as nine rows in boxes, in a form that the reader can read back."""
    lines = [_RULE]
    for start in range(0, 81, 9):
        segments = (" ".join(puzzle[at : at + 3]) for at in range(start, start + 9, 3))
        lines.append(f"| {' | '.join(segments)} |")
        lines += [_RULE] if start % 27 == 18 else []
    return "\n".join(lines)


def as_texts_in_a_row(puzzles: Mapping[str, str]) -> str:
    """Returns boxed grids side by side. `puzzles` maps the title above each grid to its puzzle."""
    blocks = (
        [title.ljust(len(_RULE)), *as_text(one).split("\n")] for title, one in puzzles.items()
    )
    return "\n".join("  ".join(parts).rstrip() for parts in zip(*blocks, strict=True))


def as_svg(
    puzzles: Sequence[str], captions: Sequence[str] = (), shaded: Collection[int] = ()
) -> str:
    """Returns one SVG picture of the puzzles, in rows of four.

    `captions` has the text to put below each puzzle. The cells in `shaded`, which are numbered from
    0 to 80, are coloured in every grid.
    """
    step_x = _SIDE + 2 * _MARGIN
    step_y = step_x + (_CAPTION if any(captions) else 0)
    width, height = step_x * min(len(puzzles), _ACROSS), step_y * -(-len(puzzles) // _ACROSS)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">',
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for index, puzzle in enumerate(puzzles):
        x, y = index % _ACROSS * step_x + _MARGIN, index // _ACROSS * step_y + _MARGIN
        parts += [f'<g transform="translate({x} {y})"><title>{puzzle}</title>']
        parts += [*map(_shade, shaded), _lines(1, "#999", 1), _lines(3, "#000", 2)]
        parts += [_digit(cell, digit) for cell, digit in enumerate(puzzle) if digit != "."]
        parts += [_caption(caption) for caption in captions[index : index + 1] if caption]
        parts += ["</g>"]
    return "\n".join([*parts, "</svg>"])


def _shade(cell: int) -> str:
    x, y = cell % 9 * _CELL, cell // 9 * _CELL
    return f'<rect x="{x}" y="{y}" width="{_CELL}" height="{_CELL}" fill="#ffe08a"/>'


def _lines(every: int, colour: str, width: int) -> str:
    path = "".join(f"M{at} 0v{_SIDE}M0 {at}h{_SIDE}" for at in range(0, _SIDE + 1, every * _CELL))
    return f'<path d="{path}" stroke="{colour}" stroke-width="{width}" stroke-linecap="square"/>'


def _digit(cell: int, digit: str) -> str:
    x, y = cell % 9 * _CELL + _CELL // 2, cell // 9 * _CELL + _CELL * 3 // 4
    return f'<text x="{x}" y="{y}" font-size="20">{digit}</text>'


def _caption(caption: str) -> str:
    # XML has no way to hold control characters, even escaped.
    text = "".join(letter if letter.isprintable() else " " for letter in caption)
    squeeze = f' textLength="{_SIDE}" lengthAdjust="spacingAndGlyphs"'
    fit = squeeze if len(text) > _CAPTION_LETTERS else ""
    return f'<text x="{_SIDE // 2}" y="{_SIDE + 18}" font-size="12"{fit}>{escape(text)}</text>'
