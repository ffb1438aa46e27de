"""Fills in the template `page.html` with a campaign's facts and charts, escaping all text."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import jinja2
import numpy as np

from cluehunt.campaign.records import has_records
from cluehunt.campaign.schema import RECORDS
from cluehunt.clusters.clustering import cluster
from cluehunt.core.batch import Indices, to_strings
from cluehunt.core.wording import counted
from cluehunt.formats.durations import duration, rate
from cluehunt.hunt import overview
from cluehunt.objectives.objective import RECORD_CLUES
from cluehunt.report.charts import COLOURS, curves_chart, graph_chart
from cluehunt.report.curves import MOST_POINTS
from cluehunt.report.facts import CampaignFacts, gather
from cluehunt.report.layout import layout

_KINDS = ("minus:2", "twins")  # The kinds of link in the graph. The last is drawn on top.
_MOST_LINKS = 10_000  # The most links of each kind that are drawn, besides each puzzle's first.


class ClusterGraph(NamedTuple):
    """The picture of the top puzzles and their links, with the figures for its caption."""

    svg: str
    sizes: list[int]  # The size of each cluster, the largest first.
    left_out: int  # How many links are not drawn.


def render(directory: Path, threads: int | None) -> str:
    """Returns the HTML of the page for the campaign in `directory`."""
    facts, now = gather(directory, threads), datetime.now(UTC)
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(number="{:,}".format, count=counted, duration=duration, rate=rate)
    template = environment.from_string(Path(__file__).with_name("page.html").read_text("utf-8"))
    return template.render(
        name=directory.resolve().name,
        now=now,
        headline=overview.headline(facts.status),
        headings=overview.HEADINGS,
        overview=overview.overview_rows(facts.status, now.timestamp()),
        explanation=overview.explanation(facts.status),
        facts=facts,
        curves=curves_chart(facts.curves) if facts.curves else None,
        graph=_graph(facts, threads) if facts.top else None,
        colours=COLOURS,
        most_points=MOST_POINTS,
        record_clues=RECORD_CLUES,
        records=RECORDS if has_records(directory) else None,
    )


def _graph(facts: CampaignFacts, threads: int | None) -> ClusterGraph:
    found = cluster(list(facts.top), _KINDS, links=True, threads=threads)
    clusters = [np.flatnonzero(found.numbers == number) for number in np.unique(found.numbers)]
    every = np.concatenate([links.pairs for links in found.links])
    drawn = {one.kind: _thinned(one.pairs) for one in found.links}
    standings = [facts.top[puzzle] for puzzle in to_strings(found.puzzles)]
    svg = graph_chart(layout(clusters, every), standings, drawn)
    return ClusterGraph(svg, list(map(len, clusters)), len(every) - sum(map(len, drawn.values())))


def _thinned(pairs: Indices) -> Indices:
    """Returns an even sample of at most `_MOST_LINKS` links, plus the first link of each puzzle.

    The first links are kept so that no linked puzzle looks isolated.
    """
    firsts = np.unique(pairs, return_index=True)[1] // 2
    return pairs[np.union1d(firsts, np.arange(0, len(pairs), len(pairs) // _MOST_LINKS + 1))]
