# Has CMake compile with Zig. backend.py chooses this file, and sets the two variables that it reads.
# The target is "native", or one of Zig's, such as aarch64-linux-gnu.2.17.

set(zig_target "$ENV{CLUEHUNT_ZIG}")
find_program(ZIG zig PATHS ENV CLUEHUNT_ZIG_FOLDER NO_DEFAULT_PATH REQUIRED)

if(zig_target MATCHES "^([^-]+)-(linux|macos|windows)")
  set(CMAKE_SYSTEM_PROCESSOR ${CMAKE_MATCH_1})
  string(REPLACE linux Linux CMAKE_SYSTEM_NAME ${CMAKE_MATCH_2})
  string(REPLACE macos Darwin CMAKE_SYSTEM_NAME ${CMAKE_SYSTEM_NAME})
  string(REPLACE windows Windows CMAKE_SYSTEM_NAME ${CMAKE_SYSTEM_NAME})
endif()

# Left to itself, Zig would use all that this CPU has, even in the portable variant.
set(CMAKE_CXX_COMPILER "${ZIG}" c++ -target ${zig_target} -mcpu=baseline)
# Zig takes minutes to build its own libraries, once for each set of these flags. So CMake's probes
# get those of the real build.
set(CMAKE_CXX_FLAGS_INIT "-O3 -g0 -s")
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)

set(CMAKE_AR "${ZIG}" CACHE FILEPATH "")
set(CMAKE_CXX_CREATE_STATIC_LIBRARY "<CMAKE_AR> ar qcs <TARGET> <OBJECTS>")
