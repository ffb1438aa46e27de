// One step of the walk (walk/). It deletes one clue from a parent puzzle with many clues, adds up
// to a given number, and finds every wanted irreducible result, with its number of solutions. A
// puzzle is irreducible if each clue has a witness: a grid that contradicts that clue and no other.
//
// With clue r deleted, the solutions are the parent's own and the witnesses of r. A candidate may
// be added if it lies in some of those solutions but not all, and leaves every other clue with a
// witness. Adding it filters the solutions, and the solutions that it removes become its own
// witnesses. We recurse, taking the candidates in order, so that each set of them is tried once.
//
// A puzzle with 38 clues has some 3,500 pairs of a deletion and an addition, and about 20 of them
// give an irreducible puzzle. Most fail on one of the few clues that have the fewest witnesses. So
// those clues are tested first, and witnesses are looked for only while some candidate depends on
// them (near/witness_finder.hpp).
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "base/wanted.hpp"
#include "near/close_grids.hpp"
#include "near/witness_finder.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

// Lists the irreducible puzzles at {-1,+m} from one parent at a time, and reuses its memory for
// the next parent. Each thread needs its own object.
class Step {
 public:
  Step(const Wanted& wanted, WorkCounter& work)
      : wanted_(wanted), work_(work), finder_(close_, work) {}

  // Calls `take(puzzle, number of solutions)` for each wanted puzzle made by deleting one clue of
  // `parent` and adding up to `plus`. Returns false, without calling `take`, if more than
  // `most_grids` grids contradict at most one clue of `parent`.
  template <class Take>
  bool run(const Puzzle& parent, int plus, u64 most_grids, Take&& take) {
    if (!close_.list(parent, most_grids, work_)) return false;
    finder_.start(puzzle_ = parent);
    const Places others = kAllPlaces - Places::of(parent);
    // Deleting a clue and putting it back is the same as deleting none, with one addition fewer.
    if (plus > 0) search(WitnessFinder::kNoClue, others, plus - 1, take);
    for (int clue : close_.weakest_first()) {
      puzzle_[clue] = 0;
      search(clue, others, plus, take);
      puzzle_[clue] = parent[clue];
    }
    return true;
  }

 private:
  static constexpr int kSolution = -1;

  // A grid that fits the base, which is the parent without the deleted clue. `contradicts` is
  // `kSolution` if the grid also fits every added clue. Otherwise it is the index in `added_` of
  // the only added clue that the grid contradicts, so the grid is a witness of that clue.
  struct Entry {
    const Places* grid;
    int contradicts;
  };

  // Finds the results made by adding up to `most` of the `allowed` candidates to `puzzle_`, which
  // is the parent without the clue in cell `deleted`.
  template <class Take>
  void search(int deleted, const Places& allowed, int most, Take& take) {
    entries_.clear();
    for (const CloseGrid& grid : close_.solutions()) entries_.push_back({&grid.places, kSolution});
    if (deleted != WitnessFinder::kNoClue) {
      for (const auto& grid : close_.witnesses(deleted))
        entries_.push_back({&grid.places, kSolution});
    }
    if (entries_.empty()) return;
    finder_.reset(deleted);
    base_clues_ = close_.weakest_first().size() - (deleted != WitnessFinder::kNoClue);
    if (wanted_.has(base_clues_, entries_.size()) && finder_.all_needed()) {
      take(puzzle_, entries_.size());
    }
    extend(0, allowed, most, take);
  }

  // Tries adding up to `most` more of the `allowed` candidates to `puzzle_`, and calls `take` for
  // each wanted result. The grids of `puzzle_` are in `entries_`, from index `begin` on.
  template <class Take>
  void extend(std::size_t begin, const Places& allowed, int most, Take& take) {
    const int clues = base_clues_ + added_.size(), fewest = 1 + wanted_.fewest_to_add(clues + 1);
    if (most < fewest) return;
    const std::size_t end = entries_.size();
    Places left = finder_.keeping_clues_needed(allowed & addable_candidates(begin), added_, fewest);
    Places(left).each([&](int index) {
      left.erase(index);
      const u64 solutions = push_entries(begin, end, index);
      added_.push_back(index);
      puzzle_[Places::cell_of(index)] = Places::digit_of(index) + 1;
      if (wanted_.has(clues + 1, solutions)) take(puzzle_, solutions);
      if (solutions > 1 && left) extend(end, left, most - 1, take);
      puzzle_[Places::cell_of(index)] = 0;
      added_.pop_back();
      entries_.resize(end);
    });
  }

  // Returns the candidates that lie in some solutions but not in all, and also in a witness of each
  // added clue. Adding any other candidate would leave no solution or make an added clue spare. The
  // grids are read from `entries_`, from index `begin` on.
  Places addable_candidates(std::size_t begin) {
    work_.add(1 + (entries_.size() - begin) / 64);
    Places some{}, all = kAllPlaces;
    in_witnesses_.assign(added_.size(), Places{});
    for (const Entry& entry : std::span(entries_).subspan(begin)) {
      if (entry.contradicts == kSolution) {
        some |= *entry.grid;
        all &= *entry.grid;
      } else {
        in_witnesses_[entry.contradicts] |= *entry.grid;
      }
    }
    for (const Places& places : in_witnesses_) some &= places;
    return some - all;
  }

  // Appends to `entries_` the grids of the puzzle with candidate `index` added, by filtering the
  // entries from `begin` to `end`. A solution that lacks the candidate becomes its witness, and a
  // witness that lacks it is dropped. Returns the number of solutions that are left.
  u64 push_entries(std::size_t begin, std::size_t end, int index) {
    work_.add(1 + (end - begin) / 256);
    u64 solutions = 0;
    for (std::size_t at = begin; at < end; ++at) {
      const Entry entry = entries_[at];
      if (entry.grid->has(index)) {
        entries_.push_back(entry);
        solutions += entry.contradicts == kSolution;
      } else if (entry.contradicts == kSolution) {
        entries_.push_back({entry.grid, int(added_.size())});
      }
    }
    return solutions;
  }

  const Wanted& wanted_;
  WorkCounter& work_;
  CloseGrids close_;
  WitnessFinder finder_;
  Puzzle puzzle_;  // The parent without the deleted clue, and with the clues added so far.
  int base_clues_;
  std::vector<u16> added_;
  std::vector<Entry> entries_;  // A stack, with a run of entries for each level of `extend`.
  // For each added clue, the candidates that lie in at least one of its witnesses.
  std::vector<Places> in_witnesses_;
};

}  // namespace cluehunt::VARIANT
