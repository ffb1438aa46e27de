// Finds the minimal puzzles that have a given pattern, where most clues are given and a few "free"
// clue cells may take any digit.
//
// The free cells are filled one at a time, starting with the cell that has the fewest candidates,
// and the solver's rules run after each. So fillings share that work, and most branches end early.
// The complete fillings of a sparse pattern pass through an `AmbiguityScreen` before the solver.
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

inline constexpr u8 kFreeCell = 10;  // Marks a free cell in a puzzle that is to be filled.

// One share of a search that is split into `parts` shares. The search of each source puzzle is a
// fixed sequence of jobs, and this share does the jobs whose number modulo `parts` is `part`.
struct Part {
  u64 part, parts;
};

// Runs one `Part` of the searches for a batch of puzzles. A source puzzle that would take the total
// number of results past `limit` is marked as unfinished.
class Filler {
 public:
  Filler(Part part, u64 limit, WorkCounter& work) : part_(part), limit_(limit), work_(work) {}

  // Returns the minimal puzzles that put a digit into each free cell of each puzzle. Digits that no
  // given clue has are interchangeable, so they are introduced only in ascending order. With
  // `relabels`, the results that differ only in the names of those digits are listed too.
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

  // Returns the minimal puzzles that differ from each puzzle in the digits of at most `most` clues.
  Finds change(Puzzles puzzles, int most) {
    is_changing_ = true;
    return each_source(puzzles, [&](const Puzzle& source) {
      choose_changes(Board(puzzle_ = source), Cells::none(), clue_cells(source), most);
    });
  }

  // Calls `search(puzzle)` for each puzzle, and returns the minimal puzzles among the fillings that
  // those calls try.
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

  // Runs one job from inside the `search` of `each_source`, if the job belongs to this part.
  // `each_set(fill)` must call `fill(cells)` for some sets of blank cells of `base`. Each of those
  // sets is separately added to `base` as clues, with every choice of digits.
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
  static constexpr int kCellsPerJob = 4;  // In `fill`, a job covers this many free cells.
  // The screen saves time only with wide vectors, and only on boards that have enough open cells to
  // make the solver guess often.
  static constexpr bool kIsScreenQuicker = AmbiguityScreen::kPuzzles >= 8;
  static constexpr int kFewestOpenToScreen = 48;
  static constexpr std::size_t kMostWaiting = 1024;  // How many fillings are screened in one batch.

  // Counts one more job, and says whether it belongs to this part.
  bool claim_job() { return jobs_++ % part_.parts == part_.part; }

  // Tries every filling of the `changed` cells, and then recurses on each way to add up to `left`
  // of the `later` cells to them. `board` has not been propagated, and forbids the old digit in
  // each `changed` cell.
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

  // Tries every way to fill the `free` cells. `used` is a bit mask of digits, and of the digits
  // outside it only the lowest is tried.
  void place_next(Board board, Cells free, u32 used) {
    work_.add();
    if (!board.propagate() || (free.size() == job_at_ && !claim_job())) return;
    if (!free) return take_filling(board);
    // If the rules have settled a free cell, a clue there would be spare. That does not hold in
    // `change`, where the cell may be settled only because its old digit is forbidden.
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

  // Returns the member of `cells` that has the fewest candidates.
  static int narrowest(const Board& board, Cells cells) {
    int best = 0xffff;
    while (cells) {
      const int cell = cells.pop();
      best = std::min(best, count_bits(board.places().digits_at(cell)) << 8 | cell);
    }
    return best & 255;
  }

  // Tests the complete filling in `puzzle_` now, or queues it for the screen.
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
  int job_at_ = -1;  // In `fill`, a job begins when this many free cells are left.
  Puzzle puzzle_;
  u32 source_;
  SpareClueFinder spare_;
  std::optional<SolutionPairs> pairs_;  // Used only by `fill_each`, for its current base.
  std::vector<Puzzle> waiting_;         // The fillings that wait for the screen.
  std::vector<Places> waiting_boards_;
  Finds finds_;
};

}  // namespace cluehunt::VARIANT
