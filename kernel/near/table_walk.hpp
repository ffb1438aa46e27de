// The table method: tries every set R of deleted clues, and reads what it needs from the table.
//
// Once R is deleted, the solutions are the grids that contradict only clues in R. The witnesses of
// a kept clue g are the grids that contradict g, and otherwise only clues in R. An added clue must
// leave every g a witness, so we call a candidate alive if it lies in some witness of each g. Few
// solutions can be told from all the others by alive candidates, and only those go on to
// `Completions`.
//
// The parent's own clues are never alive. Putting one back is the same as a smaller R with one
// addition fewer, so the walk visits the smaller sets too.
//
// The walk is depth first, and each R builds on the one before it. A set of k clues has 2^(k-1) new
// subsets, and each costs one look-up in the table for every kept clue.
#pragma once

#include "base/buffer.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/finds.hpp"
#include "base/grid.hpp"
#include "base/job_share.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "base/wanted.hpp"
#include "canon/canonicaliser.hpp"
#include "grids/candidates.hpp"
#include "grids/clue_set_ranks.hpp"
#include "grids/grid_table.hpp"
#include "near/completions.hpp"
#include "near/solution_list.hpp"

namespace cluehunt::VARIANT {

// One thread's walk over the sets of deleted clues. The threads of a search share one table.
class TableWalk {
 public:
  TableWalk(const GridTable& table, const Puzzle& parent, int minus, int plus, const Wanted& wanted,
            JobShare jobs, ResultCount count, WorkCounter& work)
      : table_(table),
        puzzle_(parent),
        minus_(minus),
        plus_(plus),
        wanted_(wanted),
        jobs_(jobs),
        count_(count),
        work_(work) {
    for (int cell = 0; cell < 81; ++cell) {
      if (parent[cell]) cells_[clues_++] = cell;
    }
    for (int clue = 0; clue < clues_; ++clue) suspects_[clue] = clue;
    for (int digit = 0; digit < 9; ++digit) {
      Cells others = Cells::all();
      for (int clue = 0; clue < clues_; ++clue) {
        if (parent[cells_[clue]] == digit + 1) others -= Cells::of(cells_[clue]);
      }
      not_own_.add(digit, others);
    }
    subsets_.resize(std::size_t{1} << minus);
    unions_.reserve(std::size_t(minus + 1) * clues_);
  }

  // Returns this thread's share of the results, in subcanon form.
  std::vector<Puzzle> run() {
    subsets_[0].rank = subsets_[0].size = 0;
    for (int clue = 0; clue < clues_; ++clue) {
      subsets_[0].rank_with[clue] = table_.ranks().of(Cells::of(clue));
      unions_[clue] = table_.candidates(subsets_[0].rank_with[clue]);
    }
    add_solutions(0);
    walk(0, 0);
    return std::move(found_);
  }

 private:
  // A subset of R, with its rank in the table. Bit i of its index in `subsets_` says whether it
  // holds the i-th clue of R.
  struct Subset {
    u32 rank;
    int size;
    u32 rank_with[81];  // For each kept clue: the rank of the subset with that clue added.
  };

  // A set R of this size is one job, with all the sets that extend it. Each smaller set is a job by
  // itself.
  int shared_depth() const { return std::min(minus_, 2); }
  bool kept(int clue) const { return puzzle_[cells_[clue]]; }

  // Examines the present R, which has `depth` clues, and then extends it by each clue from
  // `next_clue` on.
  void walk(int depth, int next_clue) {
    if (depth >= shared_depth() ? depth > 0 || jobs_.claim_next() : jobs_.claim_next())
      examine(depth);
    if (depth == minus_) return;
    for (int clue = next_clue; clue < clues_; ++clue) {
      if (depth + 1 == shared_depth() && !jobs_.claim_next()) continue;
      const u8 digit = std::exchange(puzzle_[cells_[clue]], 0);
      const u32 solutions = solutions_.size();
      add_subsets(depth, clue);
      add_unions(depth);
      walk(depth + 1, clue + 1);
      solutions_.truncate(solutions);
      puzzle_[cells_[clue]] = digit;
    }
  }

  // Adds the subsets that hold R's new clue, `deleted`, and their grids as solutions. That clue has
  // a higher number than the rest of R, so each rank follows from that of the subset without it.
  void add_subsets(int depth, int deleted) {
    const ClueSetRanks& ranks = table_.ranks();
    const std::size_t half = std::size_t{1} << depth;
    const int clues = clues_;
    for (std::size_t index = 0; index < half; ++index) {
      const Subset& old = subsets_[index];
      Subset& subset = subsets_[half + index];
      const int size = subset.size = old.size + 1;
      subset.rank = old.rank_with[deleted];
      const u32 grown = ranks.first_of_size(size + 1) - ranks.first_of_size(size);
      const u32 as_last = grown + ranks.weight(size + 1, deleted), before = grown + subset.rank;
      for (int clue = 0; clue < clues; ++clue) {
        const u32 earlier = old.rank_with[clue] + as_last;
        const u32 later = before + ranks.weight(size + 1, clue);
        subset.rank_with[clue] = clue < deleted ? earlier : later;
      }
    }
    // The largest sets' unions are far apart and not in any cache: ask for them well ahead.
    for (int clue = 0; clue < clues; ++clue) {
      if (kept(clue)) table_.prefetch(subsets_[2 * half - 1].rank_with[clue]);
    }
    for (std::size_t index = half; index < 2 * half; ++index) add_solutions(subsets_[index].rank);
  }

