// Computes the candidates that a puzzle's clues leave when two of those clues are contradicted,
// that is, deleted and forbidden in their cells.
//
// The solver's rules take two rounds just to clear each clue's row, column and box, and `Step` asks
// about hundreds of pairs of clues. So this class records which candidates are ruled out by only
// one clue. Taking that clue away brings those candidates back, in a few vector operations.
#pragma once

#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

// The eliminations of one puzzle at a time. Clues are named by their cells.
class Eliminations {
 public:
  void reset(const Puzzle& puzzle) {
    clues_.clear();
    for (int cell = 0; cell < 81; ++cell) {
      if (!puzzle[cell]) continue;
      clues_.push_back(cell);
      by_clue_[cell] = {};
      by_clue_[cell].own.insert(Places::index(cell, puzzle[cell] - 1));
      by_clue_[cell].rivals = rivals_of(cell, puzzle[cell] - 1);
    }
  }

  // Sets the first contradicted clue to the one in cell `deleted`, for all the calls of `against`
  // that follow.
  void contradict(int deleted) {
    Places once{}, twice{};
    for (int clue : clues_) {
      if (clue == deleted) continue;
      twice |= once & by_clue_[clue].rivals;
      once |= by_clue_[clue].rivals;
    }
    left_ = kAllPlaces - once - by_clue_[deleted].own;
    by_one_ = once - twice - by_clue_[deleted].own;
  }

  // Returns the candidates that are left when `clue` is contradicted as well as the clue given to
  // `contradict`. Only the direct eliminations of the remaining clues are applied.
  Places against(int clue) const {
    return (left_ | (by_one_ & by_clue_[clue].rivals)) - by_clue_[clue].own;
  }

 private:
  // `own` holds the clue's own candidate, and `rivals` holds the candidates that it rules out.
  struct Clue {
    Places own, rivals;
  };

  // Returns the candidates that `digit` in `cell` rules out: the cell's other digits, and the same
  // digit elsewhere in the cell's row, column and box.
  static Places rivals_of(int cell, int digit) {
    Places rivals{};
    for (int other = 0; other < 9; ++other) rivals.insert(Places::index(cell, other));
    for (int band = 0; band < 3; ++band) {
      const u32 column = kFirstColumn << cell % 9;
      rivals.words[Places::word(band, digit)] = band == cell / 27 ? kRivals[cell % 27] : column;
    }
    return rivals;
  }

  std::vector<u8> clues_;
  Clue by_clue_[81];
  // After `contradict`, the candidates that no remaining clue rules out, and those that exactly one
  // remaining clue rules out. Neither set has the deleted clue's own candidate.
  Places left_, by_one_;
};

}  // namespace cluehunt::VARIANT
