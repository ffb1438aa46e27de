"""Resumes a long hunt for a while, stops it with a signal, and records how the campaign fares.

Each call adds one line of JSON to RECORD: the time that the hunt took to resume, its peak
memory, the size of its files, and the campaign's status with its forecast. It runs on Linux.

    python benchmarks/long_hunt.py mine mine.jsonl --minutes 60 --signal KILL -- --from-scratch
"""

from __future__ import annotations

import argparse
import json
import resource
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import cluehunt
from timing import CLUEHUNT, timed


def searches_done(directory: Path) -> int:
    """Returns how many runs of moves and steps of the walk the campaign has committed."""
    try:
        return sum(move.runs for move in cluehunt.campaign_status(directory).moves.values())
    except cluehunt.CampaignError:  # The hunt has not created the campaign yet.
        return 0


def hunt_and_stop(args: argparse.Namespace) -> dict[str, Any]:
    """Hunts for the given minutes, sends the signal, and returns what the process used."""
    done_before = searches_done(args.directory)
    started = time.monotonic()
    hunt = subprocess.Popen([*CLUEHUNT, "hunt", str(args.directory), *args.options])
    while searches_done(args.directory) == done_before:
        if hunt.poll() is not None:
            sys.exit(f"The hunt ended with status {hunt.returncode} before it did any work.")
        time.sleep(0.1)
    seconds_to_resume = time.monotonic() - started

    with suppress(subprocess.TimeoutExpired):
        hunt.wait(args.minutes * 60 - seconds_to_resume)
        sys.exit(f"The hunt ended with status {hunt.returncode} before its time was up.")
    signalled = time.monotonic()
    hunt.send_signal(signal.Signals[f"SIG{args.signal}"])
    hunt.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)  # The hunt is the only child so far.
    return {
        "signal": args.signal,
        "exit_status": hunt.returncode,
        "seconds": signalled - started,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "seconds_to_resume": seconds_to_resume,
        "seconds_to_stop": time.monotonic() - signalled,
        "peak_megabytes": usage.ru_maxrss / 1024,
        "file_megabytes": sum(file.stat().st_size for file in args.directory.iterdir()) / 2**20,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directory", type=Path, metavar="DIR")
    parser.add_argument("record", type=Path, metavar="RECORD")
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--signal", choices=["INT", "TERM", "KILL"], default="INT")
    parser.add_argument("options", nargs="*", help="Options for cluehunt hunt, after --.")
    args = parser.parse_intermixed_args()

    figures = hunt_and_stop(args)
    status = timed([*CLUEHUNT, "status", args.directory, "--json"])
    figures |= {"seconds_for_status": status.seconds, "status": json.loads(status.output)}
    with args.record.open("a") as record:
        print(json.dumps(figures), file=record)


if __name__ == "__main__":
    main()
