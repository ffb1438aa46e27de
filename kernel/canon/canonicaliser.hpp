// Computes canonical forms. A morph of a puzzle is an equivalent puzzle, made by transposing,
// reordering rows and columns, and relabelling digits. A canonical form is the one morph that
// stands for them all.
//
// docs/reference/vocabulary.md defines the forms. The code for each form only chooses the partial
// morphs to start from, and `MorphSearch` completes them. `subcanon` starts from the top bands with
// the least score (canon/band_scores.hpp), which few of the 216 choices of band, row order and
// stack order reach. `minlex` starts from the rows with the least score. `patminlex` minimises
// twice: first the pattern of clues, and then the digits of the morphs that are left. Each of these
// three forms takes about a microsecond (docs/how-it-works/figures.md).
#pragma once

#include "base/bits.hpp"
#include "base/cancellation.hpp"
#include "base/cells.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "canon/band_scores.hpp"
#include "canon/morph.hpp"
#include "canon/morph_search.hpp"
#include "solve/board.hpp"
#include "solve/solver.hpp"

namespace cluehunt::VARIANT {

// The canonical forms. The values must match `FORMS` in core/symmetry.py.
enum Form : u8 { kSubcanon, kMinlex, kPatminlex, kSolution };

// Puts puzzles into canonical form. Their clues must not clash. It holds working memory, so reuse
// one object for many puzzles.
class Canonicaliser {
 public:
  // Returns the morph whose top band has the least `BandScores::rank`, and among those the least
  // string of 81 digits.
  Puzzle subcanon(const Puzzle& puzzle) {
    const Lines lines(puzzle);
    start_from_best_bands(BandScores(lines));
    search_.minimise(lines, 3, kAllTied);
    return lines.read(best());
  }

  // Returns the morph with the least string of 81 digits, where a blank is 0.
  Puzzle minlex(const Puzzle& puzzle) {
    const Lines lines(puzzle);
    if (lines.is_full()) {
      start_from_row_pairs(lines);
      search_.minimise(lines, 2, 0);
    } else {
      start_from_best_rows(BandScores(lines), false);
      search_.minimise(lines, 1, kAllTied);
    }
    return lines.read(best());
  }

  // Returns the morph with the least pattern of clues, and among those the least string of 81
  // digits.
  Puzzle patminlex(const Puzzle& puzzle) {
    const Lines lines(puzzle);
    if (lines.is_full()) return minlex(puzzle);  // Every morph has the best pattern.
    start_from_best_rows(BandScores(lines), true);
    // With every digit labelled 1, the search sees only the pattern.
    for (Morph& morph : search_.morphs) morph.labels = kNoLabels / kUnlabelled;
    search_.minimise(lines, 1, kAllTied);
    for (Morph& morph : search_.morphs) morph.labels = kNoLabels;
    if (search_.morphs.size() == 1 && !search_.ties()) {
      lines.label_in_order(search_.morphs[0]);  // Nearly always, the pattern settles the morph.
    } else {
      search_.minimise(lines, 9, search_.ties());
    }
    return lines.read(best());
  }

  // Returns the least morph of `puzzle` among those that take `solution` to its minlex form.
  Puzzle by_solution(const Puzzle& puzzle, const Puzzle& solution) {
    minlex(solution);
    const Lines lines(puzzle);
    for (Morph& morph : search_.morphs) {
      if (lines.read(morph) < lines.read(best())) std::swap(morph, search_.morphs[0]);
    }
    return lines.read(best());
  }

  // Returns the canonical form `which` of `puzzle`. For `kSolution`, it throws
  // `std::invalid_argument` if the puzzle has no solution.
  Puzzle form(Form which, const Puzzle& puzzle, WorkCounter& work) {
    work.add(16);
    if (which == kSubcanon) return subcanon(puzzle);
    if (which == kMinlex) return minlex(puzzle);
    if (which == kPatminlex) return patminlex(puzzle);
    Puzzle solution;
    if (!count_solutions(Board(puzzle), 1, work, &solution))
      throw std::invalid_argument("unsolvable");
    return by_solution(puzzle, solution);
  }

  // Returns the morph that gave the most recently computed form.
  const Morph& best() const { return search_.morphs[0]; }

  // Counts the rearrangements of the cells that map the puzzle to itself, up to relabelling. That
  // equals the number of rearrangements that map it to its canonical form, which the search counts.
  u32 automorphisms(const Puzzle& puzzle) {
    subcanon(puzzle);
    return search_.cell_maps();
  }

