// Partly chosen grids, for the last steps of `GridLister`.
//
// Once at most 64 templates are left in all its lists, a set of them is one word. A partly chosen
// grid is then just a few words, and the lister keeps a queue of them in place of recursing.
#pragma once

#include "base/types.hpp"
#include "grids/templates.hpp"

namespace cluehunt::VARIANT {

// A choice of one template from each of the first `level` lists.
template <int Words>
struct Path {
  Template<Words> chosen;  // The union of all the templates chosen for this grid.
  u64 untried, picked;     // Masks: the next list's templates still to try, and those taken.
  int level;
};

// An array of paths, stored field by field. Copying a whole path as a vector would stall the
// processor, because its words have only just been written one by one.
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
