// Finds the minimal puzzles that have a given pattern, and given digits in most of its cells.
//
// The free cells are filled one at a time, the one with the fewest candidates first, and the
// solver's rules run after each. That shares their work, and ends most branches early. The
// fillings of a sparse pattern then pass through an `AmbiguityScreen` on their way to the solver.
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "patterns/ambiguity_screen.hpp"
#include "patterns/solution_pairs.hpp"
#include "solve/board.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

inline constexpr u8 kFreeCell = 10;  // In a puzzle to fill: a clue of any digit.

// Of the jobs of one source, in their fixed order, every `parts`-th from the one numbered `part`.
struct Part {
  u64 part, parts;
};

class Filler {
 public:
  Filler(Part part, u64 limit, WorkCounter& work) : part_(part), limit_(limit), work_(work) {}

  // Fills the free cells of each puzzle. With `relabels`, it also lists the results that differ
  // only in the names of digits which no given clue has.
  Finds fill(Puzzles puzzles, bool relabels) {
    return each_source(puzzles, [&](const Puzzle& source) {
      puzzle_ = source;
      Cells free = Cells::none();
      u32 used = relabels ? kAllDigits : 0;
      for (int cell = 0; cell < 81; ++cell) {
        if (puzzle_[cell] == kFreeCell) free |= Cells::of(cell), puzzle_[cell] = 0;
        used |= 1u << puzzle_[cell] >> 1;
      }
      job_at_ = std::max(0, free.size() - kCellsPerJob);
      place_next(Board(puzzle_), free, used);
    });
  }

  // Gives other digits to at most so many clues of each puzzle.
  Finds change(Puzzles puzzles, int most) {
    is_changing_ = true;
    return each_source(puzzles, [&](const Puzzle& source) {
      choose_changes(Board(puzzle_ = source), Cells::none(), clue_cells(source), most);
    });
  }

  // Calls `search(puzzle)` for each puzzle, and returns the results of the fillings that it tries.
  template <class Search>
  Finds each_source(Puzzles puzzles, Search&& search) {
    for (source_ = 0; source_ < puzzles.size(); ++source_) {
      jobs_ = 0;
      try {
        search(puzzles[source_]);
        screen_waiting();
      } catch (const TooManyResults&) {
        finds_.give_up(source_);
        waiting_.clear(), waiting_boards_.clear();
      }
    }
    return std::move(finds_);
  }

  // A job within `each_source`: `each_set(fill)` calls `fill(cells)` for some sets of blank cells
  // of `base`, and each set is filled by itself.
  template <class EachSet>
  void fill_each(const Puzzle& base, EachSet&& each_set) {
    work_.add();
    if (!claim_job()) return;
    pairs_.emplace();
    const Board board(base);
    each_set([&](Cells free) {
      puzzle_ = base;
      pairs_->start(free);
      place_next(board, free, kAllDigits);
    });
  }

 private:
  static constexpr u32 kAllDigits = 0x1ff;
  static constexpr int kCellsPerJob = 4;
  // The screen pays only in wide vectors, and only where the solver would have to guess often.
  static constexpr bool kIsScreenQuicker = AmbiguityScreen::kPuzzles >= 8;
  static constexpr int kFewestOpenToScreen = 48;
  static constexpr std::size_t kMostWaiting = 1024;

  bool claim_job() { return jobs_++ % part_.parts == part_.part; }

  // The board has not been propagated, and forbids the old digit in each `changed` cell.
  void choose_changes(const Board& board, Cells changed, Cells later, int left) {
    if (claim_job()) place_next(board, changed, kAllDigits);
    while (left && later) {
      const int cell = later.pop();
      Board freer = board;
      freer.contradict(cell);
      const u8 digit = puzzle_[cell];
      choose_changes(freer, changed | Cells::of(cell), later, left - 1);
      puzzle_[cell] = digit;
    }
  }

  void place_next(Board board, Cells free, u32 used) {
    work_.add();
    if (!board.propagate() || (free.size() == job_at_ && !claim_job())) return;
    if (!free) return take_filling(board);
    // A clue that follows from the others is spare. A changed one may only seem to follow.
    if (!is_changing_ && !free.within(board.open_cells())) return;
    const int cell = narrowest(board, free);
    const u32 first_unused = ~used & (used + 1);
    for (u32 digits = board.places().digits_at(cell) & (used | first_unused); digits;
         digits &= digits - 1) {
      const int digit = lowest_bit(digits);
      puzzle_[cell] = digit + 1;
      if (pairs_ && free.size() == 1 && pairs_->has_one_for(puzzle_)) continue;
      Board trial = board;
      trial.place(cell, digit);
      place_next(trial, free - Cells::of(cell), used | 1u << digit);
    }
  }

  static int narrowest(const Board& board, Cells cells) {
    int best = 0xffff;
    while (cells) {
      const int cell = cells.pop();
      best = std::min(best, count_bits(board.places().digits_at(cell)) << 8 | cell);
    }
    return best & 255;
  }

  void take_filling(const Board& board) {
    if (!kIsScreenQuicker || pairs_ || board.open_cells().size() < kFewestOpenToScreen) {
      return keep_if_minimal(puzzle_, board);
    }
    waiting_.push_back(puzzle_);
    waiting_boards_.push_back(board.places());
    if (waiting_.size() == kMostWaiting) screen_waiting();
  }

  void screen_waiting() {
    if (waiting_.empty()) return;
    AmbiguityScreen().run(waiting_boards_, work_, [&](std::size_t at) {
      keep_if_minimal(waiting_[at], Board(waiting_boards_[at]));
    });
    waiting_.clear(), waiting_boards_.clear();
  }

  void keep_if_minimal(const Puzzle& puzzle, const Board& board) {
    Places solutions[2];
    int count = 0;
    each_solution(board, work_, [&](const Board& solved) {
      solutions[count] = solved.places();
      return ++count < 2;
    });
    if (count == 2 && pairs_) pairs_->add(solutions[0] & solutions[1]);
    if (count != 1 || !spare_.all_needed(puzzle, work_)) return;
    if (finds_.puzzles.size() >= limit_) throw TooManyResults{};
    finds_.add(puzzle, source_);
  }

  Part part_;
  u64 limit_, jobs_ = 0;
  WorkCounter& work_;
  bool is_changing_ = false;
  int job_at_ = -1;  // When filling, a job begins where so many cells are left.
  Puzzle puzzle_;
  u32 source_;
  SpareClueFinder spare_;
  std::optional<SolutionPairs> pairs_;  // Only for the base of `fill_each`.
  std::vector<Puzzle> waiting_;         // The fillings that wait for the screen.
  std::vector<Places> waiting_boards_;
  Finds finds_;
};

}  // namespace cluehunt::VARIANT
