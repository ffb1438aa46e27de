"""Stand-ins for the well-known raters, each with the habits of the real program.

`known_raters.py PROGRAM [ARGUMENT]...`, where PROGRAM is the name of its file, or `java`. As with
the real ones, the programs disagree, and a rating depends on the morph. Each appends the puzzles
that it is given to the file that the variable RATER_LOG names. They fail on some puzzles, unless
the variable RATER_NEVER_FAILS is set.
"""

import os
import sys
import zlib
from pathlib import Path

PROGRAMS = "java", "serate", "skfr", "sukaku-forge-rate"


def install(folder):
    """Puts each program and each jar into a folder, which is to go on the PATH."""
    for name in PROGRAMS:
        (folder / name).write_text(
            f'#!/bin/sh\nexec "{sys.executable}" -IS "{__file__}" {name} "$@"\n'
        )
        (folder / name).chmod(0o755)
    for name in ("SukakuExplainer.jar", "SHC.jar"):
        (folder / name).touch()


def numbers(program, puzzle):
    """ER, EP and ED, or None for the one puzzle in eight on which all the programs fail."""
    code = zlib.crc32(puzzle.encode())
    if code % 8 == 0 and "RATER_NEVER_FAILS" not in os.environ:
        return None
    er = 70 + code % 41 + {"serate": 0, "sukaku-forge": 1, "skfr": 2}[program]
    return er / 10, (40 + code % 29) / 10, (12 + code % 23) / 10


def shc_number(puzzle):
    code = zlib.crc32(puzzle.encode())
    return code % 9 if code % 8 else None


def puzzles_in(text):
    with Path(os.environ["RATER_LOG"]).open("a") as log:
        log.write(text)
    return text.split()


def formatted(options, puzzle, three):
    text = options.get("--format", "%r/%p/%d")
    for letter, value in zip("grpd", (puzzle, *three), strict=True):
        text = text.replace(f"%{letter}", str(value))
    return text


def options_in(words):
    return dict(word.partition("=")[::2] for word in words)


def serate(*words):
    options = options_in(words)
    if "--input" not in options:
        return
    source = options["--input"]
    for puzzle in puzzles_in(sys.stdin.read() if source == "-" else Path(source).read_text()):
        code = 20.0 if zlib.crc32(puzzle.encode()) % 3 else 0.0
        three = numbers("serate", puzzle) or (code, code, code)
        if "--diamond" in options and three[0] != three[2]:
            three = 20.0, *three[1:]
        # Without this option it would take every core, and so the test fails it.
        assert options["--threads"] == "1"
        print(formatted(options, puzzle, three))


def sukaku_forge(*words):
    options = options_in(words)
    for puzzle in puzzles_in(sys.stdin.read()):
        er, ep, ed = numbers("sukaku-forge", puzzle) or (20.0, 1.2, 1.2)
        er += 0.5 * ("--allow-uniqueness" not in options)
        print(formatted(options, puzzle, (er, ep, ed)))


def skfr(*words):
    print("Version: V2.0.2\nsummary of parsing")
    name = options_in(words).get("--input", "puzzle")
    if not Path(f"{name}.txt").exists():
        print("problem in open input")
        return
    with Path(f"{name}_rat.txt").open("w") as rated, Path(f"{name}_N_rat.txt").open("w") as refused:
        for puzzle in puzzles_in(Path(f"{name}.txt").read_text()):
            three = numbers("skfr", puzzle)
            line = formatted({"--format": "%g ED=%r/%p/%d"}, puzzle, three or (0.0, 0.0, 0.1))
            print(line, file=rated if three else refused)


def shc(measure, *words):
    options = dict(zip(words[::2], words[1::2], strict=True))
    puzzles = puzzles_in(Path(options["-input"]).read_text())
    failures = (-1, -3, -4)
    scores = [failures[at % 3] if n is None else n for at, n in enumerate(map(shc_number, puzzles))]
    print(f"{len(puzzles)}")
    Path(options["-output"]).write_text("\n".join(map(str, [f"{measure} of 3 puzzles", *scores])))


def java(option, jar, *words):
    if not Path(jar).exists():
        sys.exit(f"Error: Unable to access jarfile {jar}")
    if (option, Path(jar).name) == ("-jar", "SHC.jar"):
        return shc(*words)
    if (option, words[:1]) == ("-cp", ("diuf.sudoku.test.serate",)):
        return serate(*words[1:])
    sys.exit("java.awt.HeadlessException")


if __name__ == "__main__":
    dict(zip(PROGRAMS, (java, serate, skfr, sukaku_forge), strict=True))[sys.argv[1]](*sys.argv[2:])
