"""Output never harms an input, a campaign, a ladder or another output, nor belies its name."""

import gzip
import lzma
import os
import subprocess

import pytest

import cluehunt
from helpers import COMMAND, SEEDS, lines, snapshot
from posix_tools import IS_WINDOWS, needs_linux, needs_posix

TEXT = lines(*SEEDS[:3])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list").write_text(TEXT)
    # On Windows, a symbolic link needs a special right.
    (os.link if IS_WINDOWS else os.symlink)("list", "link")
    (tmp_path / "folder").mkdir()


def assert_refused(run, tmp_path, words, cause):
    before = snapshot(tmp_path)
    result = run(*words.split())
    assert (result.status, result.out, snapshot(tmp_path)) == (2, "", before)
    assert cause in result.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("plus 1 list --multi F -o F", "--multi and --output are the same file"),
        ("near --minus 1 list --multi F -o folder/../F", "are the same file"),
        ("cluster --by twins list --links F -o F", "--links and --output are the same file"),
        ("plus 1 list --multi link", "--multi would replace this input"),
        ("cluster --by twins list --links list", "would replace this input"),
        ("cluster --by twins list --summary -o list", "would replace this input"),
        ("stats link -o list", "would replace this input"),
        ("union list --count -o list", "would replace this input"),
        ("convert list -o x.zip", "does not write .zip"),
        ("convert list -o x.TAR.gz", "does not write .TAR"),
        ("convert list -o x.xlsx", "does not write .xlsx"),
        ("convert list -o absent/", "names a directory"),
        ("convert list -o folder", "names a directory"),
        ("convert list --output=", "names a directory"),
        ("near --minus 9 absent -o absent/F", f"absent{os.sep}F: cannot be written"),
    ],
)
def test_a_bad_destination_is_refused_before_any_work(run, tmp_path, words, cause):
    assert_refused(run, tmp_path, words, cause)


@pytest.mark.parametrize(("name", "unpack"), [("x.GZ", gzip.decompress), ("x.xz", lzma.decompress)])
def test_a_name_gives_its_format(run, tmp_path, name, unpack):
    assert run("convert", "list", "-o", name).status == 0
    assert unpack((tmp_path / name).read_bytes()).decode() == TEXT


def test_a_read_only_file_is_kept(run, tmp_path):
    (tmp_path / "kept").write_text("precious")
    (tmp_path / "kept").chmod(0o444)
    assert_refused(
        run, tmp_path, "convert list -o kept", "kept: cannot be written: it is read-only"
    )


@pytest.mark.parametrize(
    "name",
    [
        "campaign.sqlite",
        "campaign.sqlite-wal",
        "campaign.sqlite-shm",
        "campaign.lock",
        "campaign.lock.claim",
        "records.txt",
    ],
)
def test_no_file_of_a_campaign_is_written(run, tmp_path, campaign, name):
    paths = [f"campaign/{name}"]
    if not IS_WINDOWS:
        (tmp_path / "alias").symlink_to(campaign / name)
        paths.append("alias")
    for words in ("export campaign", "status campaign", "report campaign", "convert list"):
        for path in paths:
            assert_refused(run, tmp_path, f"{words} -o {path}", "a file of the campaign itself")
    with pytest.raises(cluehunt.InputError, match="campaign itself"):
        cluehunt.write(campaign / name, SEEDS)
    assert run("export", campaign, "-o", campaign / "finds.txt").status == 0


def test_no_file_of_a_ladder_is_written(run, tmp_path):
    cluehunt.climb("ladder", seeds=SEEDS[:1], floor=38, passes=1)
    names = [path.name for path in (tmp_path / "ladder").iterdir()]
    assert {"39", "38.doneup", ".climb.json"} <= set(names)
    (tmp_path / "ladder/climb.parts").mkdir()
    for name in [*names, "climb.parts/39.new.1.zst"]:
        assert_refused(run, tmp_path, f"union list -o ladder/{name}", "a file of the ladder itself")
    assert run("union", "list", "-o", "ladder/39.new.part1").status == 0


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("plus 1 list --multi F > F", "--multi and standard output are the same file"),
        ("plus 1 --multi list < list", "would replace this input"),
        ("convert list >> list", "standard output is one of the inputs"),
        ("union list > list", "standard output is one of the inputs"),
        ("hunt c --time 0 --known list > list", "standard output is one of the inputs"),
        ("hunt c --time 0 --searched list 39:1 > list", "standard output is one of the inputs"),
        ("convert list >&-", "standard output is closed"),
    ],
)
@needs_posix
def test_what_the_shell_has_opened_counts_too(script, cause):
    command = ["sh", "-c", f'"$@" {script}', "sh", *COMMAND]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, cause in result.stderr) == (2, True)


def test_devices_may_be_shared(run):
    assert run("plus", 1, "list", "--multi", os.devnull, "-o", os.devnull).status == 0


@needs_linux
def test_a_full_device_is_named(run):
    result = run("convert", "list", "-o", "/dev/full")
    assert (result.status, result.err) == (1, "cluehunt: /dev/full: No space left on device\n")
