import pytest

from cluehunt.hunt.strategies.walk.journal import NODE
from cluehunt.hunt.strategies.walk.limits import WalkLimits


@pytest.mark.parametrize(("disk", "walks"), [(40_000, 2), (100_000, 21), (1 << 20, 3)])
def test_full_trees_fit_in_half_of_the_disk(disk, walks):
    assert walks * WalkLimits(1 << 30, disk).nodes_each(walks) * NODE.itemsize <= disk // 2
