// Every standard and system header that the kernel uses. Add a new one here, and nowhere else.
//
// The kernel is compiled in several variants, one for each instruction set. These headers must all
// be included before a variant's instruction set is switched on (python/variant.hpp says why), and
// a single list makes that easy to ensure. The kernel's other headers include this file instead.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <functional>
#include <iterator>
#include <limits>
#include <memory>
#include <mutex>
#include <new>
#include <optional>
#include <queue>
#include <random>
#include <set>
#include <shared_mutex>
#include <span>
#include <stdexcept>
#include <unordered_set>
#include <utility>
#include <vector>

#ifdef _WIN32
#include <malloc.h>
#else
#include <sys/mman.h>
#endif

#ifdef __x86_64__
#include <cpuid.h>
#endif
