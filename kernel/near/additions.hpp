// The irreducible puzzles above a base, found by the solver, in memory that hardly grows.
//
// A clue makes a puzzle unique when it lies in exactly one solution. Any two solutions rule that
// out for all the 50 or so clues that they share, so the solver runs only for the candidates still
// in doubt, and is steered towards them. Witnesses work alike: one grid keeps a clue needed beside
// any of its candidates. A puzzle with a spare clue keeps it whatever is added, and ends its
// branch.
#pragma once

#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "canon/canonicaliser.hpp"
#include "solve/board.hpp"
#include "solve/places.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

// Not for sharing between threads: each makes its own.
class Additions {
 public:
  // With `multi`, the results with several solutions are kept too.
  Additions(bool multi, ResultCount count, WorkCounter& work)
      : multi_(multi), count_(count), work_(work), ruled_out_(Places::kIndices) {
    for (int cell = 0; cell < 81; ++cell) suspects_[cell] = cell;
  }

  // Adds up to `most` clues, none of them `barred`. With `jobs`, only this thread's share of that.
  void run(const Puzzle& base, const Places& barred, int most, JobShare* jobs) {
    Board board(puzzle_ = base);
    const u64 solutions = count_solutions(board, 2, work_);
    if (solutions == 0 || (solutions > 1 && most == 0)) return;
    if (!finder_.all_needed(base, work_)) return;
    if (solutions == 1) {
      if (!jobs || jobs->claim_next()) keep();
      return;
    }
    board.propagate();
    extend(board, board.open_places() - barred, Places{}, most, false, jobs);
  }

  std::vector<Puzzle> found;

 private:
  // Candidates, by the number of solutions that hold them.
  struct SolutionCounts {
    Places one{}, several{};
    Places all;  // In every solution seen so far.
  };

  // `puzzle_` is irreducible and has several solutions, and so do `known` candidates added to it.
  void extend(Board board, const Places& allowed, const Places& known, int most, bool note_pairs,
              JobShare* jobs = nullptr) {
    SolutionCounts counts{{}, known, board.places()};
    if (!count_all(board, counts)) probe(board, allowed, note_pairs, counts);
    Places wanted = counts.one;
    if (most > 1 || multi_) wanted |= counts.several;
    if (!(wanted &= allowed)) return;
    drop_implied(board, counts.all - counts.one, wanted);
    keep_clues_needed(wanted);
    Places later = wanted & counts.several;
    if (most == 2) later.each([&](int index) { ruled_out_[index] = {}; });
    wanted.each([&](int index) {
      later.erase(index);
      if (jobs && !jobs->claim_next()) return;
      puzzle_[Places::cell_of(index)] = Places::digit_of(index) + 1;
      if (multi_ || counts.one.has(index)) keep();
      if (most > 1 && !counts.one.has(index)) {
        Board next = with(board, index);
        next.propagate();
        const Places several = most == 2 ? ruled_out_[index] : Places{};
        extend(next, later & next.open_places(), several, most - 1, most == 2);
      }
      puzzle_[Places::cell_of(index)] = 0;
    });
  }

  // Dense puzzles have so few solutions that listing them is quickest. False if there are more.
  bool count_all(const Board& board, SolutionCounts& counts) {
    if (count_clues(puzzle_) < kDenseClues) return false;
    Places any{};
    int left = kFewSolutions;
    const bool all = each_solution(board, work_, [&](const Board& solved) {
      counts.several |= any & solved.places();
      counts.all &= solved.places();
      any |= solved.places();
      return --left > 0;
    });
    if (all) counts.one = any - counts.several;
    return all;
  }

  // With `note_pairs`, pairs of solutions also rule out the last clue for the siblings still to
  // come.
  void probe(Board& board, const Places& allowed, bool note_pairs, SolutionCounts& counts) {
    Places doubtful = allowed - counts.several;
    for (int index = 0; doubtful &= board.places();) {
      doubtful.erase(index = doubtful.next(index));
      Places shared = board.places();
      int solutions = 0;
      const auto visit = [&](const Board& solved) {
        shared &= solved.places();
        return ++solutions < 2;
      };
      each_solution(with(board, index), work_, visit, &doubtful);
      if (solutions == 0) {
        rule_out(board, index);
        continue;
      }
      counts.all &= shared;
      if (solutions == 1) {
        counts.one.insert(index);
        continue;
      }
      counts.several |= shared;
      doubtful -= shared;
      if (note_pairs) (shared & allowed).each([&](int other) { ruled_out_[other] |= shared; });
    }
  }

  // A clue that every solution has would be spare.
  void drop_implied(const Board& board, const Places& suspects, Places& wanted) {
    (suspects & wanted).each([&](int index) {
      Board without = board;
      without.forbid(Places::cell_of(index), Places::digit_of(index));
      if (!count_solutions(without, 1, work_)) wanted.erase(index);
    });
  }

  void keep_clues_needed(Places& wanted) {
    for (int at = 0; at < 81 && wanted; ++at) {
      if (puzzle_[suspects_[at]] && !keep_needed(suspects_[at], wanted)) {
        std::rotate(suspects_, suspects_ + at, suspects_ + at + 1);
      }
    }
  }

  // Drops the candidates that would leave the clue at `cell` spare. False if that is all of them.
  bool keep_needed(int cell, Places& wanted) {
    Board witnesses = witness_board(puzzle_, cell);
    witnesses.propagate();
    Places doubtful = wanted;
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

  Board with(Board board, int index) {
    work_.add();
    board.place(Places::cell_of(index), Places::digit_of(index));
    return board;
  }

  // The board has solutions, and none with this candidate.
  static void rule_out(Board& board, int index) {
    board.forbid(Places::cell_of(index), Places::digit_of(index));
    board.propagate();
  }

  void keep() {
    count_.add();
    found.push_back(canonicaliser_.subcanon(puzzle_));
  }

  static constexpr int kDenseClues = 29, kFewSolutions = 256;

  bool multi_;
  ResultCount count_;
  WorkCounter& work_;
  Puzzle puzzle_;
  u8 suspects_[81];                // The cells; the one whose clue last ended a branch is first.
  std::vector<Places> ruled_out_;  // By second-last clue: last clues that leave several solutions.
  SpareClueFinder finder_;
  Canonicaliser canonicaliser_;
};

}  // namespace cluehunt::VARIANT
