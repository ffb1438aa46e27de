// Decides which candidates can be added to a parent that has lost one clue, so that every other
// clue stays needed. It looks only for the witnesses that the answer depends on.
//
// With clue r deleted, a candidate leaves clue c needed if it lies in a grid that contradicts c and
// no other clue but perhaps r. A candidate is in doubt until we have such a grid, or know that
// there is none. There are four ways to find out, and we try the cheapest first:
//
// 1. The close grids contradict c alone.
// 2. If a witness of r and a witness of c differ from a solution in separate cells, then making
//    both changes gives a grid too. We call it a splice.
// 3. The solver's rules, on a board that contradicts both clues, remove most other candidates.
// 4. A search of that board settles the rest. It is put off until every clue has had the first
//    three, since by then most candidates have failed on some other clue.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "near/close_grids.hpp"
#include "near/eliminations.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

// The search for witnesses after one deletion, or after none. Clues are named by their cells.
class WitnessFinder {
 public:
  static constexpr int kNoClue = -1;

  WitnessFinder(const CloseGrids& close, WorkCounter& work) : close_(close), work_(work) {}

  // Starts on the parent of the close grids.
  void start(const Puzzle& parent) { eliminations_.reset(parent); }

  // Starts on another deletion.
  void reset(int deleted) {
    deleted_ = deleted;
    for (int clue : close_.weakest_first()) found_[clue].clear();
    if (deleted == kNoClue) return;
    eliminations_.contradict(deleted);
    list_changes();
  }

  // Says whether every clue is needed when nothing is added.
  bool all_needed() {
    return std::ranges::all_of(close_.weakest_first(), [&](int clue) {
      if (clue == deleted_ || !close_.witnesses(clue).empty()) return true;
      return deleted_ != kNoClue && count_solutions(board_against(clue, {}), 1, work_);
    });
  }

  // Returns the candidates that can join those `added` and leave every clue of the parent needed.
  // It gives up, and returns none, as soon as there are sure to be under `fewest`.
  Places keeping_clues_needed(Places candidates, std::span<const u16> added, int fewest) {
    const auto too_few = [&] { return !candidates || (fewest > 1 && candidates.size() < fewest); };
    unsettled_.clear();
    for (int clue : close_.weakest_first()) {
      if (too_few()) return {};
      if (clue != deleted_) test_quickly(clue, added, candidates);
    }
    while (!unsettled_.empty() && !too_few()) settle_narrowest(candidates);
    return too_few() ? Places{} : candidates;
  }

 private:
  // A witness of the deleted clue, and the cells in which it differs from the nearest solution.
  struct Change {
    const Places* witness;
    int solution;
    Cells cells;
  };

  // A propagated board whose solutions decide whether the doubtful candidates keep a clue needed.
  struct Unsettled {
    Board board;
    Places doubtful;
    int clue, open;  // `open` counts the candidates of the cells that are not settled.
  };

  // With so few candidates in doubt, it is quicker to assume one than to guess in the best cell.
  static constexpr int kFewDoubtful = 4;

  void list_changes() {
    changes_.clear();
    const auto witnesses = close_.witnesses(deleted_);
    for (std::size_t at = 0; at < witnesses.size() && close_.compared(); ++at) {
      Change nearest{&witnesses[at].places, 0, Cells::all()};
      for (int solution = 0; solution < close_.compared(); ++solution) {
        const Cells cells = close_.differences(deleted_, solution)[at];
        if (cells.size() <= nearest.cells.size()) nearest = {nearest.witness, solution, cells};
      }
      changes_.push_back(nearest);
    }
  }

  // Drops the candidates that the first three ways show to fail, and puts off what they leave.
  void test_quickly(int clue, std::span<const u16> added, Places& candidates) {
    Places doubtful = outside_known_witnesses(clue, added, candidates);
    if (deleted_ == kNoClue) return void(candidates -= doubtful);  // The close grids are all.
    if (doubtful) clear_splices(clue, added, doubtful);
    if (!doubtful) return;
    Board board = board_against(clue, added);
    work_.add();
    if (!board.propagate_for(doubtful)) return void(candidates -= doubtful);
    candidates -= doubtful - board.places();
    if (board.solved()) return found_[clue].push_back(board.places());
    if (doubtful &= candidates) {
      unsettled_.push_back({board, doubtful, clue, board.open_places().size()});
    }
  }

