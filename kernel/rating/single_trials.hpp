// Tries every candidate under singles, and keeps where each trial ended.
//
// What a trial has shown stays true as the state shrinks. So a trial is never started again: it
// goes on from its last end, and where it meets a single it takes in that candidate's whole end.
// The trials advance side by side, one single at a time, which leaves no branch to mispredict.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "rating/variables.hpp"

namespace cluehunt::VARIANT {

// Some candidates, by number. It has room for junk after the last.
struct CandidateList {
  int size = 0;
  u16 items[730];

  std::span<const u16> all() const { return {items, std::size_t(size)}; }
};

// The ends of the trials in one state. They hold in that state, and in any state inside it.
template <int Words>
class SingleTrials {
 public:
  using State = Fields<Words>;

  SingleTrials(const Variables<Words>& variables, WorkCounter& work)
      : variables_(variables), work_(work), ends_(variables.count() + 1) {
    for (int candidate = 0; candidate <= variables.count(); ++candidate) {
      ends_[candidate] = variables.placing(candidate);
      open_.items[candidate] = candidate;
    }
    open_.size = variables.count();
  }

  // Starts on a state inside the one that `outer` has.
  void inherit(const SingleTrials& outer, const State& state) {
    keep_open(outer.open_, state);
    for (const int candidate : open_.all()) ends_[candidate] = outer.ends_[candidate];
  }

  // All that is known to be left once the candidate is placed.
  const State& end(int candidate) const { return ends_[candidate]; }
  // The candidates that were open at the last call.
  std::span<const u16> open() const { return open_.all(); }

  // The candidates whose trial meets a contradiction. If `Hasty`, it may list only some of them,
  // but never none of them. The state must be closed under singles.
  template <bool Hasty>
  void find_failing(const State& state, CandidateList& failing) {
    keep_open(open_, state);
    CandidateList going;
    failing.size = 0;
    advance(state, open_, going, failing);
    while (going.size && !(Hasty && failing.size)) advance(state, going, going, failing);
  }

  // Deletes failing candidates until there are none. Returns false at a contradiction.
  bool close(State& state) {
    CandidateList failing;
    while (variables_.propagate(state)) {
      find_failing<true>(state, failing);
      if (!failing.size) return true;
      for (const int candidate : failing.all()) variables_.erase(state, candidate);
    }
    return false;
  }

 private:
  // Lists those of the candidates that are open. Branching on that would be mispredicted.
  void keep_open(const CandidateList& candidates, const State& state) {
    int size = 0;
    for (const int candidate : candidates.all()) {
      open_.items[size] = candidate;
      size += variables_.is_open(state, candidate);
    }
    open_.size = size;
  }

  // Takes each of the `trials` one single further. Those that had one are listed in `going`, which
  // may be the same list.
  void advance(const State state, const CandidateList& trials, CandidateList& going,
               CandidateList& failing) {
    work_.add(1 + trials.size / 64);
    State* const ends = ends_.data();
    int going_size = 0, failing_size = failing.size;
    for (const int candidate : trials.all()) {
      const State trial = ends[candidate] & state;
      const auto tally = variables_.tally(trial);
      const int single =
          tally.has_empty ? variables_.none() : variables_.first_single(trial, tally.singles);
      ends[candidate] = trial & ends[single];
      going.items[going_size] = failing.items[failing_size] = candidate;
      going_size += single != variables_.none();
      failing_size += tally.has_empty;
    }
    going.size = going_size;
    failing.size = failing_size;
  }

  const Variables<Words>& variables_;
  WorkCounter& work_;
  std::vector<State> ends_;
  CandidateList open_;
};

}  // namespace cluehunt::VARIANT
