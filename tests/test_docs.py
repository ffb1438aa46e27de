"""The examples of the README and the manual. Each page runs in a directory of its own.

The `console` and `pycon` blocks take seconds, and must print what they show. The `sh` blocks hunt
for minutes or hours, or need other programs, so only the slow tests run them, with shorter times.
"""

import doctest
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import click
import pytest

import cluehunt
import known_raters
from campaigns import exported
from cluehunt import cli
from helpers import SEEDS
from posix_tools import needs_posix
from walking import hunt_until

ROOT = Path(__file__).parents[1]
README, MANUAL = ROOT / "README.md", sorted((ROOT / "docs").rglob("*.md"))
PAGES = [README, ROOT / "CHANGELOG.md", ROOT / "finds/README.md", *MANUAL]
A_17 = "..............1.23.45.6............1..7...4.53....2.......5.......47....1......8."
LOOSELY = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.M | re.S)


def with_blocks(language, among=PAGES):
    pages = [page for page in among if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=name_of)


def commands_and_outputs(console):
    return re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", console, re.M)


def with_path(*folders):
    return os.environ | {"PATH": os.pathsep.join([*map(str, folders), os.environ["PATH"]])}


@with_blocks("console")
@needs_posix
def test_console_examples_print_what_is_shown(page, tmp_path):
    shutil.copytree(ROOT / "finds", tmp_path / "finds")
    for command, shown in commands_and_outputs("".join(blocks(page, "console"))):
        options = {"cwd": tmp_path, "env": with_path(Path(sys.executable).parent), "text": True}
        result = subprocess.run(["bash", "-c", command], capture_output=True, **options)
        assert result.returncode == 0, (command, result.stderr)
        # Three dots are part of most puzzles, so what is left out is marked with one character.
        pattern = ".*".join(re.escape(" ".join(part.split())) for part in shown.split("…"))
        assert re.fullmatch(pattern, " ".join(result.stdout.split())), (command, result.stdout)


@needs_posix
def test_the_guide_s_lineage_keeps_the_changes_of_a_walk_through_multis(run, tmp_path):
    hunt_until(lambda now: sum(now.multi.values()) > 0, tmp_path, seeds=SEEDS[:3], moves="walk")
    traced = run("trace", tmp_path, exported(tmp_path, multi=True)[0], "--changes").out
    guide = text_of(ROOT / "docs/guides/unpublished-39.md")
    cut = re.search(r"--changes \| (.*) \| tee lineage.txt", guide)[1]
    kept = subprocess.check_output(shlex.split(cut), input=traced, text=True)
    *_, solutions, changes = traced.splitlines()[-1].split("\t")
    assert solutions.endswith(" solutions")
    assert kept.endswith(f"\twalk\t{solutions}\t{changes}\n")


