import pytest

from cluehunt.hunt.strategies.walk.limits import WalkLimits
from cluehunt.moves.walk import NODE


@pytest.mark.parametrize(("disk", "walks"), [(40_000, 2), (100_000, 21), (1 << 20, 3)])
def test_full_trees_and_fingerprints_fit_the_disk(disk, walks):
    limits = WalkLimits(1 << 30, disk)
    assert walks * limits.nodes_each(walks) * NODE.itemsize + 8 * limits.fingerprints <= disk
