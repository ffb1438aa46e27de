// Uses the solver to find the irreducible puzzles that can be made by adding clues to a base. A
// base is a parent puzzle with some clues deleted. A puzzle is irreducible if each clue is needed,
// which means that it has a witness: a grid that contradicts that clue and no other.
//
// An added clue makes a puzzle unique when it lies in exactly one solution. Any two solutions rule
// that out for all the 50 or so candidates that they share. So the solver runs only for the
// candidates still in doubt, and is steered towards solutions that hold many of them.
//
// Witnesses are used in the same way: one witness shows that its clue stays needed when any of the
// witness's candidates is added. A spare clue, one with no witness, stays spare whatever is added,
// so the search abandons a puzzle that has one. It needs almost no memory except for its results.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "base/wanted.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

// Adds clues to the bases of one parent. Call `start`, then `run` for each base, and then `finish`.
// Threads that share a search each make their own object.
class Additions {
 public:
  Additions(const Wanted& wanted, ResultCount count, WorkCounter& work)
      : wanted_(wanted),
        multi_(wanted.has_multis()),
        count_(count),
        work_(work),
        ruled_out_(Places::kIndices),
        in_witnesses_(81) {
    for (int cell = 0; cell < 81; ++cell) suspects_[cell] = cell;
  }

  // Starts on `parent`. Every base must be a subset of its clues, and those clues are never added.
  void start(const Puzzle& parent) {
    parent_ = parent;
    own_ = Places::of(parent);
    is_irreducible_ = finder_.all_needed(parent, work_);
    Puzzle solution;
    is_unique_ = count_solutions(Board(parent), 2, work_, &solution) == 1;
    if (is_unique_) solution_ = Places::of(solution);
  }

  // Finds the results made by adding up to `most` clues to `base`. If `jobs` is not null, several
  // threads share this base, and the call does only this thread's share.
  void run(const Puzzle& base, int most, JobShare* jobs) {
    if (most < wanted_.fewest_to_add(count_clues(base))) return;
    Board board(puzzle_ = base);
    const u64 solutions = count_solutions(board, 2, work_);
    if (solutions == 0 || (solutions > 1 && most == 0 && !multi_)) return;
    // Deleting clues never makes another clue spare, so a base of an irreducible parent needs no
    // test.
    if (!is_irreducible_ && !finder_.all_needed(base, work_)) return;
    if ((solutions == 1 || multi_) && (!jobs || jobs->claim_next())) keep(solutions == 1);
    if (solutions == 1 || most == 0) return;
    board.propagate();
    const Cells deleted = differing_cells(parent_, base);
    if (deleted.size() == 1 && most == 1 && !multi_) return exchange(board, deleted.first());
    extend(board, board.open_places() - own_, Places{}, most, false, jobs);
  }

  // Runs the tests that `exchange` put off, and returns the results of all the bases.
  std::vector<Puzzle> finish() {
    for (auto& [deleted, wanted] : exchanges_) {
      puzzle_ = parent_;
      puzzle_[deleted] = 0;
      keep_clues_needed(wanted, in_witnesses_.data());
      wanted.each([&](int index) {
        puzzle_[Places::cell_of(index)] = Places::digit_of(index) + 1;
        keep(true);
        puzzle_[Places::cell_of(index)] = 0;
      });
    }
    return std::move(found_);
  }

 private:
  // Sets of candidates, grouped by what is known of how many solutions hold them.
  struct SolutionCounts {
    Places one{}, several{};  // In exactly one solution, and in more than one.
    Places all;               // In every solution seen so far.
    Places left_out{};        // A solution that was removed from the board, but still counts.
  };

  // `wanted` holds the candidates that each give a unique puzzle when they replace the parent's
  // clue in cell `deleted`. The puzzle's other clues have not yet been tested for being needed.
  struct Exchange {
    int deleted;
    Places wanted;
  };

  // Handles the case of one deletion and one addition. `board` is the parent without the clue in
  // cell `deleted`. It stores in `exchanges_` the candidates that make that puzzle unique, and
  // leaves it to `finish` to test that the other clues stay needed. The solutions met here are
  // mostly witnesses of the deleted clue, so once every clue has had its turn, they answer most of
  // those tests.
  void exchange(Board board, int deleted) {
    const Places allowed = board.open_places() - own_;
    const int clue = Places::index(deleted, parent_[deleted] - 1);
    SolutionCounts counts{{}, {}, board.places()};
    if (is_unique_) {
      // Only the parent's solution has the deleted clue, so count that solution separately and take
      // the clue off the board. Otherwise the search for each candidate would prove the parent
      // unique again, which is slow for a hard puzzle.
      counts.left_out = counts.all = solution_;
      rule_out(board, clue);
    }
    count(board, allowed, false, counts, [&](const Places& solution) {
      if (!solution.has(clue)) in_witnesses_[deleted] |= solution;
    });
    if (counts.one &= allowed) exchanges_.push_back({deleted, counts.one});
  }

