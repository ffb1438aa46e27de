// Deletes every candidate that a `Rule` can delete. A rule uses braids, trials, or braids inside
// nested trials. A trial assumes a candidate, and deletes it if that leads to a contradiction.
//
// The rules are monotonic: what a rule can delete in one state, it can also delete in any state
// with fewer candidates. So the order of the deletions does not change the result, and the cheap
// ones go first. For the same reason, a trial that met no contradiction can later be resumed
// instead of restarted, and no candidate that it placed would meet a contradiction in that state
// either. Each level of trials multiplies the cost by a few hundred, unless it soon succeeds.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "rating/braids.hpp"
#include "rating/single_trials.hpp"
#include "rating/variables.hpp"

namespace cluehunt::VARIANT {

// The reasoning that may be used to delete a candidate. Singles are placed after every deletion.
struct Rule {
  int trials;  // How deeply trials are nested, or 0 for no trials.
  int length;  // The longest braid inside the innermost trial, or 0 for singles alone.
};

// Applies rules to one state as it loses candidates. The states inside its trials are handled by a
// nested `Eliminator`.
template <int Words>
class Eliminator {
 public:
  using State = Fields<Words>;

  // The `safe` candidates, such as those of the solution, are known to lead to no contradiction, so
  // they get no trial of their own in `close_under_trials`.
  Eliminator(const Variables<Words>& variables, const State& safe, WorkCounter& work)
      : variables_(variables),
        work_(work),
        safe_(safe),
        braids_(variables, work),
        singles_(variables, work) {}

  // Applies `rule` until it deletes nothing more. Returns false at a contradiction. Results are
  // cached between calls, so `state` must be a subset of the state of the previous call.
  bool close(State& state, Rule rule) {
    if (rule.trials == 0) return close_under_braids(state, rule.length);
    if (rule.trials == 1 && rule.length == 0) return singles_.close(state);
    return close_under_trials(state, rule);
  }

 private:
  // From this length on, it pays to check first whether braids of unlimited length reach a
  // contradiction. The check uses trials with singles, which delete the same candidates.
  static constexpr int kLongBraid = 6;

  // For each candidate: the state in which its last trial ended, if it has had a trial.
  using Ends = std::vector<std::optional<State>>;

  bool close_under_braids(State& state, int longest) {
    CandidateList failing;  // Only a candidate whose trial with singles fails can have a braid.
    for (int length = 1; length <= longest;) {
      if (!variables_.propagate(state)) return false;
      if (length == 1) singles_.template find_failing<false>(state, failing);
      bool has_deleted = false;
      for (const int candidate : failing.all()) {
        if (!variables_.is_open(state, candidate)) continue;
        if (!braids_.has_braid(state, candidate, length)) continue;
        has_deleted = true;
        variables_.erase(state, candidate);
        if (!variables_.propagate(state)) return false;
      }
      length = has_deleted ? 1 : length + 1;
    }
    return true;
  }

  bool close_under_trials(State& state, Rule rule) {
    const Rule cheaper = {rule.length ? rule.trials : rule.trials - 1, 0};
    if (!close(state, cheaper)) return false;
    Ends ends(variables_.count());
    for (State before = {}; before != state;) {
      before = state;
      std::array<bool, 729> is_harmless{};
      const CandidateList order = most_telling_first(state);
      for (const int candidate : order.all()) {
        if (is_harmless[candidate] || !variables_.is_open(state, candidate)) continue;
        if (survives(state, candidate, rule, ends[candidate])) {
          variables_.each_placed(state, *ends[candidate],
                                 [&](int one) { is_harmless[one] = true; });
          continue;
        }
        variables_.erase(state, candidate);
        if (!close(state, cheaper)) return false;
      }
    }
    return true;
  }

  // Runs the trial of `candidate` in `state`, and returns false if it meets a contradiction. The
  // trial resumes from `end`, the state in which it last ended, and updates it.
  bool survives(const State& state, int candidate, Rule rule, std::optional<State>& end) {
    if (end && !(*end - state)) return true;
    end = end.value_or(state) & state & singles_.end(candidate);
    if (rule.trials == 1 && rule.length >= kLongBraid) {
      if (State further = *end; inside(further).close(further, {1, 0})) return true;
    }
    return inside(*end).close(*end, {rule.trials - 1, rule.length});
  }

  // Returns the nested eliminator, made ready for a trial that starts from the state `trial`.
  Eliminator& inside(const State& trial) {
    if (!inner_) inner_ = std::make_unique<Eliminator>(variables_, State{}, work_);
    inner_->singles_.inherit(singles_, trial);
    return *inner_;
  }

  // Returns the open candidates that are not safe, ordered by how much is left after placing each
  // with its singles, least first. The first candidates are the likeliest to fail. If they survive,
  // they place the most other candidates, which then need no trial.
  CandidateList most_telling_first(const State& state) const {
    u32 keys[729];
    CandidateList order;
    for (const int candidate : singles_.open()) {
      if (variables_.has(safe_, candidate)) continue;
      keys[order.size++] = (singles_.end(candidate) & state).size() << 16 | candidate;
    }
    std::sort(keys, keys + order.size);
    std::copy_n(keys, order.size, order.items);
    return order;
  }

  const Variables<Words>& variables_;
  WorkCounter& work_;
  State safe_;
  BraidSearch<Words> braids_;
  SingleTrials<Words> singles_;
  std::unique_ptr<Eliminator> inner_;
};

}  // namespace cluehunt::VARIANT
