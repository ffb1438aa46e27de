"""Campaigns and ladders as a release stored them, and what that release made of them.

A sample is a folder with the stored files, some of them packed as NAME.xz, and `expected.json`.
To add one, store the files, and run this where the release is installed, with the options that
resume it: `python tests/stored_samples.py FOLDER '{"moves": "39:2"}' > /tmp/expected.json`.
The option "scripted_rater" names the style of `scripted_rater.py` that is to rate the puzzles.
"""

import hashlib
import json
import lzma
import shutil
import sys
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

import cluehunt
from scripted_rater import command

EXPECTED = "expected.json"
COLUMNS = "puzzle", "clues", "parent", "move", "time", "standing", "tag", "depth", "rating"


def unpacked(sample, directory):
    """A copy of the stored files. Never open a sample itself: even a reader may merge its log."""
    shutil.copytree(sample, directory, ignore=shutil.ignore_patterns(EXPECTED))
    for path in list(directory.glob("*.xz")):
        path.with_suffix("").write_bytes(lzma.decompress(path.read_bytes()))
        path.unlink()
    return directory


def expected(sample):
    return json.loads((sample / EXPECTED).read_text())


def as_json(value):
    return json.loads(json.dumps(value))


def summary(batch):
    """The number of puzzles, and a digest of them in their order."""
    return f"{len(batch)} puzzles, SHA-256 {hashlib.sha256(batch.tobytes()).hexdigest()}"


def read_campaign(directory):
    """What `status`, `export`, `trace` and `verify` give."""
    puzzles = map(cluehunt.Puzzle, cluehunt.export_campaign(directory))
    verification = cluehunt.verify_campaign(directory)
    return as_json(
        {
            "status": asdict(cluehunt.campaign_status(directory)),
            "new": summary(cluehunt.export_campaign(directory, new=True)),
            "multis": summary(cluehunt.export_campaign(directory, multi=True)),
            "table": digest_of_table(cluehunt.export_finds(directory)),
            "origins": [origin(directory, puzzle) for puzzle in puzzles],
            "verify": [verification.faults, verification.stored, verification.checked],
        }
    )


def digest_of_table(table):
    text = json.dumps([table.get(name) for name in COLUMNS], default=str)
    return hashlib.sha256(text.encode()).hexdigest()


def origin(directory, puzzle):
    *before, last = cluehunt.trace_puzzle(directory, puzzle)
    source = f"{last.move} of {before[-1].puzzle}" if before else "seed"
    return f"{last.puzzle} {last.found.isoformat()} {source}"


def resume_campaign(directory, options):
    """The closure. Each move's runs are in it, so work that is lost or done again shows."""
    options = dict(options)
    if style := options.pop("scripted_rater", None):
        options["rater"] = command(style)
    result = cluehunt.run_hunt(directory, **options)
    status, records = result.status, directory / "records.txt"
    return as_json(
        {
            "ending": result.ending,
            "puzzles": summary(cluehunt.export_campaign(directory)),
            "new": summary(cluehunt.export_campaign(directory, new=True)),
            "counts": [status.counts, status.seeds, status.known, status.new],
            "runs": {name: move.runs for name, move in status.moves.items()},
            "records": records.read_text() if records.exists() else None,
        }
    )


def read_ladder(directory):
    """Every list and every waiting part, by its path."""
    paths = sorted(path for path in directory.rglob("[!.]*") if path.is_file())
    return {path.relative_to(directory).as_posix(): summary(cluehunt.read(path)) for path in paths}


def resume_ladder(directory, options):
    """The closure, and how many inputs each step had left: work that is done again shows there."""
    inputs = {}

    def progress(step, lines, total):
        if step.endswith(", counting"):
            inputs[step] = lines

    result = cluehunt.climb(directory, on_progress=progress, **options)
    return as_json({"result": asdict(result), "inputs": inputs, "lists": read_ladder(directory)})


if __name__ == "__main__":
    sample, options = Path(sys.argv[1]), json.loads(sys.argv[2])
    is_ladder = (sample / ".climb.json").exists()
    read, resume = (read_ladder, resume_ladder) if is_ladder else (read_campaign, resume_campaign)
    with TemporaryDirectory() as scratch:
        stored = read(unpacked(sample, Path(scratch, "read")))
        resumed = resume(unpacked(sample, Path(scratch, "resumed")), options)
    print(json.dumps({"stored": stored, "options": options, "resumed": resumed}, indent=1))
