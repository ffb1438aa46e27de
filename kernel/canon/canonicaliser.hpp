// Canonical forms. A form decides which partial morphs may start; the frontier does the rest.
//
// `subcanon` starts from the smallest score of a top band: the clue counts of its nine segments,
// read row by row. Few of the 216 choices of band, row order and stack order reach it.
// `minlex` starts from the emptiest rows. `patminlex` minimises twice: the pattern, and then the
// digits of the morphs that are left.
#pragma once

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

// In the order of `FORMS` in symmetry.py.
enum Form : u8 { kSubcanon, kMinlex, kPatminlex, kSolution };

// Holds working memory, so keep one for many puzzles. Their clues must not clash.
class Canonicaliser {
 public:
  Puzzle subcanon(const Puzzle& puzzle) {
    const Lines lines(puzzle);
    start_from_best_bands(BandScores(lines));
    search_.minimise(lines, 3, kAllTied);
    return lines.read(best());
  }

  Puzzle minlex(const Puzzle& puzzle) {
    const Lines lines(puzzle);
    if (count_clues(puzzle) == 81) {
      start_from_row_pairs(lines);
      search_.minimise(lines, 2, 0);
    } else {
      start_from_best_rows(BandScores(lines));
      search_.minimise(lines, 1, kAllTied);
    }
    return lines.read(best());
  }

  Puzzle patminlex(const Puzzle& puzzle) {
    if (count_clues(puzzle) == 81) return minlex(puzzle);  // Every morph has the best pattern.
    const Lines lines(puzzle);
    start_from_best_rows(BandScores(lines));
    for (Morph& morph : search_.morphs) morph.labels = kNoLabels / kUnlabelled;
    search_.minimise(lines, 1, kAllTied);
    for (Morph& morph : search_.morphs) morph.labels = kNoLabels;
    search_.minimise(lines, 9, search_.ties());
    return lines.read(best());
  }

  Puzzle by_solution(const Puzzle& puzzle, const Puzzle& solution) {
    minlex(solution);
    const Lines lines(puzzle);
    for (Morph& morph : search_.morphs) {
      if (lines.read(morph) < lines.read(best())) std::swap(morph, search_.morphs[0]);
    }
    return lines.read(best());
  }

  // For kSolution the puzzle must have a solution.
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

  // The morph that gave the last form.
  const Morph& best() const { return search_.morphs[0]; }

  u32 automorphisms(const Puzzle& puzzle) {
    subcanon(puzzle);
    return search_.cell_maps();
  }

 private:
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

  void start_from_best_rows(const BandScores& scores) {
    u32 least = ~0u;
    for (int line = 0; line < 18; ++line) least = std::min(least, scores.least_of_row(line));
    search_.morphs.clear();
    for (int line = 0; line < 18; ++line) {
      if (scores.least_of_row(line) != least) continue;
      for (int stacks = 0; stacks < 6; ++stacks) {
        if (scores.of_row(line, stacks) != least) continue;
        search_.morphs.emplace_back(line / 9, kOrders[stacks]).take_row(0, line);
      }
    }
  }

  // A grid's first row tells no columns apart. But its second can always be made to begin with 45,
  // and that leaves few orders of the first two stacks.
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

  // `above[c]` is the column where the first row has the second row's digit of column c.
  void start_from_row_pair(int first, int second, const u8 (&above)[9]) {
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
