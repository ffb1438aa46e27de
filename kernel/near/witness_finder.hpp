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

  // Starts on `parent`, which must be the puzzle whose grids are in the `CloseGrids`.
  void start(const Puzzle& parent) { eliminations_.reset(parent); }

  // Starts on the parent without the clue in cell `deleted`. `kNoClue` means that no clue is
  // deleted.
  void reset(int deleted) {
    deleted_ = deleted;
    for (int clue : close_.weakest_first()) found_[clue].clear();
    if (deleted == kNoClue) return;
    eliminations_.contradict(deleted);
    list_changes();
  }

  // Says whether every remaining clue is needed after the deletion, with no clue added.
  bool all_needed() {
    return std::ranges::all_of(close_.weakest_first(), [&](int clue) {
      if (clue == deleted_ || !close_.witnesses(clue).empty()) return true;
      return deleted_ != kNoClue && count_solutions(board_against(clue, {}), 1, work_);
    });
  }

  // Returns the `candidates` that can each be added, on top of the clues `added`, and still leave
  // every remaining clue of the parent needed. Returns an empty set as soon as fewer than `fewest`
  // are left.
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
  // A witness of the deleted clue. `solution` is the index of the nearest solution of the parent
  // that it was compared with, and `cells` is where the two grids differ.
  struct Change {
    const Places* witness;
    int solution;
    Cells cells;
  };

  // A search that has been put off. The solutions of the propagated `board` are witnesses of
  // `clue`, and a `doubtful` candidate keeps that clue needed only if it lies in one of them.
  struct Unsettled {
    Board board;
    Places doubtful;
    int clue, open;  // `open` is the number of candidates in the board's unsolved cells.
  };

  // With at most this many candidates in doubt, it is quicker to branch on one of them than on the
  // solver's usual choice of cell.
  static constexpr int kFewDoubtful = 4;

  // Fills `changes_` with a `Change` for each witness of the deleted clue.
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

  // Applies the three cheap tests in this file's header (close grids, splices and the solver's
  // rules) to `clue`. Removes from `candidates` those that are shown to make the clue spare, and
  // queues a search in `unsettled_` if any are still in doubt.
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

  // Returns the `candidates` that lie in no known witness of `clue` that also holds all of `added`.
  Places outside_known_witnesses(int clue, std::span<const u16> added, Places candidates) {
    if (added.empty()) return candidates - close_.in_witnesses(clue);
    work_.add(1 + (close_.witnesses(clue).size() + found_[clue].size()) / 256);
    for (const CloseGrid& grid : close_.witnesses(clue)) clear(grid.places, added, candidates);
    for (const Places& grid : found_[clue]) clear(grid, added, candidates);
    return candidates;
  }

  // Builds splices, and removes from `doubtful` the candidates of those that hold all of `added`. A
  // splice starts from a solution, and applies both the changes that lead to a witness of the
  // deleted clue and those that lead to a witness of `clue`. It is a valid grid if the two sets of
  // changed cells are disjoint.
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

  // Runs the queued search whose board has the fewest open candidates, and removes from
  // `candidates` those that it finds in no witness. Such a board is quick to search, and the
  // likeliest to rule candidates out.
  void settle_narrowest(Places& candidates) {
    Unsettled& narrowest = *std::ranges::min_element(unsettled_, {}, &Unsettled::open);
    if (Places doubtful = narrowest.doubtful & candidates) {
      search(narrowest.board, found_[narrowest.clue], doubtful);
      candidates -= doubtful;
    }
    narrowest = unsettled_.back();
    unsettled_.pop_back();
  }

  // Removes from `doubtful` every candidate that lies in a solution of `board`, which must be
  // propagated. The solutions that it meets are appended to `found`. A branch is abandoned as soon
  // as it has no doubtful candidate left.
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

  // Returns the cell and the digit to branch on next.
  static std::pair<int, int> guess(const Board& board, const Places& doubtful) {
    const Places open = doubtful & board.open_places();
    if (open && doubtful.size() <= kFewDoubtful) {
      return {Places::cell_of(open.next()), Places::digit_of(open.next())};
    }
    const int cell = board.branching_cell();
    return {cell, board.first_candidate(cell, &doubtful)};
  }

  // Returns the board whose solutions contradict both `clue` and the deleted clue, fit the parent's
  // other clues, and hold all of `added`.
  Board board_against(int clue, std::span<const u16> added) const {
    Board board(eliminations_.against(clue));
    for (int index : added) board.place(Places::cell_of(index), Places::digit_of(index));
    return board;
  }

  static bool has_all(const Places& grid, std::span<const u16> added) {
    return std::ranges::all_of(added, [&](int index) { return grid.has(index); });
  }

  // Removes the candidates of `witness` from `doubtful`, if `witness` holds all of `added`.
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
