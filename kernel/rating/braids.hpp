// Decides whether a candidate has a braid of at most a given length, which would delete it.
//
// A braid of length n assumes the candidate, places n - 1 singles that follow from it, and so
// leaves some variable with no candidate. (A variable is a cell, or a digit in a row, column or
// box.) The order of the singles does not matter, so the search is over sets of them: it either
// places a single, or skips it for the rest of that branch. The cost about doubles with each unit
// of length.
#pragma once

#include "base/cancellation.hpp"
#include "base/types.hpp"
#include "rating/variables.hpp"

namespace cluehunt::VARIANT {

template <int Words>
class BraidSearch {
 public:
  using State = Fields<Words>;

  BraidSearch(const Variables<Words>& variables, WorkCounter& work)
      : variables_(variables), work_(work) {}

  // Says whether `candidate` has a braid of at most `length`. `state` must have no singles left.
  bool has_braid(const State& state, int candidate, int length) {
    return take(state, candidate, length - 1, 0, 0);
  }

 private:
  // With fewer placements left than this, trying them is quicker than pruning with `may_reach`.
  static constexpr int kLeastToBound = 3;

  // Places `candidate`, and says whether up to `left` more singles can then empty a variable. The
  // earlier singles that may still be placed are `waiting_[first]` to `waiting_[last - 1]`. The new
  // singles that `candidate` causes are appended to those.
  bool take(State state, int candidate, int left, int first, int last) {
    state &= variables_.placing(candidate);
    const auto tally = variables_.tally(state);
    if (tally.has_empty || !left) return tally.has_empty;
    variables_.each_single(state, tally.singles, [&](int single) {
      variables_.pass_over(state, single);
      waiting_[last++] = single;
    });
    if (left == 1) return any_empties(state, first, last);
    work_.add();
    for (; first < last; ++first) {
      if (left >= kLeastToBound && !may_reach(state, left, first, last)) return false;
      if (take(state, waiting_[first], left - 1, first + 1, last)) return true;
    }
    return false;
  }

  // Says whether any one of the singles `waiting_[first]` to `waiting_[last - 1]` empties a
  // variable.
  bool any_empties(const State& state, int first, int last) const {
    bool empties = false;
    for (int at = first; at < last; ++at) {
      empties |= variables_.has_empty(state & variables_.placing(waiting_[at]));
    }
    return empties;
  }

  // Returns false if `rounds` more placements certainly cannot empty a variable. It plays `rounds`
  // rounds that each place every available single at once, which removes at least as many
  // candidates as placing one single in each round.
  bool may_reach(State state, int rounds, int first, int last) const {
    for (int at = first; at < last; ++at) state &= variables_.placing(waiting_[at]);
    while (true) {
      const auto tally = variables_.tally(state);
      if (tally.has_empty || --rounds == 0 || !tally.singles) return tally.has_empty;
      variables_.each_single(state, tally.singles,
                             [&](int single) { state &= variables_.placing(single); });
    }
  }

  const Variables<Words>& variables_;
  WorkCounter& work_;
  u16 waiting_[Packing::kVariables];
};

}  // namespace cluehunt::VARIANT
