// One step of the walk among automorphic puzzles. It deletes one orbit of clues or none, and adds a
// few orbits.
//
// In an automorphic puzzle, a clue is needed exactly when its image is. That halves the conditions
// for being minimal, so minimal puzzles with many clues are far less rare among them. The step
// keeps only results that have an automorphic solution, since no other result can lead to a unique
// automorphic puzzle. It also lists the automorphic twins. A step costs about a millisecond.
#pragma once

#include "base/cancellation.hpp"
#include "base/finds.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "base/wanted.hpp"
#include "moves/twins.hpp"
#include "patterns/orbits.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "symmetric/automorphism.hpp"
#include "symmetric/layouts.hpp"
#include "symmetric/orbit_search.hpp"
#include "walk/node.hpp"
#include "walk/rule.hpp"
#include "walk/step_result.hpp"

namespace cluehunt::VARIANT {

// Takes steps on one thread, and reuses its buffers from one step to the next.
class SymmetricStep {
 public:
  SymmetricStep(Symmetry kind, const WalkRule& rule, u64 memory, WorkCounter& work)
      : kind_(kind),
        morph_(standard_morph(kind)),
        rule_(rule),
        most_results_(memory / kBytesPerResult),
        work_(work),
        search_(morph_, wanted_, work) {}

  // Returns the `wanted` neighbours of `node`, and its twins, or nothing if its puzzle is not
  // automorphic. They are valid until the next call. Throws `TooManyResults` if they exceed the
  // memory limit.
  std::span<StepResult> from(const Node& node, const Wanted& wanted) {
    wanted_ = wanted;
    results_.clear();
    for (const Puzzle& parent : automorphic_layouts(puzzle_of(node.key), kind_)) {
      add_neighbours(parent, node.clues < kFewestCluesForFullStep ? 2 : kMostOrbits);
      // A puzzle that was found as a twin has no new twins: they were all found along with it.
      if (node.is_twin || rule_.height(node.clues, node.solutions) < rule_.twins_from) continue;
      add_twins(parent, node.solutions);
    }
    return results_;
  }

 private:
  static constexpr int kMostOrbits = 4;  // The most orbits that a step adds.

  void add_neighbours(const Puzzle& parent, int most) {
    const auto take = [&](const Puzzle& puzzle, u64 solutions) {
      add({puzzle, u8(solutions), false, 0});
    };
    const Places clues = Places::of(parent);
    search_.run(parent, clues, most, take);
    (clues & morph_.leaders()).each([&](int leader) {
      search_.run((clues - morph_.orbit(leader)).puzzle(), clues, most, take);
    });
  }

  // Adds the irreducible automorphic twins of `parent`, which have its number of `solutions`. Adds
  // none if `parent` has more than `kMostTwins` automorphic twins in all.
  void add_twins(const Puzzle& parent, u8 solutions) {
    const Places clues = Places::of(parent);
    Places rest;
    const auto keep = [&](const Board& solved) { return rest = solved.places() - clues, false; };
    if (morph_.each_solution(parent, work_, keep)) return;
    const std::size_t before = results_.size();
    TwinJudge judge(clues);
    u64 fillings = 0;  // The fillings of the clue cells so far, of which the parent is one.
    const bool is_whole = morph_.each_solution(rest.puzzle(), work_, [&](const Board& solved) {
      const Puzzle twin = (solved.places() - rest).puzzle();
      if (judge.all_needed(twin, work_)) add({twin, solutions, true, rule_.twin_bonus});
      return fillings++ <= kMostTwins;
    });
    if (!is_whole) results_.resize(before);
  }

  void add(const StepResult& result) {
    if (results_.size() >= most_results_) throw TooManyResults{};
    results_.push_back(result);
  }

  Symmetry kind_;
  Automorphism morph_;
  const WalkRule& rule_;
  u64 most_results_;
  WorkCounter& work_;
  Wanted wanted_;
  OrbitSearch search_;
  std::vector<StepResult> results_;
};

}  // namespace cluehunt::VARIANT
