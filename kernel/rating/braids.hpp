// Whether a candidate has a braid of at most some length.
//
// A braid of length n places the candidate and then n - 1 singles, and leaves a variable empty. The
// order of the singles does not matter, so the search is over sets: it takes a single, or passes it
// over for good. The cost about doubles with each unit of length.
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

  // The state must be closed under singles.
  bool has_braid(const State& state, int candidate, int length) {
    return take(state, candidate, length - 1, 0, 0);
  }

 private:
  // With fewer placements left than this, trying them is quicker than `may_reach`.
  static constexpr int kLeastToBound = 3;

  // Places a candidate, and then up to `left` singles. Says whether that can empty a variable. The
  // singles that may still be taken are those of `waiting_` from `first` to before `last`.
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

  // Whether one of the waiting singles empties a variable by itself.
  bool any_empties(const State& state, int first, int last) const {
    bool empties = false;
    for (int at = first; at < last; ++at) {
      empties |= variables_.has_empty(state & variables_.placing(waiting_[at]));
    }
    return empties;
  }

  // So many placements reach no further than so many rounds that each place every single allowed.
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
