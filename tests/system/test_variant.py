"""Each build must offer the widest variant that the CPU has. NumPy says what that is."""

from numpy._core._multiarray_umath import __cpu_features__ as features

from cluehunt import _kernel
from cluehunt.system.variant import variant_name

# NumPy does not ask for BMI2, which every CPU with AVX2 has.
NEEDS = {
    "portable": [],
    "neon": ["ASIMD"],
    "avx2": ["AVX2"],
    "avx512": ["AVX512F", "AVX512BW", "AVX512DQ", "AVX512VL", "AVX512VPOPCNTDQ"],
}


def test_the_best_variant_is_chosen(monkeypatch):
    monkeypatch.delenv("CLUEHUNT_SIMD", raising=False)
    possible = [name for name, needs in NEEDS.items() if all(map(features.get, needs))]
    assert (list(_kernel.variants), variant_name()) == (possible, possible[-1])
