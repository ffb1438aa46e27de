"""Replaces the argument names in the library's messages with the matching command-line flags.

The library names its arguments, as in "`min_clues` must be from 0 to 81". Someone who typed a
command should read "--min-clues must be from 0 to 81".
"""

import re

# The arguments whose flag is just their name, with hyphens for underscores.
_SPELT_ALIKE = """
    by clues depth digits disk floor from_scratch goal idle in_place insecure limit max_clues
    max_size max_solutions memory min_clues minus moves multi name nearest new passes pattern plus
    rank_by rater rater_timeout same_pattern scheduler shard since symmetry threads tls_ca_file
    tls_cert tls_key tmp top trust until where within
"""


def flag_of(argument: str) -> str:
    """Returns the flag that is spelt like `argument`, such as --min-clues for min_clues."""
    return "--" + argument.replace("_", "-")


_FLAGS = {name: flag_of(name) for name in _SPELT_ALIKE.split()} | {
    "seconds": "--time",
    "seeds": "--seed FILE",
    'goal="low"': "--goal low",
    'goal="hard"': "--goal hard",
    "twins=False": "--no-twins",
}


def with_flags(message: str) -> str:
    """Returns `message` with each argument in backticks replaced by its flag, if it has one."""
    return re.sub(r"`([^`]+)`", lambda name: _FLAGS.get(name[1], name[0]), message)
