// Lists the sets of spare clues that every unique sub-puzzle of a unique puzzle must hit.
//
// With only its needed clues, the puzzle has many solutions. The "difference" of such a grid is the
// set of spare clues that it contradicts. A sub-puzzle is unique if it keeps the needed clues and a
// clue of every difference. Only the minimal differences matter: those that contain no other.
//
// The search decides for one spare clue after another whether the grid agrees with it, and tries
// agreeing first. So each grid that it reaches has a new minimal difference. From then on, a grid
// must agree with at least one clue of that difference, which soon leaves most branches no choice.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

class DifferenceSearch {
 public:
  // `spare` holds the cells of the puzzle's spare clues.
  DifferenceSearch(const Puzzle& solution, Cells spare, u64 limit, WorkCounter& work)
      : solution_(solution), spare_(spare), limit_(limit), work_(work) {}

  // Returns the minimal differences, given the cells of the `needed` clues. Throws `TooManyResults`
  // if there are more than `limit` differences.
  std::vector<Cells> run(Cells needed) {
    own_ = Places::of(clues_at(solution_, spare_));
    search(Board(clues_at(solution_, needed)), 0, 0);
    return std::move(found_);
  }

 private:
  // Finds the new minimal differences among the solutions of `board`, skipping any solution whose
  // difference contains a known one. The known differences that still need watching are those in
  // `open_` from index `begin` on, and those in `found_` from index `newer` on, which were found
  // after that part of `open_` was written.
  void search(Board board, std::size_t begin, std::size_t newer) {
    const std::size_t top = open_.size();
    while (board.propagate()) {
      work_.add(1 + (open_.size() - begin) / 64);
      const Cells possible = (board.places() & own_).cells();
      const Cells undecided = possible & board.open_cells();
      open_.insert(open_.end(), found_.begin() + std::exchange(newer, found_.size()), found_.end());
      std::optional<Cells> forced = narrow_open(begin, possible, undecided);
      if (!forced) break;
      if (*forced) {
        while (*forced) agree(board, forced->pop());
      } else if (undecided) {
        const int cell = busiest(begin, undecided);
        Board trial = board;
        agree(trial, cell);
        search(trial, begin, newer);
        board.forbid(cell, solution_[cell] - 1);
      } else {
        if (possible != spare_ && count_solutions(board, 1, work_)) add(spare_ - possible);
        break;
      }
    }
    open_.resize(top);
  }

  // Pushes a new list onto `open_`, and points `begin` at it. The list has each difference in which
  // no cell is yet sure to agree with the solution, cut down to its `undecided` cells. `possible`
  // holds the spare clues that the board still allows.
  //
  // Returns the cells that must now agree, because each is the last undecided cell of a difference.
  // Returns nothing if the board already contradicts every clue of some difference.
  std::optional<Cells> narrow_open(std::size_t& begin, Cells possible, Cells undecided) {
    const std::size_t first = std::exchange(begin, open_.size());
    open_.resize(2 * begin - first);
    std::size_t end = begin;
    Cells forced = Cells::none();
    for (std::size_t at = first; at < begin; ++at) {
      const Cells left = open_[end] = open_[at] & possible;
      if (!left) return {};
      const bool is_open = left.within(undecided);
      if (is_open && left.size() == 1) forced |= left;
      end += is_open;
    }
    open_.resize(end);
    return forced;
  }

  // Returns the `undecided` cell to branch on: the cell that lies in the most differences of
  // `open_` from index `begin` on, where short differences count for more.
  int busiest(std::size_t begin, Cells undecided) const {
    u64 weights[81] = {};
    for (Cells cells : std::span(open_).subspan(begin)) {
      const u64 weight = u64{1} << std::max(0, 16 - 2 * cells.size());
      while (cells) weights[cells.pop()] += weight;
    }
    int best = undecided.pop();
    while (undecided) {
      if (const int cell = undecided.pop(); weights[cell] > weights[best]) best = cell;
    }
    return best;
  }

  void agree(Board& board, int cell) const { board.place(cell, solution_[cell] - 1); }

  void add(Cells difference) {
    found_.push_back(difference);
    if (found_.size() > limit_) throw TooManyResults{};
  }

  Puzzle solution_;
  Cells spare_;
  u64 limit_;
  WorkCounter& work_;
  Places own_;  // The spare clues, as candidates.
  std::vector<Cells> found_;
  std::vector<Cells> open_;  // A stack of lists of differences, each cut down to undecided cells.
};

}  // namespace cluehunt::VARIANT
