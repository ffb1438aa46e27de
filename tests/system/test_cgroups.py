import pytest

from cluehunt.system import cgroups
from cluehunt.system.resources import memory_limit, thread_count
from posix_tools import needs_linux

pytestmark = needs_linux

MB = 1 << 20
NONE = 9223372036854771712  # How version 1 says that there is no limit.
SLURM = "9:name=systemd:/x\n5:cpu,cpuacct:/slurm/job\n4:memory:/slurm/job/step\n0::/\n"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    def describe(own_groups, files):
        for name, text in {"own": own_groups, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}".strip() + "\n")

    monkeypatch.setattr(cgroups, "_TREES", tmp_path)
    monkeypatch.setattr(cgroups, "_OWN_GROUPS", tmp_path / "own")
    return describe


@pytest.mark.parametrize(
    ("own_groups", "files"),
    [
        ("0::/a/b", {"a/b/memory.max": "max", "a/memory.max": 200 * MB}),
        ("0::/a", {"a/memory.max": 900 * MB, "a/memory.high": 200 * MB}),
        ("0::/", {"memory.max": 200 * MB, "memory.high": "max"}),
        (
            SLURM,
            {
                "memory/memory.limit_in_bytes": NONE,
                "memory/slurm/job/memory.limit_in_bytes": 200 * MB,
            },
        ),
        ("4:memory:/docker/0123", {"memory/memory.limit_in_bytes": 200 * MB}),
    ],
)
def test_the_default_memory_is_half_of_the_least_limit(machine, own_groups, files):
    machine(own_groups, files)
    assert memory_limit(None) == 100 * MB


@pytest.mark.parametrize(
    ("own_groups", "files"),
    [
        ("0::/a", {"a/cpu.max": "max 100000", "cpu.max": "50000 100000"}),
        (
            SLURM,
            {"cpu/slurm/cpu.cfs_quota_us": 50000, "cpu/slurm/cpu.cfs_period_us": 100000}
            | {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000},
        ),
    ],
)
def test_a_quota_bounds_the_threads(machine, own_groups, files):
    machine(own_groups, files)
    assert (list(cgroups.core_limits()), thread_count(None)) == ([1], 1)
