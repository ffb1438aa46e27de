// Deletes every candidate that a rule can: braids, or trials nested to some depth round them.
//
// What a rule can delete in a state, it can delete in any state inside that one. So the order of
// deletions does not change where they end, and the cheap ones go first. For the same reason a
// trial that met no contradiction need not be started again, and whatever it placed would meet none
// either. Each level of trials multiplies the cost by a few hundred, unless it soon succeeds.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "rating/braids.hpp"
#include "rating/single_trials.hpp"
#include "rating/variables.hpp"

namespace cluehunt::VARIANT {

// What may delete a candidate. Singles always follow.
struct Rule {
  int trials;  // How deep trials are nested.
  int length;  // The longest braid inside the innermost trial, or 0 for singles alone.
};

// Works on one state as it shrinks. The work inside its trials goes to another `Eliminator`.
template <int Words>
class Eliminator {
 public:
  using State = Fields<Words>;

  // The `safe` candidates are known to meet no contradiction, so no time is spent on them.
  Eliminator(const Variables<Words>& variables, const State& safe, WorkCounter& work)
      : variables_(variables),
        work_(work),
        safe_(safe),
        braids_(variables, work),
        singles_(variables, work) {}

  // Applies the rule until it deletes nothing more. Returns false at a contradiction. Each call
  // must be given a state inside the last call's.
  bool close(State& state, Rule rule) {
    if (rule.trials == 0) return close_under_braids(state, rule.length);
    if (rule.trials == 1 && rule.length == 0) return singles_.close(state);
    return close_under_trials(state, rule);
  }

 private:
  // From this length on, it pays to check first that braids of any length reach a contradiction.
  static constexpr int kLongBraid = 6;

  // Where each candidate's trial ended, if it has had one.
  using Ends = std::vector<std::optional<State>>;

  bool close_under_braids(State& state, int longest) {
    CandidateList failing;  // No other candidate has a braid.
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

  // Takes the candidate's trial to its end in this state. Returns false at a contradiction.
  bool survives(const State& state, int candidate, Rule rule, std::optional<State>& end) {
    if (end && !(*end - state)) return true;
    end = end.value_or(state) & state & singles_.end(candidate);
    if (rule.trials == 1 && rule.length >= kLongBraid) {
      if (State further = *end; inside(further).close(further, {1, 0})) return true;
    }
    return inside(*end).close(*end, {rule.trials - 1, rule.length});
  }

  // The eliminator for a trial that starts from this state.
  Eliminator& inside(const State& trial) {
    if (!inner_) inner_ = std::make_unique<Eliminator>(variables_, State{}, work_);
    inner_->singles_.inherit(singles_, trial);
    return *inner_;
  }

  // The candidates to try, by how little their singles leave. The first are the likeliest to fail,
  // and if they do not, they place the most others.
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
