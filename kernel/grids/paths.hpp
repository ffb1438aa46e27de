// The last steps of listing grids, when all the lists that are left fit the bits of one word.
#pragma once

#include "base/types.hpp"
#include "grids/templates.hpp"

namespace cluehunt::VARIANT {

// Templates picked from the first `level` lists, and those of the next list that may follow.
template <int Words>
struct Path {
  Template<Words> chosen;
  u64 untried, picked;
  int level;
};

// Word by word: copying whole paths as vectors would stall on the words just written.
template <int Words, u32 Size>
class PathArray {
 public:
  void put(u32 at, const Path<Words>& path) {
    for (int w = 0; w < Words; ++w) chosen_[w][at] = path.chosen.words[w];
    untried_[at] = path.untried;
    picked_[at] = path.picked;
    level_[at] = path.level;
  }

  Path<Words> get(u32 at) const {
    Path<Words> path{{}, untried_[at], picked_[at], level_[at]};
    for (int w = 0; w < Words; ++w) path.chosen.words[w] = chosen_[w][at];
    return path;
  }

 private:
  u64 chosen_[Words][Size], untried_[Size], picked_[Size];
  int level_[Size];
};

}  // namespace cluehunt::VARIANT
