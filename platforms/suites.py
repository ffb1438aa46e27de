"""Runs the tests on the wheels in dist/: on each Python, under qemu, and under Wine.

An argument such as `win-64:3.12` chooses one of these runs. Further arguments go to pytest.
"""

import subprocess
import sys

from environments import fresh
from systems import ROOT, SYSTEMS, run

NATIVE = [f"linux-64:3.{minor}" for minor in range(11, 16)]
# Before Python 3.13, Dask waits on Windows for a coarse clock, and Wine's is too fine.
EMULATED = ["linux-aarch64:3.12", "win-64:3.13"]
# These need libraries that Wine 8 cannot load.
LEFT_OUT = {
    "win-64": [
        "tests/compute/test_dask.py::test_a_hunt_over_tls",
        "tests/compute/test_dask.py::test_tls",
        "tests/compute/test_dask_offline.py::test_bad_options_change_nothing",
        "tests/test_sharing.py::test_the_example_notebook_runs",
    ]
}


def passes(choice: str, options: list[str]) -> bool:
    name, version = choice.split(":")
    environment = fresh(SYSTEMS[name], version)
    pytest = "-m", "pytest", "-p", "no:cacheprovider", "--numprocesses=auto", "--maxprocesses=8"
    # pytest makes errors of the warnings in its own process, and this of those in its children.
    variables = environment.variables | {"PYTHONWARNINGS": "error"}
    left_out = [f"--deselect={test}" for test in LEFT_OUT.get(name, [])]
    try:
        run(*environment.python, *pytest, *left_out, *options, env=variables, cwd=ROOT)
    except subprocess.CalledProcessError:
        return False
    return True


def main(arguments: list[str]) -> None:
    choices, options = arguments[:1] or NATIVE + EMULATED, arguments[1:]
    if failed := [choice for choice in choices if not passes(choice, options)]:
        sys.exit(f"The tests failed on {', '.join(failed)}")


if __name__ == "__main__":
    main(sys.argv[1:])
