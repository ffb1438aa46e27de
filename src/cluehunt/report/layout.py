"""Chooses where the nodes of the graph of clusters are drawn.

Within a cluster, the distance between two nodes on the page should be close to the number of links
on the shortest path between them. Only the distances from each node to a few *pivot* nodes of its
cluster are fitted, so the work grows in proportion to the nodes, and all the clusters are laid out
at once. The clusters are then packed into rows. Nothing is random, so a graph always gives the same
picture.

A point is held as the complex number x + iy.
"""

from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from cluehunt.core.batch import Indices

Positions: TypeAlias = NDArray[np.float64]  # Shape (n, 2). A node takes about one unit of room.
_Points: TypeAlias = NDArray[Any]

_PIVOTS = 64  # The most pivots in a cluster. `_hops` gives each pivot one bit of a 64-bit word.
_ROUNDS = 60  # The iterations of `_by_hops`, and of `_pushed_apart`.
_TOUCHING = 0.85  # Nodes that are closer than this push each other apart.
_NEIGHBOURS_TRIED = 4  # How many following nodes `_pushed_apart` compares each node with.
_GAP = 1.6  # The space between clusters, in the units of `Positions`.
_ASPECT = 2.4  # The picture's width over its height, roughly.
_LEAST_WIDTH = 50
_GOLDEN_ANGLE = 2.39996  # In radians. Its multiples are spread evenly round the circle.


def layout(clusters: list[Indices], links: Indices) -> Positions:
    """Returns the position of each node. Clusters fill rows from the top left, tallest first.

    Each of `clusters` lists the indices of its nodes. `links` has shape (m, 2), and holds the two
    nodes of each link.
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
    """Returns the number of links on the shortest path from each node to each of its pivots.

    Row i of `pivots` lists the pivots of node i's cluster, padded with -1. A breadth-first search
    runs from all the pivots at once.
    """
    is_reached = pivots == np.arange(len(pivots))[:, None]
    # For each node, a bit mask of the pivots whose search has reached it.
    reached = np.packbits(is_reached, axis=1).view(np.uint64)[:, 0]
    ends, hops = np.concatenate([links, links[:, ::-1]]).T, np.zeros(pivots.shape, np.float32)
    for length in count(1):
        before = reached.copy()
        np.bitwise_or.at(reached, ends[0], before[ends[1]])
        if not len(nodes := np.flatnonzero(reached != before)):
            break
        hops[nodes] += length * np.unpackbits((reached ^ before)[nodes, None].view(np.uint8), 1)
    return hops


def _by_hops(hops: NDArray[np.float32], pivots: Indices, cluster_of: Indices) -> _Points:
    """Returns points whose distances to their pivots are close to `hops`, by stress majorisation.

    The nodes start on a spiral like a sunflower's seeds, with the most central nodes in the middle.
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
    """Makes each cluster's long axis horizontal, and enlarges it, the more so if it is crowded."""
    sizes = np.bincount(cluster_of)[cluster_of]

    def mean(values: _Points) -> _Points:
        sums = np.bincount(cluster_of, values.real) + 1j * np.bincount(cluster_of, values.imag)
        return np.asarray(sums[cluster_of] / sizes)

    points = points - mean(points)
    spread = np.maximum(mean(np.abs(points) ** 2).real, 1e-9)
    scale = np.maximum(1.1, 0.55 * np.sqrt(sizes / spread))
    return np.asarray(points * scale * np.exp(-0.5j * np.angle(mean(points**2))))


def _pushed_apart(points: _Points, cluster_of: Indices) -> _Points:
    """Moves overlapping nodes apart, since nodes with the same links land on the same spot.

    To avoid comparing all pairs, each round cuts the page into strips at a new angle, sorts the
    nodes along each strip, and compares each node only with the next few.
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
    """Moves the clusters into rows, tallest first. It changes `positions`, and returns them."""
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
