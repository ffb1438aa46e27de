// Passes NumPy arrays into the kernel and back, and runs the kernel's work without the GIL.
//
// Nothing is copied either way: an input batch is read in place, and a result's vector becomes the
// memory of its array. Only shapes are checked here. core/batch.py has made sure that cells hold 0
// to 9, and the kernel relies on that.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>

#include "base/cancellation.hpp"
#include "base/finds.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "base/wanted.hpp"

namespace cluehunt {

namespace nb = nanobind;

using BatchIn = nb::ndarray<const u8, nb::shape<-1, 81>, nb::c_contig, nb::device::cpu>;
template <class Scalar>
using ListIn = nb::ndarray<const Scalar, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using BytesIn = ListIn<u8>;

template <class Scalar>
std::span<const Scalar> span_of(const ListIn<Scalar>& list) {
  return {list.data(), list.size()};
}

inline Puzzles puzzles_of(const BatchIn& batch) {
  return {reinterpret_cast<const Puzzle*>(batch.data()), batch.shape(0)};
}

// Returns the only puzzle of `batch`. Raises `ValueError` unless it has exactly one.
inline const Puzzle& single_puzzle(const BatchIn& batch) {
  if (batch.shape(0) != 1) throw nb::value_error("wrong shape");
  return puzzles_of(batch)[0];
}

inline Keys keys_of(const BytesIn& bytes) {
  return {reinterpret_cast<const Key*>(bytes.data()), bytes.size() / sizeof(Key)};
}

// A `Wanted` as Python passes it: the most solutions allowed for each number of clues from 0 to 81.
using WantedIn = nb::ndarray<const u64, nb::shape<82>, nb::c_contig, nb::device::cpu>;

inline Wanted wanted_of(const WantedIn& array) {
  Wanted wanted;
  std::copy_n(array.data(), 82, wanted.most_solutions.begin());
  return wanted;
}

// Returns a NumPy array that takes over the memory of `items`. It has one dimension if an `Item` is
// a single `Scalar`, and otherwise a row for each item.
template <class Scalar, class Item>
nb::object to_array(std::vector<Item> items) {
  items.reserve(1);  // NumPy needs a valid address even for an empty array.
  auto* owned = new std::vector<Item>(std::move(items));
  nb::capsule owner(owned, [](void* p) noexcept { delete static_cast<std::vector<Item>*>(p); });
  const std::size_t shape[2] = {owned->size(), sizeof(Item) / sizeof(Scalar)};
  return nb::ndarray<nb::numpy, Scalar>(owned->data(), shape[1] == 1 ? 1 : 2, shape, owner).cast();
}

// Converts `finds` to the tuple of three arrays that _kernel.pyi calls `_Finds`.
inline nb::object to_arrays(Finds finds) {
  return nb::make_tuple(to_array<u8>(std::move(finds.puzzles)),
                        to_array<u32>(std::move(finds.sources)),
                        to_array<u32>(std::move(finds.unfinished)));
}

// Calls `run(work)` without the GIL, with a `WorkCounter` that watches `cancel`.
template <class Run>
auto without_gil(const CancelToken& cancel, Run&& run) {
  const nb::gil_scoped_release release;
  WorkCounter work(&cancel);
  return run(work);
}

// Calls `run(puzzles, work)` without the GIL, and returns its `Finds` as arrays.
template <class Run>
nb::object map_finds(const BatchIn& batch, const CancelToken& cancel, Run&& run) {
  return to_arrays(
      without_gil(cancel, [&](WorkCounter& work) { return run(puzzles_of(batch), work); }));
}

// Calls `run(puzzle, work)` for each puzzle without the GIL, and returns an array of the results.
template <class Scalar, class Run>
nb::object map_puzzles(const BatchIn& batch, const CancelToken& cancel, Run&& run) {
  return to_array<Scalar>(without_gil(cancel, [&](WorkCounter& work) {
    std::vector<decltype(run(puzzles_of(batch)[0], work))> results;
    results.reserve(batch.shape(0));
    for (const Puzzle& puzzle : puzzles_of(batch)) {
      work.add();
      results.push_back(run(puzzle, work));
    }
    return results;
  }));
}

}  // namespace cluehunt
