// Lists the minimal hitting sets of some sets of cells, which are called differences here. A
// hitting set has a cell in every difference, and is minimal if none of its cells can be dropped.
//
// The search branches on the unhit difference that has the fewest cells to choose from. Each chosen
// cell keeps a bit mask of the differences that it alone hits. A branch ends when one of those
// masks becomes empty, since neither that set nor any larger one is minimal (Murakami and Uno,
// 2014). So testing a choice costs one AND for each chosen cell and each 64 differences.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

class MinimalHittingSets {
 public:
  // All the `differences` must lie within `allowed`, the cells that may be chosen.
  MinimalHittingSets(std::vector<Cells> differences, Cells allowed, WorkCounter& work)
      : differences_(std::move(differences)),
        allowed_(allowed),
        work_(work),
        words_(differences_.size() / 64 + 1),
        hits_(81 * words_) {
    std::ranges::stable_sort(differences_, {}, &Cells::size);
    const std::size_t levels = allowed.size() + 2;
    levels_.resize(levels * (levels + 1) / 2 * words_);
    for (std::size_t index = 0; index < differences_.size(); ++index) {
      const u64 bit = u64{1} << index % 64;
      for (Cells cells = differences_[index]; cells;)
        hits_[cells.pop() * words_ + index / 64] |= bit;
      levels_[index / 64] |= bit;
    }
  }

  // Calls `take(set)` for each minimal hitting set of at least `least` cells.
  template <class Take>
  void each(int least, Take&& take) {
    extend(Cells::none(), allowed_, 0, least, take);
  }

 private:
  // Returns the search's state when `depth` cells are chosen: `depth` + 1 rows, each with a bit for
  // each difference. Row 0 marks the differences that are not yet hit. Row n marks the differences
  // that only the nth chosen cell hits.
  u64* level(int depth) { return levels_.data() + depth * (depth + 1) / 2 * words_; }

  // Lists the minimal hitting sets that add `allowed` cells to `chosen`, which has `depth` cells.
  template <class Take>
  void extend(Cells chosen, Cells allowed, int depth, int least, Take& take) {
    if (depth + allowed.size() < least) return;
    work_.add(1 + words_ / 16);
    std::optional<Cells> choices = narrowest(level(depth), allowed);
    if (!choices) return depth >= least ? take(chosen) : void();
    for (allowed -= *choices; *choices;) {
      const int cell = choices->pop();
      if (choose(cell, depth)) extend(chosen | Cells::of(cell), allowed, depth + 1, least, take);
      allowed |= Cells::of(cell);
    }
  }

  // Finds the `unhit` difference with the fewest `allowed` cells, and returns those cells. Returns
  // nothing if every difference is hit.
  std::optional<Cells> narrowest(const u64* unhit, Cells allowed) const {
    // The number of allowed cells is in the top 16 bits, and the difference's index is below them.
    std::size_t best = ~std::size_t{0};
    for (std::size_t word = 0; word < words_; ++word) {
      for (u64 left = unhit[word]; left; left &= left - 1) {
        const std::size_t index = 64 * word + lowest_bit(left);
        best = std::min(best, std::size_t((differences_[index] & allowed).size()) << 48 | index);
      }
    }
    if (best == ~std::size_t{0}) return {};
    return differences_[best << 16 >> 16] & allowed;
  }

  // Writes the state at `depth` + 1 that results from choosing `cell`. Returns false if some cell
  // that was chosen earlier is then no longer the only cell to hit any difference.
  bool choose(int cell, int depth) {
    const std::size_t words = words_;
    const u64 *hits = hits_.data() + cell * words, *from = level(depth);
    u64* to = level(depth + 1);
    for (int row = depth; row >= 0; --row) {
      u64 any = row == 0;
      for (std::size_t at = 0; at < words; ++at) {
        any |= to[row * words + at] = from[row * words + at] & ~hits[at];
      }
      if (!any) return false;
    }
    for (std::size_t at = 0; at < words; ++at) to[(depth + 1) * words + at] = from[at] & hits[at];
    return true;
  }

  std::vector<Cells> differences_;
  Cells allowed_;
  WorkCounter& work_;
  std::size_t words_;      // The length of a row of bits, in 64-bit words.
  std::vector<u64> hits_;  // For each cell: a row that marks the differences that contain it.
  std::vector<u64> levels_;
};

}  // namespace cluehunt::VARIANT
