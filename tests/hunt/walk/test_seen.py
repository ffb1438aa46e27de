import numpy as np

from cluehunt.core.batch import as_batch, pack
from cluehunt.hunt.strategies.walk.seen import SeenFilter, fingerprints_of
from helpers import SEEDS


def slow_fingerprint(key):
    mixed = 0
    for start in range(0, 48, 8):
        mixed ^= int.from_bytes(key[start : start + 8], "little")
        for multiplier in (0x9E3779B97F4A7C15, 0xD1342543DE82EF95):
            mixed = mixed * multiplier % 2**64
            mixed ^= mixed >> 32
    return mixed


def test_fingerprints_are_those_that_campaigns_store():
    keys = pack(as_batch(SEEDS))
    assert fingerprints_of(keys).tolist() == list(map(slow_fingerprint, keys.tolist()))
    assert len(set(fingerprints_of(keys).tolist())) == len(SEEDS)


def test_a_roomy_filter_admits_what_a_set_would(rng):
    pool = [rng.getrandbits(64) for _ in range(300)]
    seen, met = SeenFilter(1 << 22), set(pool[:50])
    seen.add(np.array(pool[:50], np.uint64))
    for length in range(30):
        batch = rng.choices(pool, k=length)
        new = [at for at, one in enumerate(batch) if one not in met and one not in batch[:at]]
        assert seen.admit(np.array(batch, np.uint64)).tolist() == new
        met.update(batch)


def test_a_full_filter_forgets_the_old_and_still_admits_the_new(rng):
    seen = SeenFilter(100)
    first, *later = (
        np.array([rng.getrandbits(64) for _ in range(50)], np.uint64) for _ in "x" * 30
    )
    assert [len(seen.admit(batch)) for batch in (first, *later, first)] == [50] * 31
