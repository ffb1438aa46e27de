"""What each system does in its own way, and users must not notice."""

import subprocess
import sys
from threading import Timer
from types import SimpleNamespace

import pytest

import cluehunt
from cluehunt.system import file_calls
from helpers import COMMAND, SEEDS, lines
from posix_tools import IS_WINDOWS, needs_posix

on_windows = pytest.mark.skipif(not IS_WINDOWS, reason="only Windows refuses to rename open files")


def test_text_has_line_feeds_and_is_utf_8(tmp_path):
    (tmp_path / "Zoë's 数独").write_text(lines("A title", SEEDS[0]))
    for words in (["--help"], ["show", "Zoë's 数独"], ["convert", "Zoë's 数独"]):
        done = subprocess.run([*COMMAND, *words], cwd=tmp_path, capture_output=True, check=True)
        assert b"\n" in done.stdout
        assert b"\r" not in done.stdout + done.stderr
    assert "Zoë's 数独".encode() in done.stderr


def test_a_campaign_may_have_any_name(tmp_path):
    directory = tmp_path / "Zoë's 数独 #1 100%"
    cluehunt.run_hunt(directory, seeds=SEEDS[:2], moves="twins")
    assert cluehunt.verify_campaign(directory).faults == []
    assert [path.name for path in tmp_path.iterdir()] == [directory.name]


@pytest.mark.parametrize("name", ["SIGINT", "SIGBREAK" if IS_WINDOWS else "SIGHUP"])
def test_a_key_stops_a_hunt(tmp_path, name):
    program = f"""if True:
        import signal
        from cluehunt.cli import hunt_display, main
        show = hunt_display.HuntDisplay.progress
        hunt_display.HuntDisplay.progress = lambda *arguments: (
            show(*arguments), signal.raise_signal(signal.{name})
        )
        main()"""
    command = [sys.executable, "-c", program, "hunt", "c", "--time", "10m"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "Resume: cluehunt hunt c" in done.stderr) == (130, True)


@on_windows
def test_a_file_that_is_held_for_a_moment_is_replaced(tmp_path):
    with (tmp_path / "out").open("w") as held:
        Timer(0.3, held.close).start()
        cluehunt.write(tmp_path / "out", SEEDS)
    assert (tmp_path / "out").read_text() == lines(*SEEDS)


@on_windows
def test_the_work_for_a_file_that_stays_open_is_kept(run, tmp_path):
    (tmp_path / "out").write_text("old")
    with (tmp_path / "out").open():
        result = run("convert", "-o", tmp_path / "out", stdin=lines(*SEEDS))
    assert (result.status, "out.unplaced" in result.err) == (1, True)
    assert (tmp_path / "out").read_text() == "old"
    assert (tmp_path / "out.unplaced").read_text() == lines(*SEEDS)


@needs_posix
@pytest.mark.parametrize("refused", [False, True])
def test_macos_is_asked_to_empty_the_drives_cache(monkeypatch, refused):
    calls = []

    def control(handle, request):
        calls.append(request)
        if refused:
            raise OSError

    monkeypatch.setattr(file_calls, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(file_calls, "fcntl", SimpleNamespace(fcntl=control, F_FULLFSYNC="full"))
    monkeypatch.setattr(file_calls, "os", SimpleNamespace(fsync=lambda _: calls.append("plain")))
    file_calls.sync(3)
    assert calls == ["full", "plain"][: 1 + refused]
