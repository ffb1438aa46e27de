"""Counts the instructions of the kernel's jobs on AArch64, in the portable and NEON variants.

It needs no ARM machine. Give it the emulated Python that `make test-platforms` leaves:

    python benchmarks/instructions.py \\
        ~/.cache/cluehunt-platforms/environment-3.12-linux-aarch64/bin/python
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

VARIANTS = "portable", "neon"
SPARSE = ".......1.4.........2...........5.4.7..8...3....1.9....3..4..2...5.1........8.6..."


def jobs() -> dict[str, Callable[[], object]]:
    import cluehunt
    import step
    from cluehunt.compute.fingerprint import workload
    from cluehunt.formats.bundled import bundled_hard_seeds

    seeds, hard, one = cluehunt.bundled_seeds(), bundled_hard_seeds(), {"threads": 1}
    subsets, grid = workload().to_check, str(cluehunt.Puzzle(SPARSE).solve())
    return {
        "check": lambda: cluehunt.check(subsets, **one),
        "canon": lambda: cluehunt.canon(subsets, **one),
        "near --minus 1": lambda: cluehunt.near(seeds, minus=1, **one),
        "near --minus 3": lambda: cluehunt.near(seeds[::32], minus=3, **one),
        "the walk's step": lambda: step.results(seeds),
        "swaps": lambda: cluehunt.swaps(seeds[:1], **one),
        "depth": lambda: cluehunt.depth(hard, **one),
        "scan 15": lambda: cluehunt.scan([grid], 15, **one),
    }


def run_jobs() -> None:
    """Inside the emulator. Each job runs once before it is counted, so its imports are not."""
    for name, job in jobs().items():
        job()
        os.getppid()
        job()
        os.getppid()
        print(name)


def counts(python: str, plugin: Path, variant: str) -> dict[str, int]:
    env = {"QEMU_PLUGIN": str(plugin), "QEMU_CPU": "neoverse-n1", "CLUEHUNT_SIMD": variant}
    done = subprocess.run(
        [python, __file__], env=os.environ | env, capture_output=True, text=True, check=True
    )
    numbers = map(int, re.findall(r"^instructions (\d+)", done.stderr, re.M)[1::2])
    return dict(zip(done.stdout.splitlines(), numbers, strict=True))


def main(python: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source, plugin = Path(__file__).with_name("count_instructions.c"), Path(folder, "count.so")
        subprocess.run(["cc", "-shared", "-fPIC", source, "-o", plugin], check=True)
        portable, neon = (counts(python, plugin, variant) for variant in VARIANTS)
    print(f"{'millions':<16}{'portable':>10}{'neon':>10}{'ratio':>8}")
    for name, before in portable.items():
        print(f"{name:<16}{before / 1e6:>10,.0f}{neon[name] / 1e6:>10,.0f}", end="")
        print(f"{before / neon[name]:>8.2f}")


if __name__ == "__main__":
    main(sys.argv[1]) if sys.argv[1:] else run_jobs()
