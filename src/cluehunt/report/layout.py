"""Chooses where the nodes of the graph of clusters are drawn.

Within a cluster, the distance between two nodes on the page is made close to the number of links
between them. That is asked only of each node's distances to a few *pivots* of its cluster, so the
work grows in proportion to the nodes, and all the clusters are laid out at once. They are then
packed into rows. Nothing is random, so a graph always gives the same picture.

A point is the complex number x + iy.
"""

from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt.core.batch import Indices

Positions: TypeAlias = NDArray[np.float64]  # Shape (n, 2). A node takes about one unit of room.
_Points: TypeAlias = NDArray[Any]

_PIVOTS = 64  # As many as a word has bits.
_ROUNDS = 60
_TOUCHING = 0.85  # Nodes that are closer than this push each other apart.
_NEIGHBOURS_TRIED = 4
_GAP = 1.6  # Between clusters.
_ASPECT = 2.4  # The picture's width over its height, roughly.
_LEAST_WIDTH = 50
_GOLDEN_ANGLE = 2.39996


def layout(clusters: list[Indices], links: Indices) -> Positions:
    """The position of each node. `links` has shape (m, 2), and each cluster lists its nodes.

    The clusters fill rows from the top left, tallest first.
    """
    total = sum(map(len, clusters))
    cluster_of, pivots = np.zeros(total, np.intp), np.full((total, _PIVOTS), -1)
    for number, nodes in enumerate(clusters):
        chosen = nodes[np.linspace(0, len(nodes) - 1, min(len(nodes), _PIVOTS)).astype(np.intp)]
        cluster_of[nodes], pivots[nodes, : len(chosen)] = number, chosen
    points = _by_hops(_hops(pivots, links), pivots, cluster_of)
    points = _pushed_apart(_turned_and_enlarged(points, cluster_of), cluster_of)
    return _packed(np.column_stack([points.real, points.imag]), clusters)


def _hops(pivots: Indices, links: Indices) -> NDArray[np.float32]:
    """The length of the shortest path from each node to each of its pivots, by breadth first."""
    is_reached = pivots == np.arange(len(pivots))[:, None]
    reached = np.packbits(is_reached, axis=1).view(np.uint64)[:, 0]  # A bit for each pivot.
    ends, hops = np.concatenate([links, links[:, ::-1]]).T, np.zeros(pivots.shape, np.float32)
    for length in count(1):
        before = reached.copy()
        np.bitwise_or.at(reached, ends[0], before[ends[1]])
        if not len(nodes := np.flatnonzero(reached != before)):
            break
        hops[nodes] += length * np.unpackbits((reached ^ before)[nodes, None].view(np.uint8), 1)
    return hops


def _by_hops(hops: NDArray[np.float32], pivots: Indices, cluster_of: Indices) -> _Points:
    """Points whose distances to their pivots are close to `hops`, by stress majorisation.

    The nodes start on a spiral like a sunflower's seeds, with the most central ones in the middle.
    """
    order = np.lexsort((hops.sum(axis=1), cluster_of))
    ranks = np.argsort(order) - np.searchsorted(cluster_of[order], cluster_of)
    points = (np.sqrt(ranks + 0.5) * np.exp(1j * _GOLDEN_ANGLE * ranks)).astype(np.complex64)
    weights = ((pivots >= 0) / (pivots >= 0).sum(axis=1, keepdims=True)).astype(np.float32)
    for _ in range(_ROUNDS):
        offsets = points[:, None] - points[pivots]
        points += (offsets * (weights * (hops / np.maximum(np.abs(offsets), 1e-6) - 1))).sum(axis=1)
    return points


def _turned_and_enlarged(points: _Points, cluster_of: Indices) -> _Points:
    """Makes each cluster's long axis horizontal, and gives a crowded one more room."""
    sizes = np.bincount(cluster_of)[cluster_of]

    def mean(values: _Points) -> _Points:
        sums = np.bincount(cluster_of, values.real) + 1j * np.bincount(cluster_of, values.imag)
        return np.asarray(sums[cluster_of] / sizes)

    points = points - mean(points)
    spread = np.maximum(mean(np.abs(points) ** 2).real, 1e-9)
    scale = np.maximum(1.1, 0.55 * np.sqrt(sizes / spread))
    return np.asarray(points * scale * np.exp(-0.5j * np.angle(mean(points**2))))


def _pushed_apart(points: _Points, cluster_of: Indices) -> _Points:
    """Nodes with the same links fall on one spot, so those that touch push each other away.

    Each round cuts the page into strips at another angle, and tries the neighbours in each.
    """
    points = np.asarray(points + 1e-3 * np.exp(1j * _GOLDEN_ANGLE * np.arange(len(points))))
    for turn in range(_ROUNDS):
        turned = points * np.exp(1j * _GOLDEN_ANGLE * turn)
        order = np.lexsort((turned.real, turned.imag // _TOUCHING, cluster_of))
        for gap in range(1, _NEIGHBOURS_TRIED + 1):
            a, b = order[:-gap], order[gap:]
            offsets = (points[a] - points[b]) * (cluster_of[a] == cluster_of[b])
            push = offsets * np.maximum(_TOUCHING / np.maximum(np.abs(offsets), 1e-9) - 1, 0) / 2
            points[a] += push
            points[b] -= push
    return points


def _packed(positions: Positions, clusters: list[Indices]) -> Positions:
    boxes = [np.ptp(positions[nodes], axis=0) + _GAP for nodes in clusters]
    area = sum(width * height for width, height in boxes)
    full_width = max(_LEAST_WIDTH, np.sqrt(area * _ASPECT))
    x = y = row_height = 0.0
    for nodes, (width, height) in sorted(zip(clusters, boxes, strict=True), key=lambda p: -p[1][1]):
        if x and x + width > full_width:
            x, y = 0.0, y + row_height
        row_height = row_height if x else height
        positions[nodes] += (x, y + (row_height - height) / 2) - positions[nodes].min(axis=0)
        x += width
    return positions