  // Fills `counts` for the `allowed` candidates, with `count_all` if that succeeds and otherwise
  // with `probe`. Calls `see(solution)` for each solution that it meets.
  void count(Board& board, const Places& allowed, bool note_pairs, SolutionCounts& counts,
             auto&& see) {
    if (!count_all(board, counts, see)) probe(board, allowed, note_pairs, counts, see);
  }

  // Adds up to `most` of the `allowed` candidates to `puzzle_`, one at a time, and keeps the wanted
  // results. `puzzle_` must be irreducible and have several solutions, and `board` is that puzzle,
  // propagated. The `known` candidates are already known to lie in several solutions. `note_pairs`
  // is passed on to `probe`.
  void extend(Board board, const Places& allowed, const Places& known, int most, bool note_pairs,
              JobShare* jobs = nullptr) {
    SolutionCounts counts{{}, known, board.places()};
    count(board, allowed, note_pairs, counts, [](const Places&) {});
    Places wanted = counts.one;
    if (most > 1 || multi_) wanted |= counts.several;
    if (!(wanted &= allowed)) return;
    drop_implied(board, counts.all - counts.one, wanted);
    keep_clues_needed(wanted);
    // A branch may add only the candidates that come after its own, so each set is tried once.
    Places later = wanted & counts.several;
    if (most == 2) later.each([&](int index) { ruled_out_[index] = {}; });
    wanted.each([&](int index) {
      later.erase(index);
      if (jobs && !jobs->claim_next()) return;
      puzzle_[Places::cell_of(index)] = Places::digit_of(index) + 1;
      if (multi_ || counts.one.has(index)) keep(counts.one.has(index));
      if (most > 1 && !counts.one.has(index)) {
        Board next = with(board, index);
        next.propagate();
        const Places several = most == 2 ? ruled_out_[index] : Places{};
        extend(next, later & next.open_places(), several, most - 1, most == 2);
      }
      puzzle_[Places::cell_of(index)] = 0;
    });
  }

  // Fills `counts` by listing every solution, which is quickest for a puzzle with many clues.
  // Returns false if the puzzle has fewer than `kDenseClues` clues or at least `kFewSolutions`
  // solutions. `probe` must then finish the job.
  bool count_all(const Board& board, SolutionCounts& counts, auto&& see) {
    if (count_clues(puzzle_) < kDenseClues) return false;
    Places any = counts.left_out;
    int left = kFewSolutions;
    const bool all = each_solution(board, work_, [&](const Board& solved) {
      see(solved.places());
      counts.several |= any & solved.places();
      counts.all &= solved.places();
      any |= solved.places();
      return --left > 0;
    });
    if (all) counts.one = any - counts.several;
    return all;
  }

  // Fills `counts` by looking for two solutions that hold each `allowed` candidate that is still in
  // doubt. A candidate that lies in no solution is removed from `board`.
  //
  // `note_pairs` is set when the search is for the last clue to add, after another clue A has been
  // added. If two solutions found here share candidates B and C, then adding B in place of A, and
  // then C, cannot give a unique puzzle either. So C is recorded in `ruled_out_[B]`, which saves
  // work when the branch for B is reached.
  void probe(Board& board, const Places& allowed, bool note_pairs, SolutionCounts& counts,
             auto&& see) {
    Places doubtful = allowed - counts.several;
    for (int index = 0; doubtful &= board.places();) {
      doubtful.erase(index = doubtful.next(index));
      Places shared = board.places();
      int solutions = 0;
      const auto visit = [&](const Board& solved) {
        see(solved.places());
        shared &= solved.places();
        counts.several |= counts.left_out & solved.places();
        return ++solutions < 2;
      };
      guess_credit_ = std::min(guess_credit_ + 1, kMostCredit);
      each_rich_solution(with(board, index), doubtful, guess_credit_ / kCreditPerGuess, visit);
      doubtful -= counts.several;
      if (solutions == 0) {
        rule_out(board, index);
        continue;
      }
      counts.all &= shared;
      if (solutions == 1) {
        if (!counts.left_out.has(index)) counts.one.insert(index);
        continue;
      }
      counts.several |= shared;
      doubtful -= shared;
      if (note_pairs) (shared & allowed).each([&](int other) { ruled_out_[other] |= shared; });
    }
    counts.one |= counts.left_out - counts.several;
  }