@with_blocks("pycon")
def test_python_examples_print_what_is_shown(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = "\n".join(blocks(page, "pycon"))
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    assert doctest.DocTestRunner(optionflags=LOOSELY).run(test) == (0, len(test.examples))


def shortened_script(page):
    """Returns all the shell commands of a page in their order, with every time cut to seconds."""
    parts = ["set -e"]
    for language, text in re.findall(r"^```(sh|console)\n(.*?)^```", text_of(page), re.M | re.S):
        parts += [text] if language == "sh" else [one for one, _ in commands_and_outputs(text)]
    script = re.sub(r"(--time|--idle) \d+[mhd]\b", r"\1 15s", "\n".join(parts))
    # Nothing outside the folder of the test may change.
    script = re.sub(r"(~|\$HOME|/var/tmp)/", "$PWD/", script)
    return script.replace('pip install ".[', 'pip install --dry-run ".[')


def run_script(script, folder, env):
    """Returns all that `script` printed. It must succeed, and what it left running is killed."""
    with (log := folder / "log").open("w") as output:
        options = {"stdout": output, "stderr": output, "start_new_session": True}
        with subprocess.Popen(["bash", "-c", script], cwd=folder, env=env, **options) as shell:
            try:
                shell.wait(timeout=1800)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(shell.pid, signal.SIGKILL)
    assert shell.returncode == 0, log.read_text()[-5000:]
    return log.read_text()


@pytest.fixture
def clone(tmp_path):
    """A copy of the files that git tracks."""
    names = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    for name in names:
        (tmp_path / "clone" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "clone" / name)
    return tmp_path / "clone"


@pytest.fixture
def stand_ins(tmp_path):
    """A folder for the PATH, with a mock of SLURM, and of each rater that is not installed."""
    (folder := tmp_path / "bin").mkdir()
    known_raters.install(folder)
    for name in filter(shutil.which, known_raters.PROGRAMS):
        (folder / name).unlink()
    job = 'SLURM_CPUS_PER_TASK=1 SLURM_MEM_PER_NODE=2000 bash "${@: -1}" &'
    for name, text in {"hostname": "echo 127.0.0.1", "sbatch": job}.items():
        (folder / name).write_text(f"#!/bin/bash\n{text}\n")
        (folder / name).chmod(0o755)
    return folder


@pytest.mark.slow
@needs_posix
def test_the_readme_runs_in_order_on_a_fresh_clone(clone, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    script = shortened_script(README) + "\ncommand -v cluehunt"
    output = run_script(script, clone, with_path(tmp_path / "venv/bin"))
    assert output.count("Time is up.") == 2
    assert output.endswith(f"{tmp_path}/venv/bin/cluehunt\n")


@pytest.mark.slow
@with_blocks("sh", MANUAL)
@needs_posix
def test_long_examples_run_in_order(page, clone, stand_ins):
    cluehunt.write(clone / "published.txt", SEEDS)
    cluehunt.write(clone / "17s.txt", A_17)
    env = with_path(stand_ins, Path(sys.executable).parent)
    env |= {"RATER_LOG": os.devnull, "RATER_NEVER_FAILS": "1"}
    output = run_script(script := shortened_script(page), clone, env)
    # A hunt that no worker joins also ends with status 0, when its time is up.
    assert output.count("has joined") == script.count("--scheduler")


def parse(line):
    """Takes what follows `cluehunt`, and raises if the command would refuse to parse it."""
    name, *arguments = shlex.split(line)
    command = cli.cluehunt.get_command(None, name)
    assert command, line
    # Click keeps the help flags that a command first gets, and those come from its parent.
    parent = click.Context(cli.cluehunt, **cli.cluehunt.context_settings)
    command.make_context(name, arguments, parent)


@with_blocks("sh")
def test_commands_too_long_to_run_are_well_formed(page):
    text = "".join(blocks(page, "sh")).replace("\\\n", " ").replace("$TLS", "")
    for line in re.findall(r"(?:^|\| )cluehunt ([^|#<>&\n]*)", text, re.M):
        parse(line)


def test_each_row_for_those_who_switch_ends_in_a_well_formed_command():
    _header, *rows = re.findall(r"^\| .*", text_of(ROOT / "docs/reference/switching.md"), re.M)
    assert rows
    for row in rows:
        ours = re.search(r"\| `cluehunt ([^`]*)` \|$", row)
        assert ours, row
        parse(ours[1])


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(linked).lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", one).replace(" ", "-") for one in headings]


def test_the_readme_links_to_every_page():
    assert [page for page in MANUAL if f"({name_of(page)})" not in text_of(README)] == []


def test_the_pages_that_the_code_names_exist():
    files = [*Path(cluehunt.__file__).parent.rglob("*.py"), *ROOT.glob("kernel/*/*.hpp")]
    named = {name for file in files for name in re.findall(r"docs/[\w/-]+\.md", text_of(file))}
    assert set() < named <= set(map(name_of, MANUAL))


def test_every_command_and_public_name_is_documented():
    text = "".join(text_of(page) for page in PAGES)
    for name in [*cli.cluehunt.list_commands(None), *cluehunt.__all__]:
        assert re.search(rf"(`|cluehunt[ .]){name}\b", text), name