  void add_solutions(u32 rank) {
    table_.each_grid(rank, [&](const Grid& grid) { solutions_.push(grid); });
  }

  // For each kept clue, adds the witnesses that the new subsets bring to its union of candidates.
  void add_unions(int depth) {
    const std::size_t half = std::size_t{1} << depth;
    for (int clue = 0; clue < clues_; ++clue) {
      if (!kept(clue)) continue;
      Candidates all = unions_[depth * clues_ + clue];
      for (std::size_t index = half; index < 2 * half; ++index) {
        all |= table_.candidates(subsets_[index].rank_with[clue]);
      }
      unions_[(depth + 1) * clues_ + clue] = all;
    }
  }

  // Finds the results that keep exactly the parent's clues outside R.
  void examine(int depth) {
    work_.add(1 << depth);
    const int most = plus_ - (minus_ - depth);
    fewest_ = wanted_.fewest_to_add(clues_ - depth);
    if (most < fewest_ || (most == 0 && solutions_.size() != 1)) return;
    Candidates alive = not_own_;
    for (int clue = 0; clue < clues_; ++clue) {
      if (kept(clue)) alive &= unions_[depth * clues_ + clue];
    }
    gathered_ = Cells::none();
    solutions_.each_distinguishable(
        alive, work_, [&](u32 index, Cells cells) { complete(depth, index, cells, most); });
  }

  // Finds the results whose solution is number `index`, by adding up to `most` of its `alive`
  // cells.
  void complete(int depth, u32 index, Cells alive, int most) {
    if (alive.size() < fewest_) return;
    const Grid solution = solutions_[index];
    work_.add(1 + solutions_.size() / 16);
    completions_.reset(alive);
    for (u32 other = 0; other < solutions_.size(); ++other) {
      if (other != index) completions_.add_difference(solution.difference(solutions_[other]));
    }
    for (int at = 0; at < clues_; ++at) {
      const int clue = suspects_[at];
      if (!kept(clue) || completions_.add_witnesses(solution, witnesses(depth, clue))) continue;
      std::rotate(suspects_, suspects_ + at, suspects_ + at + 1);
      return;
    }
    completions_.each(most, work_, [&](Cells added) {
      if (!wanted_.has(clues_ - depth + added.size(), 1)) return;
      Puzzle puzzle = puzzle_;
      while (added) {
        const int cell = added.pop();
        puzzle[cell] = solution.digit_at(cell) + 1;
      }
      count_.add();
      found_.push_back(canonicaliser_.subcanon(puzzle));
    });
  }

  // The witnesses of a kept clue. They are gathered only when asked for, and once for each R.
  std::span<const Grid> witnesses(int depth, int clue) {
    std::vector<Grid>& grids = witnesses_[clue];
    if (!(gathered_ & Cells::of(clue))) {
      gathered_ |= Cells::of(clue);
      grids.clear();
      for (std::size_t index = 0; index < std::size_t{1} << depth; ++index) {
        const u32 rank = subsets_[index].rank_with[clue];
        table_.each_grid(rank, [&](const Grid& grid) { grids.push_back(grid); });
      }
    }
    work_.add(1 + grids.size() / 16);
    return grids;
  }

  const GridTable& table_;
  Puzzle puzzle_;  // The parent, less R.
  int minus_, plus_;
  const Wanted& wanted_;
  int fewest_ = 0;  // The fewest clues that a result must add to the present R's base.
  JobShare jobs_;
  ResultCount count_;
  WorkCounter& work_;

  int clues_ = 0;
  u8 cells_[81];          // The cell of each clue.
  u8 suspects_[81];       // The clues; the one that last ruled a solution out is first.
  Candidates not_own_{};  // Every candidate but the parent's clues.

  std::vector<Subset> subsets_;
  Buffer<Candidates> unions_;  // By depth and kept clue: the candidates of its witnesses.
  SolutionList solutions_;
  std::vector<Grid> witnesses_[81];
  Cells gathered_{};  // The clues whose `witnesses_` are those of the present R.

  Completions completions_;
  Canonicaliser canonicaliser_;
  std::vector<Puzzle> found_;
};

}  // namespace cluehunt::VARIANT
