"""A program that behaves as the raters that people use do, or fails as they may.

`scripted_rater.py STYLE [OPTION=VALUE]...`. Its score is `score_of` the puzzle.
"""

import os
import subprocess
import sys
import time
import zlib
from pathlib import Path


def score_of(puzzle):
    return zlib.crc32(puzzle.encode()) % 110


def command(*words):
    # When it runs as a program, this file cannot import cluehunt.
    from cluehunt.system.shell import unsplit_words

    return unsplit_words([sys.executable, "-I", "-S", __file__, *map(str, words)])


def answer(style, puzzle):
    score = score_of(puzzle)
    if style == "shc":
        return f"{score}\n"
    return f"{puzzle} ED={12.0 if style == 'generous' else score / 10}/1.2/1.2\n"


def fail(options, file):
    file.flush()
    if "pid" in options:
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        Path(options["pid"]).write_text(str(child.pid))
    if options["fault"] == "hang":
        time.sleep(600)
    if options["fault"] == "kill":
        os.kill(os.getpid(), 9)
    sys.exit("Exception in thread main \x1b[2J")


def main(style, *words):
    options = dict(word.split("=", 1) for word in words)
    text = Path(options["input"]).read_text() if "input" in options else sys.stdin.read()
    if "log" in options:
        with Path(options["log"]).open("a") as log:
            log.write(text)
    output = options["input"].removesuffix(".txt") + "_rat.txt" if style == "skfr" else None
    output = options.get("output", output)
    with Path(output).open("w") if output else sys.stdout as file:
        file.write("Sudoku Hierarchical Classifier 6.2\n" * (style == "shc"))
        for puzzle in text.split()[:: -1 if "reverse" in options else 1]:
            is_bad = "fault" in options and score_of(puzzle) % int(options.get("every", 1)) == 0
            if is_bad and options["fault"] == "code":
                file.write("-4\n")
            elif is_bad and options["fault"] != "drop":
                file.write(answer(style, puzzle)[:-11])
                fail(options, file)
            file.write("" if is_bad else answer(style, puzzle))


if __name__ == "__main__":
    main(*sys.argv[1:])
