cmake_minimum_required(VERSION 3.21...4.0)
project(cluehunt LANGUAGES CXX)

# Off for users: a compiler newer than ours must not stop an install over a new warning.
option(CLUEHUNT_WERROR "Treat warnings as errors" OFF)
option(CLUEHUNT_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)  # The kernel has none, and Zig has no tool to look for them.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
find_package(nanobind CONFIG REQUIRED)

# The compiler is asked for its CPU, since macOS and Windows build for others than their own.
include(CheckCXXSymbolExists)
check_cxx_symbol_exists(__x86_64__ "" IS_X86_64)
check_cxx_symbol_exists(__aarch64__ "" IS_AARCH64)
set(variants portable)
if(IS_X86_64)
  list(APPEND variants avx2 avx512)
elseif(IS_AARCH64)
  list(APPEND variants neon)
endif()

# nanobind's own library is a dozen small files that each read the same large headers, so the
# builds for CI compile it as one. Users' builds do not, because that fails with nanobind 2.5.
if(CLUEHUNT_WERROR OR CLUEHUNT_SANITIZE)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()

# A sanitized kernel runs only where it is built, so it leaves out AVX-512 if this CPU lacks it.
if(CLUEHUNT_SANITIZE AND avx512 IN_LIST variants)
  include(CheckCXXSourceRuns)
  check_cxx_source_runs(
    [[int main() { return !__builtin_cpu_supports("avx512vpopcntdq"); }]] CPU_RUNS_AVX512)
  if(NOT CPU_RUNS_AVX512)
    list(REMOVE_ITEM variants avx512)
  endif()
endif()

# nanobind uses `stderr` without its header, which Python.h leaves out on the stable ABI.
add_compile_options(--include=cstdio)
nanobind_add_module(_kernel STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS kernel/python/module.cpp)
# Our own files must stay apart, because each variant defines its own macros.
set_target_properties(_kernel PROPERTIES UNITY_BUILD OFF)

# On macOS, nanobind names Python's symbols in a response file, which Zig's linker refuses. So Zig
# links a shared library in place of a bundle, and leaves unknown symbols until Python loads it.
if(APPLE AND ZIG)
  get_target_property(link_options _kernel LINK_OPTIONS)
  list(FILTER link_options EXCLUDE REGEX "^-Wl,@")
  set_target_properties(_kernel PROPERTIES LINK_OPTIONS "${link_options}")
  set(CMAKE_SHARED_MODULE_CREATE_CXX_FLAGS "-shared -Wl,-undefined,dynamic_lookup")
endif()

target_compile_options(_kernel PRIVATE -Wall -Wextra -Wshadow $<$<BOOL:${CLUEHUNT_WERROR}>:-Werror>)

# By default GCC copies a board in pieces of 16 bytes, and reading it back in wider vectors stalls
# the processor. With these flags, each variant copies in the widest pieces that it has.
include(CheckCXXCompilerFlag)
check_cxx_compiler_flag(-mmove-max=512 HAS_MOVE_MAX)
if(HAS_MOVE_MAX)
  target_compile_options(_kernel PRIVATE -mmove-max=512 -mstore-max=512)
endif()

if(CLUEHUNT_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  target_compile_options(_kernel PRIVATE ${sanitizers} -Og -D_GLIBCXX_ASSERTIONS)
  target_link_options(_kernel PRIVATE ${sanitizers})
endif()

# kernel/python/variant.hpp is compiled once for each instruction set, from a file of three lines.
foreach(variant IN LISTS variants)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${variant}.cpp)
  string(TOUPPER ${variant} flag)
  file(CONFIGURE OUTPUT ${source} CONTENT
    "#define VARIANT ${variant}\n#define VARIANT_${flag}\n#include \"python/variant.hpp\"\n")
  target_sources(_kernel PRIVATE ${source})
  target_compile_definitions(_kernel PRIVATE HAS_${flag})
endforeach()
target_include_directories(_kernel PRIVATE kernel)

install(TARGETS _kernel LIBRARY DESTINATION cluehunt)
