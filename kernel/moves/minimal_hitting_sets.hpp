// Lists the minimal sets of cells that hit every one of some differences, while more may be added.
//
// A difference is just a set of cells here. The search branches on the difference not yet hit that
// has the fewest cells to choose from. Each chosen cell keeps a bit for each difference that it
// alone hits, and a branch ends when a cell has none, since no larger set could be minimal
// (Murakami and Uno, 2014). So testing a choice costs one AND for each chosen cell and each 64
// differences.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

// The differences that are known so far, and the search over them.
class MinimalHittingSets {
 public:
  // Calls `judge(set)` for each minimal hitting set within `allowed`. The judge may `add` one
  // difference that the set misses, and the walk then goes on to the sets that extend it.
  //
  // A walk during which differences were added can miss sets: it does not go back to branches that
  // it has left, and it stops if the differences outgrow its room. Walk again until none is added.
  template <class Judge>
  void walk(Cells allowed, WorkCounter& work, Judge&& judge) {
    words_ = differences_.size() / 32 + 4;  // Room for as many again.
    hits_.assign(81 * words_, 0);
    const std::size_t levels = allowed.size() + 2;
    levels_.assign(levels * (levels + 1) / 2 * words_, 0);
    for (std::size_t index = 0; index < differences_.size(); ++index) enter(index, 0);
    extend(Cells::none(), allowed, 0, work, judge);
  }

  void add(Cells difference) { differences_.push_back(difference); }
  std::size_t size() const { return differences_.size(); }

 private:
  // The state at one depth, as rows with a bit for each difference. The first row has those not yet
  // hit. Then each chosen cell has a row of those that it alone hits.
  u64* level(int depth) { return levels_.data() + depth * (depth + 1) / 2 * words_; }

  // Enters a difference that no chosen cell hits into `hits_`, and into the levels down to `depth`.
  void enter(std::size_t index, int depth) {
    const u64 bit = u64{1} << index % 64;
    for (Cells cells = differences_[index]; cells;) hits_[cells.pop() * words_ + index / 64] |= bit;
    for (int above = 0; above <= depth; ++above) level(above)[index / 64] |= bit;
  }

  // Lists the sets that extend `chosen`. Returns false if the differences have outgrown this walk.
  template <class Judge>
  bool extend(Cells chosen, Cells allowed, int depth, WorkCounter& work, Judge& judge) {
    work.add(1 + words_ / 16);
    std::optional<Cells> choices = narrowest(level(depth), allowed);
    if (!choices) {
      const std::size_t index = differences_.size();
      if (index == 64 * words_) return false;
      judge(chosen);
      if (index == differences_.size()) return true;
      enter(index, depth);
      choices = differences_[index] & allowed;
    }
    for (allowed -= *choices; *choices;) {
      const int cell = choices->pop();
      if (choose(cell, depth) &&
          !extend(chosen | Cells::of(cell), allowed, depth + 1, work, judge)) {
        return false;
      }
      allowed |= Cells::of(cell);
    }
    return true;
  }

  // The allowed cells of the difference not yet hit that has fewest, or nothing if all are hit.
  std::optional<Cells> narrowest(const u64* unhit, Cells allowed) const {
    std::optional<Cells> best;
    int least = 82;
    for (std::size_t word = 0; word < words_; ++word) {
      for (u64 left = unhit[word]; left; left &= left - 1) {
        const Cells cells = differences_[64 * word + lowest_bit(left)] & allowed;
        if (cells.size() < least) least = (best = cells)->size();
      }
    }
    return best;
  }

  // Fills the next level as it is once `cell` is chosen. Returns false if that leaves an earlier
  // cell with no difference of its own.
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
  std::size_t words_ = 0;  // The length of a row of bits.
  std::vector<u64> hits_;  // By cell: a bit for each difference that holds it.
  std::vector<u64> levels_;
};

}  // namespace cluehunt::VARIANT
