"""How fast `convert` streams, and in how much memory; and how soon a bomb is refused."""

import gzip
import tempfile
from pathlib import Path

import numpy as np

import cluehunt
from cluehunt.core.batch import to_strings
from cluehunt.formats.compression import import_zstd
from timing import CLUEHUNT, Targets, median_of, timed

LINES = 8_000_000
FORMS = {
    "bare": "{puzzle}\n",
    "bare, CRLF": "{puzzle}\r\n",
    "puzzle TAB clues": "{puzzle}\t39\n",
    "with ratings": "{puzzle}  11.9/1.2/1.2  #{number}\n",
    "indented": "    {puzzle}\n",
}
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
ENTITY_BOMB = f'<!DOCTYPE a [<!ENTITY e0 "1">{ENTITIES}]><opensudoku>&e12;</opensudoku>'
# Runs a command, and succeeds only if that is refused as bad input.
REFUSED = ["sh", "-c", '"$@" 2>/dev/null; test $? = 2', "sh"]


def block(form: str, lines: int = 10_000) -> bytes:
    """Relabelled seeds, so that they do not compress unduly."""
    rng, seeds = np.random.default_rng(1), cluehunt.bundled_seeds()
    labels = [np.array([0, *rng.permutation(9) + 1], np.uint8) for _ in range(lines)]
    puzzles = to_strings(np.array([label[rng.choice(seeds)] for label in labels]))
    return "".join(form.format(puzzle=p, number=n) for n, p in enumerate(puzzles)).encode()


def write(path: Path, first: bytes, repeated: bytes, times: int) -> None:
    with path.open("wb") as file:
        file.write(first)
        file.writelines([repeated] * times)


def main(path: Path) -> None:
    targets, convert = Targets(), [*CLUEHUNT, "convert", path, "-o", "/dev/null"]
    zstd, header = import_zstd().compress, b"# A list\n"
    cases = [(name, form, bytes) for name, form in FORMS.items()]
    for name, form, pack in [*cases, ("bare, zstd", FORMS["bare"], zstd)]:
        data = pack(block(form))
        write(path, pack(header), data, LINES // 100_000)
        tenth = timed(convert)
        printed = timed(["sh", "-c", '"$@" | wc -l', "sh", *convert[:-2]]).output
        targets.holds(f"{name}: every line comes out", int(printed) == LINES // 10)
        write(path, pack(header), data, LINES // 10_000)
        whole = median_of(3, convert)
        targets.at_least(f"{name}: million lines a second", LINES / whole.seconds / 1e6, 2)
        growth = whole.megabytes / tenth.megabytes
        targets.at_most(f"{name}: {whole.megabytes:.0f} MB, over a tenth of the lines", growth, 1.2)
    write(path, b"", block(FORMS["bare"]), LINES // 10_000)
    piped = median_of(
        3, ["sh", "-c", 'cat "$0" | "$@" | cat >/dev/null', path, *CLUEHUNT, "convert"]
    )
    targets.at_least("bare, between pipes: million lines a second", LINES / piped.seconds / 1e6, 2)
    bombs = {
        "a line of 4 GB in gzip": gzip.compress(b"1" * 2**22) * 1024,
        "a line of 4 GB in zstd": zstd(b"1" * 2**22) * 1024,
        "XML entities for 1 TB": ENTITY_BOMB.encode(),
    }
    for name, data in bombs.items():
        path.write_bytes(data)
        bomb = median_of(3, [*REFUSED, *convert])
        targets.at_most(f"{name}: refused in", bomb.seconds, 1, " s")
        targets.at_most(f"{name}: memory", bomb.megabytes, 100, " MB")
    targets.exit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "list")