  Places outside_known_witnesses(int clue, std::span<const u16> added, Places candidates) {
    if (added.empty()) return candidates - close_.in_witnesses(clue);
    work_.add(1 + (close_.witnesses(clue).size() + found_[clue].size()) / 256);
    for (const CloseGrid& grid : close_.witnesses(clue)) clear(grid.places, added, candidates);
    for (const Places& grid : found_[clue]) clear(grid, added, candidates);
    return candidates;
  }

  void clear_splices(int clue, std::span<const u16> added, Places& doubtful) {
    work_.add(changes_.size() * close_.witnesses(clue).size() / 512);
    for (const Change& change : changes_) {
      const Places& first = *change.witness;
      if (!(first & doubtful) || !has_all(first, added)) continue;
      const auto differences = close_.differences(clue, change.solution);
      for (std::size_t at = 0; at < differences.size(); ++at) {
        if (differences[at] & change.cells) continue;
        const Places& second = close_.witnesses(clue)[at].places;
        const Places changed = (first | second) - close_.solutions()[change.solution].places;
        clear(changed | (first & second), added, doubtful);
        if (!(first & doubtful)) break;
      }
    }
  }

  // A board with few open candidates is quick to search, and the likeliest to make some fail.
  void settle_narrowest(Places& candidates) {
    Unsettled& narrowest = *std::ranges::min_element(unsettled_, {}, &Unsettled::open);
    if (Places doubtful = narrowest.doubtful & candidates) {
      search(narrowest.board, found_[narrowest.clue], doubtful);
      candidates -= doubtful;
    }
    narrowest = unsettled_.back();
    unsettled_.pop_back();
  }

  // Clears from doubt every candidate that lies in a solution of the propagated board, and keeps
  // the solutions that it meets. It leaves a branch as soon as that has no doubtful candidate.
  void search(Board& board, std::vector<Places>& found, Places& doubtful) {
    while (const Places here = doubtful & board.places()) {
      work_.add();
      if (board.solved()) {
        doubtful -= here;
        return found.push_back(board.places());
      }
      const auto [cell, digit] = guess(board, here);
      Board trial = board;
      trial.place(cell, digit);
      if (trial.propagate_for(doubtful)) search(trial, found, doubtful);
      board.forbid(cell, digit);
      if (!(doubtful & board.places()) || !board.propagate_for(doubtful)) return;
    }
  }

  static std::pair<int, int> guess(const Board& board, const Places& doubtful) {
    const Places open = doubtful & board.open_places();
    if (open && doubtful.size() <= kFewDoubtful) {
      return {Places::cell_of(open.next()), Places::digit_of(open.next())};
    }
    const int cell = board.branching_cell();
    return {cell, board.first_candidate(cell, &doubtful)};
  }

  // The board whose solutions contradict this clue and the deleted one, and hold those added.
  Board board_against(int clue, std::span<const u16> added) const {
    Board board(eliminations_.against(clue));
    for (int index : added) board.place(Places::cell_of(index), Places::digit_of(index));
    return board;
  }

  static bool has_all(const Places& grid, std::span<const u16> added) {
    return std::ranges::all_of(added, [&](int index) { return grid.has(index); });
  }

  // A witness that survives the added clues clears its own candidates from doubt.
  static void clear(const Places& witness, std::span<const u16> added, Places& doubtful) {
    if (has_all(witness, added)) doubtful -= witness;
  }

  const CloseGrids& close_;
  WorkCounter& work_;
  int deleted_ = kNoClue;
  Eliminations eliminations_;
  std::vector<Change> changes_;
  std::vector<Unsettled> unsettled_;
  std::vector<Places> found_[81];  // For each clue: the witnesses that the solver has found.
};

}  // namespace cluehunt::VARIANT
