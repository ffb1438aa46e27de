// Runs a trial of every candidate: it assumes the candidate, places singles, and looks for a
// contradiction. The state that each trial has reached, called its end, is kept.
//
// What a trial has shown stays true as the puzzle loses candidates. So a trial is never restarted,
// but resumes from its end. When it meets a single, it also takes over everything that the single's
// own trial has deleted. The trials advance side by side, one single at a time, which leaves the
// processor no branch to mispredict.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "rating/variables.hpp"

namespace cluehunt::VARIANT {

// A list of candidate numbers. It has one spare slot, because branchless loops write an item before
// they know whether to count it.
struct CandidateList {
  int size = 0;
  u16 items[730];

  std::span<const u16> all() const { return {items, std::size_t(size)}; }
};

// The ends of all the trials in one state. They stay valid in any subset of that state.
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

  // Starts on `state` with a copy of the ends of `outer`. `state` must be a subset of the state
  // that `outer` works on.
  void inherit(const SingleTrials& outer, const State& state) {
    keep_open(outer.open_, state);
    for (const int candidate : open_.all()) ends_[candidate] = outer.ends_[candidate];
  }

  // Returns the end of the trial of `candidate`: what it has not ruled out so far.
  const State& end(int candidate) const { return ends_[candidate]; }
  // Returns the candidates that were still undecided at the latest `inherit` or `find_failing`.
  std::span<const u16> open() const { return open_.all(); }

  // Fills `failing` with the candidates whose trials meet a contradiction. If `Hasty` is set, it
  // may stop early, but it still lists at least one if there is any. `state` must have no singles
  // left.
  template <bool Hasty>
  void find_failing(const State& state, CandidateList& failing) {
    keep_open(open_, state);
    CandidateList going;
    failing.size = 0;
    advance(state, open_, going, failing);
    while (going.size && !(Hasty && failing.size)) advance(state, going, going, failing);
  }

  // Deletes candidates whose trials fail, until no trial fails. Returns false at a contradiction.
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
  // Sets `open_` to those `candidates` that are neither deleted nor placed in `state`. The loop is
  // branchless, because that test would be mispredicted.
  void keep_open(const CandidateList& candidates, const State& state) {
    int size = 0;
    for (const int candidate : candidates.all()) {
      open_.items[size] = candidate;
      size += variables_.is_open(state, candidate);
    }
    open_.size = size;
  }

  // Advances each of the `trials` by one single. The trials that had a single are written to
  // `going`, which may be the same list as `trials`. Those that met a contradiction are appended to
  // `failing`.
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
