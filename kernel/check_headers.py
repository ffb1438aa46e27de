"""Checks the rules for the kernel's headers that a build does not enforce. `make headers` runs it.

The kernel is compiled once for each instruction set, and each copy is called a variant.

- A file includes only from its own folder and from those before it in `FOLDERS`. Only simd/ holds
  intrinsics.
- Each header compiles alone, with warnings as errors, in the portable variant. On x86-64, a header
  with AVX branches also compiles alone in the AVX2 and AVX-512 variants.
- The instruction set is switched on for all of a variant's own code, and for nothing that the
  variants share. python/variant.hpp says why.
- Zig's Clang compiles a whole variant too, with warnings as errors. Zig builds the wheels, and it
  refuses some code that GCC accepts, such as `++` on a vector.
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
FLAGS = [
    *("-std=c++20", "-Wall", "-Wextra", "-Wshadow", "-Werror"),
    *("-isystem", nanobind.include_dir(), "-isystem", sysconfig.get_path("include")),
]
COMPILER = [*shlex.split(os.environ.get("CXX", "c++")), *FLAGS]
ZIG = [sys.executable, "-m", "ziglang", "c++", *FLAGS]


def run_compiler(source: str, variant: str, *options: str, compiler: list[str] = COMPILER) -> str:
    """Compile `source` as `variant`, and return the standard output. Exit if that fails."""
    macros = [f"-DVARIANT={variant}", f"-DVARIANT_{variant.upper()}"]
    command = [*compiler, *macros, "-x", "c++", *options, f"-I{KERNEL}", "-"]
    done = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True)
    if done.returncode:
        sys.exit(f"This does not compile in the {variant} variant:\n{source}")
    return done.stdout


def layout_faults(files: dict[str, str]) -> Iterator[str]:
    """Yield a message for each misplaced file, include or intrinsic. `files` maps paths to text."""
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
        # Compiling cannot catch this fault, because `compile_each_alone` forces a precompiled
        # base/library.hpp into every compilation.
        if "std::" in re.sub("//.*", "", text) and '#include "base/library.hpp"' not in text:
            yield f"{name} uses the standard library, but does not include base/library.hpp"


def compiled_wide(variant: str) -> set[str]:
    """Return the files whose code is compiled while `variant`'s instruction set is switched on."""
    text = run_compiler(f'#include "{VARIANT}"\n', variant, "-E")
    # System headers have push and pop pragmas too. So follow the preprocessor's line markers, and
    # count only the pragmas that come from python/variant.hpp.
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
    """Yield a message for each file that is on the wrong side of BEGIN_INSTRUCTION_SET."""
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
    """Precompile the standard and system headers in `directory`, and return the header's path.

    Including that header in each compilation saves parsing the libraries every time.
    """
    header = directory / "library.hpp"
    intrinsics = "#include <immintrin.h>\n" if WIDE_VARIANTS else ""
    header.write_text(f'#include "base/library.hpp"\n{intrinsics}')
    subprocess.run([*COMPILER, f"-I{KERNEL}", header, "-o", f"{header}.gch"], check=True)
    return header


def compile_each_alone(files: dict[str, str], library: Path) -> None:
    options = ("-fsyntax-only", "-include", str(library))
    for name, text in files.items():
        if name.endswith(".cpp") or name in (VARIANT, INSTRUCTION_SET):
            # The build already compiles the .cpp files and python/variant.hpp alone, and each AVX
            # compilation below starts with simd/instruction_set.hpp.
            continue
        source = f'#include "{name}"\n'
        run_compiler(source, "portable", *options)
        wide = f'#include "{INSTRUCTION_SET}"\nBEGIN_INSTRUCTION_SET\n{source}END_INSTRUCTION_SET\n'
        for variant in WIDE_VARIANTS if "VARIANT_AVX" in text else []:
            run_compiler(wide, variant, *options)


def compile_with_zig(directory: Path) -> None:
    """Compile the widest variant to an object file, because Zig fails with `-fsyntax-only`."""
    variant = WIDE_VARIANTS[-1] if WIDE_VARIANTS else "portable"
    options = ("-O0", "-g0", "-c", "-o", str(directory / "variant.o"))
    run_compiler(f'#include "{VARIANT}"\n', variant, *options, compiler=ZIG)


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
        compile_with_zig(Path(directory))


if __name__ == "__main__":
    main()
