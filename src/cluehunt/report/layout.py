"""Chooses where the nodes of the graph of clusters are drawn.

Each cluster is laid out alone, so that the distance between two nodes on the page is close to the
number of links between them. The clusters are then packed into rows. Nothing is random, so a graph
always gives the same picture. A cluster of n nodes takes O(n^3) time and O(n^2) memory.
"""

import numpy as np
from numpy.typing import NDArray

from cluehunt.core.batch import Indices

Positions = NDArray[np.float64]  # Shape (n, 2). A node takes about one unit of room.

_ROUNDS = 60
_TOUCHING = 0.85  # Nodes that are closer than this push each other apart.
_GAP = 1.6  # Between clusters.
_ASPECT = 2.4  # The picture's width over its height, roughly.
_LEAST_WIDTH = 50
_GOLDEN_ANGLE = 2.39996


def layout(clusters: list[Indices], links: Indices) -> Positions:
    """The position of each node. `links` has shape (m, 2), and each cluster lists its nodes.

    The clusters fill rows from the top left, tallest first.
    """
    positions = np.zeros((sum(map(len, clusters)), 2))
    own_index = np.zeros(len(positions), np.intp)
    for nodes in clusters:
        own_index[nodes] = np.arange(len(nodes))
        inside = own_index[links[np.isin(links[:, 0], nodes)]]
        positions[nodes] = _spread(_hops(len(nodes), inside))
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


def _hops(count: int, links: Indices) -> NDArray[np.float32]:
    """The length of the shortest path between each two nodes (Floyd and Warshall)."""
    hops = np.full((count, count), count, np.int16)
    hops[links[:, 0], links[:, 1]] = hops[links[:, 1], links[:, 0]] = 1
    np.fill_diagonal(hops, 0)
    for via in range(count):
        np.minimum(hops, hops[:, via, None] + hops[via], out=hops)
    return hops.astype(np.float32)


def _spread(hops: NDArray[np.float32]) -> Positions:
    """Positions for one cluster whose distances are close to `hops`, by stress majorisation.

    The nodes start on a spiral like a sunflower's seeds, with the most central ones in the middle.
    A point is the complex number x + iy.
    """
    count = len(hops)
    if count == 1:
        return np.zeros((1, 2))
    ranks = np.argsort(np.argsort(hops.sum(axis=1)))
    points = np.sqrt(ranks + 0.5) * np.exp(1j * _GOLDEN_ANGLE * ranks)
    for _ in range(_ROUNDS):
        pull = hops / np.maximum(np.abs(points[:, None] - points), 1e-6)
        points = (pull.sum(axis=1) * points - pull @ points) / count
    # Turn the cluster so that its long axis is horizontal, and enlarge it if it is crowded.
    points *= np.exp(-0.5j * np.angle((points**2).sum()))
    points *= max(1.1, 0.55 * np.sqrt(count / np.mean(np.abs(points) ** 2)))
    for _ in range(_ROUNDS // 2):
        # Nodes with the same links fall on one spot; those that touch push each other away.
        offsets = points[:, None] - points
        apart = np.maximum(np.abs(offsets), 1e-9)
        points += (offsets * np.maximum(_TOUCHING / apart - 1, 0)).sum(axis=1) / 3
    return np.column_stack([points.real, points.imag])
