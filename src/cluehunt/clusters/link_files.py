"""Formats links as a tab-separated table, or as a GraphML graph for networkx and Gephi."""

from collections.abc import Iterator, Sequence

from cluehunt.clusters.clustering import Clustering
from cluehunt.clusters.links import Links
from cluehunt.core.batch import cell_name, to_strings

_AT_A_TIME = 4096
_GRAPHML_START = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="clues" for="node" attr.name="clues" attr.type="int"/>
<key id="cluster" for="node" attr.name="cluster" attr.type="int"/>
<key id="kind" for="edge" attr.name="kind" attr.type="string"/>
<key id="evidence" for="edge" attr.name="evidence" attr.type="string"/>
<key id="bridge" for="edge" attr.name="bridge" attr.type="boolean"/>
<graph edgedefault="undirected">
"""


def tsv_header(set_sizes: bool) -> str:
    columns = "a\tb\tkind\tcluster_a\tcluster_b\tevidence"
    return f"{columns}\tset_size\n" if set_sizes else f"{columns}\n"


def tsv_lines(clustering: Clustering, links: Sequence[Links], set_sizes: bool) -> Iterator[str]:
    sizes = (size for one in links for size in clustering.set_sizes(one).tolist())
    for row in _rows(clustering, links):
        fields = [*row, next(sizes) or "-"] if set_sizes else row
        yield "\t".join(map(str, fields)) + "\n"


def graphml_lines(clustering: Clustering, links: Sequence[Links]) -> Iterator[str]:
    """Yields the lines of a GraphML file, in which a node's id is its puzzle.

    Nothing needs XML escaping, because none of the text comes from the user.
    """
    yield _GRAPHML_START
    for puzzle, number in zip(to_strings(clustering.puzzles), clustering.numbers, strict=True):
        values = _data(clues=81 - puzzle.count("."), cluster=number)
        yield f'<node id="{puzzle}">{values}</node>\n'
    for index, (a, b, kind, first, second, evidence) in enumerate(_rows(clustering, links)):
        values = _data(kind=kind, evidence=evidence, bridge=str(first != second).lower())
        yield f'<edge id="e{index}" source="{a}" target="{b}">{values}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _data(**values: object) -> str:
    return "".join(f'<data key="{key}">{value}</data>' for key, value in values.items())


def _rows(
    clustering: Clustering, links: Sequence[Links]
) -> Iterator[tuple[str, str, str, int, int, str]]:
    """Yields each link's two puzzles, its kind, the two cluster numbers and its evidence."""
    for kind, pairs, evidence in links:
        for start in range(0, len(pairs), _AT_A_TIME):
            part = slice(start, start + _AT_A_TIME)
            a, b = (to_strings(clustering.puzzles[side]) for side in pairs[part].T)
            numbers = clustering.numbers[pairs[part]].tolist()
            for at, cells in enumerate(to_strings(evidence[part])):
                yield a[at], b[at], kind, numbers[at][0], numbers[at][1], _evidence(kind, cells)


def _evidence(kind: str, cells: str) -> str:
    if kind in ("twins", "swaps"):
        refilled = ((cell, digit) for cell, digit in enumerate(cells) if digit != ".")
        return ",".join(f"{cell_name(cell)}={digit}" for cell, digit in refilled)
    return cells.replace("1", "x") if kind == "pattern" else cells
