// The minimal sets of cells that hit every difference of a family, which may grow meanwhile.
//
// Branch on the narrowest difference that is not hit yet. Each chosen cell keeps a bit for each
// difference that it alone hits, and a branch ends when one has none (Murakami and Uno, 2014).
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

class MinimalHittingSets {
 public:
  // Shows `judge` each set within `allowed`. It may `add` a difference that the set misses, and the
  // walk then goes on below that set. Sets passed by before are not looked at again.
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
  // The differences not hit at this depth, and then those that each chosen cell alone hits.
  u64* level(int depth) { return levels_.data() + depth * (depth + 1) / 2 * words_; }

  void enter(std::size_t index, int depth) {
    const u64 bit = u64{1} << index % 64;
    for (Cells cells = differences_[index]; cells;) hits_[cells.pop() * words_ + index / 64] |= bit;
    for (int above = 0; above <= depth; ++above) level(above)[index / 64] |= bit;
  }

  // False if the family has outgrown this walk.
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

  // Fills the next level. False if an earlier cell is left without a difference of its own.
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
  std::size_t words_ = 0;
  std::vector<u64> hits_;  // By cell: a bit for each difference that holds it.
  std::vector<u64> levels_;
};

}  // namespace cluehunt::VARIANT