  // Works as `each_solution` does, but up to `guesses` of its first guesses are `doubtful`
  // candidates, so that each solution tends to hold many of them. That pays only while solutions
  // are plentiful. So whenever such a guess runs out of solutions, `guess_credit_` is lowered, and
  // later calls are given fewer guesses.
  bool each_rich_solution(Board board, const Places& doubtful, int guesses, auto&& visit) {
    while (guesses > 0) {
      if (!board.propagate()) return true;
      const Places open = board.open_places() & doubtful;
      if (!open) break;
      const int index = open.next();
      if (!each_rich_solution(with(board, index), doubtful, --guesses, visit)) return false;
      board.forbid(Places::cell_of(index), Places::digit_of(index));
      guess_credit_ = std::max(guess_credit_ - 2, 0);
    }
    return each_solution(board, work_, visit, &doubtful);
  }

  // Removes from `wanted` each of the `suspects` that lies in every solution of `board`. As a clue,
  // such a candidate would be spare.
  void drop_implied(const Board& board, const Places& suspects, Places& wanted) {
    (suspects & wanted).each([&](int index) {
      Board without = board;
      without.forbid(Places::cell_of(index), Places::digit_of(index));
      if (!count_solutions(without, 1, work_)) wanted.erase(index);
    });
  }

  // Removes from `wanted` the candidates whose addition would make a clue of `puzzle_` spare. If
  // `known` is not null, `known[cell]` holds candidates that are already known to lie in a witness
  // of the clue in that cell, and so need no search for it.
  void keep_clues_needed(Places& wanted, const Places* known = nullptr) {
    for (int at = 0; at < 81 && wanted; ++at) {
      const int cell = suspects_[at];
      if (puzzle_[cell] && !keep_needed(cell, known ? wanted - known[cell] : wanted, wanted)) {
        std::rotate(suspects_, suspects_ + at, suspects_ + at + 1);
      }
    }
  }

  // Removes from `wanted` the candidates that would make the clue at `cell` spare, which are those
  // that lie in none of its witnesses. Only the `doubtful` candidates need a search. Returns false
  // if that leaves `wanted` empty.
  bool keep_needed(int cell, Places doubtful, Places& wanted) {
    if (!doubtful) return true;
    Board witnesses = witness_board(puzzle_, cell);
    witnesses.propagate();
    for (int index = 0; doubtful &= witnesses.places();) {
      index = doubtful.next(index);
      const auto visit = [&](const Board& solved) {
        doubtful -= solved.places();
        return false;
      };
      if (each_solution(with(witnesses, index), work_, visit, &doubtful)) {
        rule_out(witnesses, index);
      }
    }
    return bool(wanted &= witnesses.places());
  }

  // Returns a copy of `board` with the candidate `index` placed, and not yet propagated.
  Board with(Board board, int index) {
    work_.add();
    board.place(Places::cell_of(index), Places::digit_of(index));
    return board;
  }

  // Removes the candidate `index`, which is known to lie in no solution of `board`, and propagates.
  static void rule_out(Board& board, int index) {
    board.forbid(Places::cell_of(index), Places::digit_of(index));
    board.propagate();
  }

  // Records `puzzle_`, which must be irreducible, as a result if `wanted_` allows its numbers of
  // clues and solutions. `is_unique` says whether it has exactly one solution.
  void keep(bool is_unique) {
    const u64 most = wanted_.most_solutions[count_clues(puzzle_)];
    const bool must_count = !is_unique && most != Wanted::kAnyNumber;
    if (!most || (must_count && count_solutions(Board(puzzle_), most + 1, work_) > most)) return;
    count_.add();
    found_.push_back(puzzle_);
  }

  // `count_all` runs only with at least `kDenseClues` clues, and gives up at `kFewSolutions`.
  static constexpr int kDenseClues = 29, kFewSolutions = 256;
  // `probe` allows `each_rich_solution` one guess for every `kCreditPerGuess` of `guess_credit_`.
  static constexpr int kCreditPerGuess = 8, kMostCredit = 8 * kCreditPerGuess;

  const Wanted& wanted_;
  bool multi_;  // Whether any puzzle with several solutions is wanted.
  ResultCount count_;
  WorkCounter& work_;
  Puzzle parent_;
  Places own_;                   // The parent's clues.
  bool is_irreducible_ = false;  // Whether every clue of the parent is needed.
  bool is_unique_ = false;       // Whether the parent has exactly one solution.
  Places solution_;              // The parent's solution, if `is_unique_`.
  Puzzle puzzle_;                // The base, and the clues added so far.
  u8 suspects_[81];              // The cells, with the latest to end a branch first.
  // For each choice of the second-last added clue, the last clues that are known to leave several
  // solutions. `probe` fills it.
  std::vector<Places> ruled_out_;
  // Rises by 1 for each candidate that `probe` tests, and falls by 2 for each failed guess of
  // `each_rich_solution`.
  int guess_credit_ = kMostCredit / 2;
  std::vector<Exchange> exchanges_;
  // For each clue's cell, the candidates in the witnesses of that clue that `exchange` has met.
  std::vector<Places> in_witnesses_;
  SpareClueFinder finder_;
  std::vector<Puzzle> found_;
};

}  // namespace cluehunt::VARIANT
