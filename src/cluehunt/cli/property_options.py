"""The --by option and the output columns of the commands that print properties of puzzles."""

from collections.abc import Callable

import click

from cluehunt.cli.options import Callback
from cluehunt.core.batch import Batch
from cluehunt.core.properties import PROPERTIES, Request, codes_of
from cluehunt.formats.lines import Column, words


def by_property(purpose: str) -> Callable[[Callback], Callback]:
    text = f"{purpose} The properties are: {', '.join(PROPERTIES)}."
    return click.option("--by", multiple=True, metavar="PROPERTY", help=text)


def property_column(name: str, batch: Batch, threads: int | None) -> Column:
    texts, which = PROPERTIES[name].values.distinct_texts(codes_of(name, Request(batch, threads)))
    return words(texts)[which]
