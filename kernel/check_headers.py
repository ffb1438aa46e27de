"""Checks what the build cannot about the kernel's headers. `make headers` runs it.

- Includes point down the list of folders, and only simd/ holds intrinsics.
- Each header compiles alone, with warnings as errors, in every variant that it has a branch for.
- The instruction set is switched on for all of a variant's own code, and for nothing that the
  variants share. python/variant.hpp says why.
"""

import os
import platform
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nanobind

KERNEL = Path(__file__).resolve().parent
# A file may include from its own folder, and from those before it.
FOLDERS = ["base", "simd", "solve", "rating", "canon", "grids", "near", "patterns", "moves"]
FOLDERS += ["symmetric", "random", "scan", "lists", "walk", "python"]
VARIANT, INSTRUCTION_SET = "python/variant.hpp", "simd/instruction_set.hpp"
WIDE_VARIANTS = ["avx2", "avx512"] if platform.machine() in ("x86_64", "AMD64") else []
INTRINSIC = re.compile(r"\b(_mm\d*_\w+|__m\d+[di]?|u?int\d+x\d+_t)\b")
COMPILER = [
    *shlex.split(os.environ.get("CXX", "c++")),
    *("-std=c++20", "-Wall", "-Wextra", "-Wshadow", "-Werror"),
    *("-isystem", nanobind.include_dir(), "-isystem", sysconfig.get_path("include")),
]


def run_compiler(source: str, variant: str, *options: str) -> str:
    """Give `source` to the compiler, and return what it prints. An error ends the check."""
    macros = [f"-DVARIANT={variant}", f"-DVARIANT_{variant.upper()}"]
    command = [*COMPILER, *macros, "-x", "c++", *options, f"-I{KERNEL}", "-"]
    done = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"This does not compile in the {variant} variant:\n{source}")
    return done.stdout


def layout_faults(files: dict[str, str]) -> Iterator[str]:
    for name, text in files.items():
        folder = name.split("/")[0]
        if folder not in FOLDERS:
            yield f"{name} is in a folder that FOLDERS does not list"
            continue
        for included in re.findall(r'#include "(.*)"', text):
            if included.split("/")[0] not in FOLDERS[: FOLDERS.index(folder) + 1]:
                yield f"{name} includes {included}, which is not in its folder or one below"
        if folder != "simd" and (intrinsic := INTRINSIC.search(text)):
            yield f"{name} uses {intrinsic[0]}, but intrinsics belong in simd/"
        # Compiling cannot show this one, because the library is precompiled and always there.
        if "std::" in re.sub("//.*", "", text) and '#include "base/library.hpp"' not in text:
            yield f"{name} uses the standard library, but does not include base/library.hpp"


def compiled_wide(variant: str) -> set[str]:
    """The files that the preprocessor reads while the instruction set is switched on."""
    text = run_compiler(f'#include "{VARIANT}"\n', variant, "-E")
    # Libraries have such pragmas too, so the stretch is found by the markers of our own file.
    wide, is_on, file = set(), False, ""
    for line in text.splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            file = marker[1].removeprefix(f"{KERNEL}/")
        elif file == VARIANT:
            is_on ^= bool(re.match(r"\s*#pragma (GCC|clang attribute) (push|pop)", line))
        elif is_on and line.strip():
            wide.add(file)
    return wide


def instruction_set_faults(files: dict[str, str], variant: str) -> Iterator[str]:
    own = {
        name
        for name, text in files.items()
        if "namespace cluehunt::VARIANT {" in text and not name.startswith("python/")
    }
    wide = compiled_wide(variant)
    for name in sorted(wide - own):
        yield (
            f"{name} is shared by the variants, but is compiled for {variant}: include it in "
            "base/library.hpp, or at the top of python/variant.hpp"
        )
    for name in sorted(own - wide):
        yield f"{name} is not compiled for {variant}: include it after BEGIN_INSTRUCTION_SET"


def precompile_library(directory: Path) -> Path:
    """A header to force on each compilation, which saves parsing the libraries each time."""
    header = directory / "library.hpp"
    intrinsics = "#include <immintrin.h>\n" if WIDE_VARIANTS else ""
    header.write_text(f'#include "base/library.hpp"\n{intrinsics}')
    subprocess.run([*COMPILER, f"-I{KERNEL}", header, "-o", f"{header}.gch"], check=True)
    return header


def compile_each_alone(files: dict[str, str], library: Path) -> None:
    options = ("-fsyntax-only", "-include", str(library))
    for name, text in files.items():
        if name.endswith(".cpp") or name in (VARIANT, INSTRUCTION_SET):
            continue  # The build compiles the first two alone, and each wide run the third.
        source = f'#include "{name}"\n'
        run_compiler(source, "portable", *options)
        wide = f'#include "{INSTRUCTION_SET}"\nBEGIN_INSTRUCTION_SET\n{source}END_INSTRUCTION_SET\n'
        for variant in WIDE_VARIANTS if "VARIANT_AVX" in text else []:
            run_compiler(wide, variant, *options)


def main() -> None:
    paths = sorted(KERNEL.rglob("*.[ch]pp"))
    files = {path.relative_to(KERNEL).as_posix(): path.read_text("utf-8") for path in paths}
    faults = list(layout_faults(files))
    for variant in WIDE_VARIANTS:
        faults += instruction_set_faults(files, variant)
    if faults:
        sys.exit("\n".join(faults))
    with tempfile.TemporaryDirectory() as directory:
        compile_each_alone(files, precompile_library(Path(directory)))


if __name__ == "__main__":
    main()