 private:
  // Starts a morph for each choice of top band, order of its rows and order of the stacks that
  // reaches the least `BandScores::rank`.
  void start_from_best_bands(const BandScores& scores) {
    u64 ranks[36], least = ~u64{0};
    for (int index = 0; index < 36; ++index) {
      ranks[index] = scores.rank(index / 6, index % 6);
      least = std::min(least, ranks[index]);
    }
    search_.morphs.clear();
    for (int index = 0; index < 36; ++index) {
      if (ranks[index] != least) continue;
      const int band = index / 6, stacks = index % 6;
      for (const auto& rows : kOrders) {
        if (scores.score(band, stacks, rows) != least >> 32) continue;
        Morph& morph = search_.morphs.emplace_back(band / 3, kOrders[stacks]);
        for (int at = 0; at < 3; ++at) morph.take_row(at, 3 * band + rows[at]);
      }
    }
  }

  // Starts a morph for each choice of top row and order of the stacks that has the least score.
  //
  // Where the top row is blank, the second row's score breaks ties. If the whole top row is blank,
  // the whole of that score counts. If `by_pattern` is set and only the first boxes of the top row
  // are blank, the second row's counts in those boxes are compared. `undecided` is the number of
  // low bits of the second row's score that are ignored.
  void start_from_best_rows(const BandScores& scores, bool by_pattern) {
    u32 least = ~0u;
    for (int line = 0; line < 18; ++line) least = std::min(least, scores.least_of_row(line));
    const int undecided = least && !by_pattern ? 6 : (std::bit_width(least) + 1) & ~1;  // In bits.
    u32 lines = 0, best = ~0u, count = 0;
    for (int line = 0; line < 18; ++line) lines |= u32{scores.least_of_row(line) == least} << line;
    u8 starts[18 * 6 + 1];
    for (; lines; lines &= lines - 1) {
      const int line = lowest_bit(lines);
      for (int stacks = 0; stacks < 6; ++stacks) {
        const u32 rank = scores.of_two_rows(line, stacks) >> undecided;
        count &= u32{rank < best} - 1;  // A new best rank empties the list, with no branch.
        starts[count] = 8 * line + stacks;
        best = std::min(best, rank);
        count += rank == best;
      }
    }
    search_.morphs.clear();
    for (u8 start : std::span(starts, count)) {
      search_.morphs.emplace_back(start / 8 / 9, kOrders[start % 8]).take_row(0, start / 8);
    }
  }

  // Starts the morphs of a full grid. After relabelling, the first row reads 123456789 in any order
  // of the columns, so it rules out no order. But the second row can always be made to begin with
  // 45, and few orders of the first two stacks do that.
  void start_from_row_pairs(const Lines& lines) {
    search_.morphs.clear();
    for (int first = 0; first < 18; ++first) {
      u8 column_of[10], above[9];
      for (int at = 0; at < 9; ++at) column_of[lines.digits[first][at]] = at;
      for (int step : {1, 2}) {
        const int second = first / 3 * 3 + (first + step) % 3;
        for (int at = 0; at < 9; ++at) above[at] = column_of[lines.digits[second][at]];
        start_from_row_pair(first, second, above);
      }
    }
  }

  // Starts the morphs whose top rows are the lines `first` and `second`, and whose second row
  // begins with 45 after relabelling. `above[c]` is the column where the first row has the digit
  // that the second row has in column c.
  void start_from_row_pair(int first, int second, const u8 (&above)[9]) {
    // Given two columns of a stack, this returns the remaining column.
    const auto third = [](int a, int b) { return a / 3 * 9 + 3 - a - b; };
    Morph morph(first / 9, kOrders[0]);
    morph.take_row(0, first);
    morph.take_row(1, second);
    for (int index = 0; index < 18; ++index) {
      const int stack = index / 6;
      const int a = 3 * stack + kOrders[index % 6][0], b = 3 * stack + kOrders[index % 6][1];
      if (above[a] / 3 != above[b] / 3) continue;
      const int known[6] = {a, b, third(a, b), above[a], above[b], third(above[a], above[b])};
      for (int at = 0; at < 6; ++at) morph.columns[at] = known[at];
      for (const auto& order : kOrders) {
        for (int at = 0; at < 3; ++at)
          morph.columns[6 + at] = 3 * (3 - stack - above[a] / 3) + order[at];
        search_.morphs.push_back(morph);
      }
    }
  }

  MorphSearch search_;
};

}  // namespace cluehunt::VARIANT
