// The candidates that a puzzle's clues leave, when any one or two of those clues are contradicted.
//
// The solver's rules take two rounds just to clear each clue's row, column and box, and the step
// asks about hundreds of such pairs. So this notes which candidates are ruled out by only one clue.
// Taking that clue away brings those back, in a few vector operations.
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

  // Takes one clue away, for all the calls of `against` that follow.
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

  // The candidates of the grids that contradict this clue too.
  Places against(int clue) const {
    return (left_ | (by_one_ & by_clue_[clue].rivals)) - by_clue_[clue].own;
  }

 private:
  struct Clue {
    Places own, rivals;
  };

  // The other digits of the cell, and the digit's other places in its row, column and box.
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
  Places left_, by_one_;  // Not ruled out, and ruled out by exactly one clue.
};

}  // namespace cluehunt::VARIANT
