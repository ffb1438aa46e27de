import pytest

from cluehunt.campaign.walk_journal import NODE
from cluehunt.hunt.walk.room import WalkRoom


@pytest.mark.parametrize(("disk", "walks"), [(40_000, 2), (100_000, 21), (1 << 20, 3)])
def test_full_trees_fit_in_half_of_the_disk(disk, walks):
    assert walks * WalkRoom(1 << 30, disk).nodes_each(walks) * NODE.itemsize <= disk // 2
