// Lists the minimal differences that a puzzle's spare clues must rule out.
//
// With only its needed clues the puzzle has many solutions. Each differs from the true one in some
// spare clues, and only the differences that hold no other matter. The search decides for one spare
// clue after another whether a grid agrees with it, and tries agreeing first. So each grid that it
// meets has a new minimal difference. From then on, a grid may not differ in all of those cells,
// which soon leaves most branches no choice.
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

// The search for one puzzle.
class DifferenceSearch {
 public:
  // It throws `TooManyResults` if there are over `limit` differences.
  DifferenceSearch(const Puzzle& solution, Cells spare, u64 limit, WorkCounter& work)
      : solution_(solution), spare_(spare), limit_(limit), work_(work) {}

  std::vector<Cells> run(Cells needed) {
    own_ = Places::of(clues_at(solution_, spare_));
    search(Board(clues_at(solution_, needed)), 0, 0);
    return std::move(found_);
  }

 private:
  // Searches the board's grids. They could still have the differences in `open_` from `begin` on,
  // and those in `found_` from `newer` on, which were not known when that list was made.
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

  // Pushes what is undecided of each difference that no agreeing cell has ruled out, and moves
  // `begin` there. Returns the cells that must agree, since each is all that is left of one; or
  // nothing if the board has a whole difference already.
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

  // The undecided cell that lies in most open differences, where the short ones count for more.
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
