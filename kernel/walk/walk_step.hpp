// One step of the ordinary walk. It lists a puzzle's irreducible neighbours, which delete one clue
// and add any number, and also its twins and near twins (moves/twins.hpp, moves/near_twins.hpp).
//
// Most neighbours only combine small changes that the walk has made before. Twins and near twins
// change several clues at once, so they lead to new ground more often, and get a bonus to their
// merit.
#pragma once

#include "base/cancellation.hpp"
#include "base/finds.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "base/wanted.hpp"
#include "moves/near_twins.hpp"
#include "moves/twins.hpp"
#include "near/step_batch.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"
#include "walk/node.hpp"
#include "walk/rule.hpp"
#include "walk/step_result.hpp"

namespace cluehunt::VARIANT {

// Takes steps on one thread, and reuses its buffers from one step to the next.
class WalkStep {
 public:
  WalkStep(const WalkRule& rule, u64 memory, WorkCounter& work)
      : rule_(rule), work_(work), neighbours_(wanted_, memory, work) {}

  // Returns the `wanted` neighbours of `node`, and its twins and near twins if it is high enough.
  // They are valid until the next call. Throws `TooManyResults` if the neighbours exceed the memory
  // limit.
  std::span<StepResult> from(const Node& node, const Wanted& wanted) {
    wanted_ = wanted;
    results_.clear();
    parent_ = puzzle_of(node.key);
    add_neighbours(node);
    // A puzzle that was found as a twin has no new twins: they were all found along with it. Its
    // near twins are skipped too.
    const double height = rule_.height(node.clues, node.solutions);
    if (node.is_twin || height < rule_.twins_from) return results_;
    TwinJudge judge(Places::of(parent_));
    add_twins(node, judge);
    if (height >= rule_.near_twins_from) add_near_twins(node, judge.spare());
    return results_;
  }

 private:
  // A near twin that changes more clues than this is seldom irreducible.
  static constexpr int kMostChanged = 11;

  void add_neighbours(const Node& node) {
    const u8 plus = node.clues < kFewestCluesForFullStep ? 2 : 81;
    const StepFinds found = neighbours_.run({&parent_, 1}, &plus);
    if (!found.finds.unfinished.empty()) throw TooManyResults{};
    for (std::size_t at = 0; at < found.solutions.size(); ++at) {
      results_.push_back({found.finds.puzzles[at], u8(found.solutions[at]), false, 0});
    }
  }

  void add_twins(const Node& node, TwinJudge& judge) {
    const std::size_t before = results_.size();
    const auto take = [&](const Puzzle& twin) {
      if (!judge.all_needed(twin, work_)) return;
      results_.push_back({twin, node.solutions, true, rule_.twin_bonus});
    };
    if (!each_twin(parent_, kMostTwins, work_, take)) results_.resize(before);
  }

  void add_near_twins(const Node& node, const Places& suspects) {
    const u64 most = wanted_.most_solutions[node.clues];
    NearTwins(parent_, suspects, work_).each(kMostChanged, kMostTwins, [&](const Puzzle& puzzle) {
      const u64 solutions = count_solutions(Board(puzzle), most + 1, work_);
      if (solutions <= most) results_.push_back({puzzle, u8(solutions), false, rule_.twin_bonus});
    });
  }

  const WalkRule& rule_;
  WorkCounter& work_;
  Wanted wanted_;
  StepBatch neighbours_;
  Puzzle parent_;
  std::vector<StepResult> results_;
};

}  // namespace cluehunt::VARIANT
