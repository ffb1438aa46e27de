"""The `bench` command."""

from cluehunt.cli.command import command
from cluehunt.cli.options import Resources, with_output, with_resources
from cluehunt.formats.output import open_output
from cluehunt.moves import benchmark


@command()
@with_output
@with_resources
def bench(output: str | None, resources: Resources) -> None:
    """Time a short fixed workload, and print a fingerprint of its results.

    The fingerprint is the same on every machine, instruction set and number of threads.
    """
    result = benchmark.bench(threads=resources.threads, memory=resources.memory)
    rows = {
        "instruction set": result.variant,
        "threads": result.threads,
        **{job: f"{rate:,.0f} puzzles/s" for job, rate in result.speeds.items()},
        "fingerprint": result.fingerprint,
    }
    with open_output(output) as file:
        file.write("".join(f"{name:<17}{value}\n" for name, value in rows.items()).encode())
