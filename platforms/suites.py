"""Runs the tests on the wheels in dist/: on each Python, under qemu, and under Wine.

An argument such as `win-64:3.13` chooses one of these runs. Further arguments go to pytest.
"""

import subprocess
import sys

from environments import fresh
from systems import ROOT, SYSTEMS, run

NATIVE = [f"linux-64:3.{minor}" for minor in range(11, 16)]
# Before Python 3.13, Dask waits on Windows for a coarse clock, and Wine's is too fine.
EMULATED = ["linux-aarch64:3.12", "win-64:3.13"]
SELECTIONS = {
    # qemu is many times slower, and only the kernel differs on ARM.
    "linux-aarch64": [
        *("tests/core", "tests/moves", "tests/system/test_variant.py"),
        *("-m", "not slow and not slow_if_sanitized", "-k", "not portable"),
    ],
    # These need libraries that Wine 8 cannot load.
    "win-64": [
        "--deselect=tests/compute/test_dask.py::test_a_hunt_over_tls",
        "--deselect=tests/compute/test_dask.py::test_tls",
        "--deselect=tests/compute/test_dask_offline.py::test_bad_options_change_nothing",
        "--deselect=tests/test_sharing.py::test_the_example_notebook_runs",
    ],
}
# Python under Wine 8 cannot start if a standard stream is a file, as in `make test-platforms >log`.
THROUGH_A_PIPE = "bash", "-o", "pipefail", "-c", '"$@" </dev/null 2>&1 | cat', "bash"


def passes(choice: str, options: list[str]) -> bool:
    name, version = choice.split(":")
    environment = fresh(SYSTEMS[name], version)
    pytest = "-m", "pytest", "-p", "no:cacheprovider", "--numprocesses=auto", "--maxprocesses=8"
    # pytest makes errors of the warnings in its own process, and this of those in its children.
    variables = environment.variables | {"PYTHONWARNINGS": "error"}
    options = [*SELECTIONS.get(name, []), *options]
    try:
        run(*THROUGH_A_PIPE, *environment.python, *pytest, *options, env=variables, cwd=ROOT)
    except subprocess.CalledProcessError:
        return False
    return True


def main(arguments: list[str]) -> None:
    choices, options = arguments[:1] or NATIVE + EMULATED, arguments[1:]
    if failed := [choice for choice in choices if not passes(choice, options)]:
        sys.exit(f"The tests failed on {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
