"""The fingerprint by which Dask workers are checked."""

import cluehunt
from cluehunt.compute.fingerprint import fingerprint

OF_FE7BA32 = "4e90a4ce4d900f4e"


def test_the_kernel_alone_and_the_public_functions_give_the_released_fingerprint():
    assert fingerprint(threads=3) == cluehunt.bench().fingerprint == OF_FE7BA32
