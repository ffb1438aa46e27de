"""Which compiler a source build gets. Nothing is built: each compiler here is a small script."""

import sysconfig

import pytest

import compiler_choice
from compiler_choice import chosen_variables
from posix_tools import needs_posix

ZIG = {"CLUEHUNT_ZIG": "native", "CMAKE_GENERATOR": "Ninja"}
WORKS, TOO_OLD = 0, 1


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for name in ("CXX", "CLUEHUNT_ZIG", "CMAKE_GENERATOR"):
        monkeypatch.delenv(name, raising=False)


def install(folder, statuses):
    for name, status in statuses.items():
        (folder / name).write_text(f"#!/bin/sh\nexit {status}\n")
        (folder / name).chmod(0o755)


@needs_posix
@pytest.mark.parametrize(
    ("pythons", "installed", "expected"),
    [
        ("g++", {"c++": WORKS}, {"CXX": "c++"}),
        ("g++", {"g++": TOO_OLD, "c++": WORKS}, {"CXX": "c++"}),
        ("g++ -pthread -B /gone", {"g++": WORKS, "c++": WORKS}, {"CXX": "g++"}),
        ("ccache g++", {"ccache": WORKS}, {"CXX": "ccache g++"}),
        (None, {"c++": WORKS}, {"CXX": "c++"}),
        ("g++", {"g++": TOO_OLD, "c++": TOO_OLD}, ZIG),
        ("g++", {}, ZIG),
    ],
)
def test_the_build_gets_the_compiler_that_was_tried(
    tmp_path, monkeypatch, pythons, installed, expected
):
    monkeypatch.setitem(sysconfig.get_config_vars(), "CXX", pythons)
    install(tmp_path, installed)
    assert chosen_variables() == expected


def test_windows_gets_zig_or_else_ninja_with_the_named_compiler(tmp_path, monkeypatch):
    monkeypatch.setattr(compiler_choice, "IS_WINDOWS", True)
    install(tmp_path, {"c++": WORKS})
    assert chosen_variables() == ZIG
    monkeypatch.setenv("CXX", "clang++")
    assert chosen_variables() == {"CXX": "clang++", "CMAKE_GENERATOR": "Ninja"}
    monkeypatch.setenv("CMAKE_GENERATOR", "MinGW Makefiles")
    assert chosen_variables() == {"CXX": "clang++", "CMAKE_GENERATOR": "MinGW Makefiles"}


def test_a_target_for_zig_comes_before_a_named_compiler(monkeypatch):
    monkeypatch.setattr(compiler_choice, "IS_WINDOWS", False)
    monkeypatch.setenv("CXX", "clang++")
    assert chosen_variables() == {"CXX": "clang++"}
    monkeypatch.setenv("CLUEHUNT_ZIG", "aarch64-macos.11.0")
    assert chosen_variables() == ZIG | {"CLUEHUNT_ZIG": "aarch64-macos.11.0"}
