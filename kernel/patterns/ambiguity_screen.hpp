// Rejects puzzles that have many solutions, up to three times as fast as the solver does.
//
// Nearly every filling of a sparse pattern has hundreds of solutions, and the solver needs a dozen
// guesses to reach two of them. Each of its steps depends on the step before, so much of the
// processor stands idle. Here each 32-bit word of a SIMD vector works on a different puzzle, and
// nothing branches on a puzzle's cells.
//
// A round applies the solver's rules once to all the puzzles, and makes a guess in each puzzle
// where they changed nothing. At a dead end or a solution, a puzzle switches to the other branch of
// its last guess. If it has already done so, it restarts with different guesses. A puzzle is
// rejected once it has reached two different solutions. This search is not complete, so a puzzle
// that runs out of rounds is handed back for the solver to decide.
#pragma once

#include "base/cancellation.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "simd/bands.hpp"
#include "solve/band_rules.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

// A `Bands` value named `is_...` or `has_...` is a mask. A puzzle's word is all ones if the
// statement is true of that puzzle, and 0 otherwise.
class AmbiguityScreen {
 public:
  static constexpr int kPuzzles = sizeof(Bands) / sizeof(u32);

  // GCC compiles an implicit constructor without the variant's instruction set, and GCC 12 then
  // crashes on these vectors at -Og.
  AmbiguityScreen() {}

  // Calls `keep(index)` for each of the `boards` in which the screen did not find two solutions.
  template <class Keep>
  void run(std::span<const Places> boards, WorkCounter& work, Keep&& keep) {
    std::size_t next = 0, indices[kPuzzles];
    Bands is_busy{};
    const auto refill = [&](int word) {
      is_busy[word] = next < boards.size() ? ~0u : 0;
      if (is_busy[word]) load(word, boards[indices[word] = next++]);
    };
    for (int word = 0; word < kPuzzles; ++word) refill(word);
    while (any(is_busy)) {
      work.add();
      const Bands is_ambiguous = play_round();
      rounds_ += 1;
      const Bands is_over = is_busy & (is_ambiguous | Bands(rounds_ > kMostRounds));
      if (!any(is_over)) continue;
      for (int word = 0; word < kPuzzles; ++word) {
        if (!is_over[word]) continue;
        if (!is_ambiguous[word]) keep(indices[word]);
        refill(word);
      }
    }
  }

 private:
  static constexpr u32 kMostRounds = 150;  // Finding two solutions takes about 50 rounds.

  using State = Bands[9][3];  // For each digit and band: a bit mask of the cells that allow it.

  // What one pass of the rules has shown. `checksum` is a hash of the state, so two solutions with
  // different checksums are certainly different.
  struct Findings {
    Bands changes{}, faults{}, inconsistencies{}, open_cells{}, checksum{};
  };

  static Bands choose(Bands is_first, Bands first, Bands second) {
    return (is_first & first) | (~is_first & second);
  }

  // Puts `board` into one `word` of the vectors. The next round starts on it.
  void load(int word, const Places& board) {
    for (int at = 0; at < 27; ++at) {
      start_[at / 3][at % 3][word] = board.words[Places::word(at % 3, at / 3)];
    }
    is_new_[word] = ~0u;
    rounds_[word] = has_solution_[word] = has_other_[word] = 0;
  }

  // Plays one round, and returns a mask of the puzzles that have just reached a second solution.
  [[gnu::flatten, gnu::noinline]] Bands play_round() {
    const Findings found = apply_rules();
    const Bands is_stalled = Bands(found.changes == 0);
    const Bands faults = found.faults | (is_stalled & found.inconsistencies);
    const Bands is_dead = Bands(faults != 0) | is_new_;
    is_new_ = Bands{};
    const Bands is_solved = is_stalled & ~is_dead & Bands(found.open_cells == 0);
    const Bands is_ambiguous = is_solved & has_solution_ & Bands(found.checksum != checksum_);
    checksum_ = choose(is_solved, found.checksum, checksum_);
    has_solution_ |= is_solved;
    const Bands is_ended = is_dead | is_solved, is_guessing = is_stalled & ~is_ended;
    move_on(is_guessing, is_ended & has_other_, is_ended & ~has_other_);
    has_other_ = (has_other_ & ~is_ended) | is_guessing;
    return is_ambiguous;
  }

  // Makes one pass of the rules that `Board::propagate` repeats.
  Findings apply_rules() {
    Findings found;
    State alone;
    Bands settled[3] = {};
    for (int digit = 0; digit < 9; ++digit) {
      narrow(now_[digit], found);
      for (int band = 0; band < 3; ++band) {
        settled[band] |= alone[digit][band] = alone_in_row(now_[digit][band]);
      }
    }
    for (int band = 0; band < 3; ++band) {
      DigitTally tally;
      for (int digit = 0; digit < 9; ++digit) {
        const Bands lost = now_[digit][band] & settled[band] & ~alone[digit][band];
        found.changes |= lost;
        tally.add({now_[digit][band] ^= lost});
        found.checksum = (found.checksum << 3 | found.checksum >> 29) + now_[digit][band];
      }
      found.faults |= ~tally.once & kWholeBand;
      found.inconsistencies |= settled[band] ^ tally.twice ^ kWholeBand;
      found.open_cells |= tally.twice;
      tallies_[band] = tally;
    }
    return found;
  }

  // Applies the rules that concern a single digit to that digit's three `bands`.
  void narrow(Bands (&bands)[3], Findings& found) const {
    Bands places[3], columns[3];
    for (int band = 0; band < 3; ++band) {
      places[band] = without_rivals_of(bands[band] & ~tallies_[band].twice, bands[band]);
      columns[band] = columns_of(places[band]);
    }
    for (int band = 0; band < 3; ++band) {
      const Bands left = places[band] & usable_in_band(places[band]) &
                         usable_in_stack(columns[(band + 1) % 3], columns[(band + 2) % 3]);
      found.faults |= Bands(left == 0);
      found.changes |= left ^ bands[band];
      bands[band] = left;
    }
  }

  // Lets each puzzle guess, go back to `other_`, or restart from `start_`, as the three masks say.
  // A guess splits a cell's candidates into the lowest and the rest. The puzzle goes on with one of
  // the two parts, chosen at random, and `other_` saves the state with the other part.
  void move_on(Bands is_guessing, Bands is_going_back, Bands is_restarting) {
    random_ = random_ * 1664525 + 1013904223;
    Bands cells[3];
    choose_cells(is_guessing, cells);
    const Bands is_lowest_aside = Bands{} - (random_ >> 31);
    for (int band = 0; band < 3; ++band) {
      Bands before_lowest = cells[band];
      DigitTally tally;
      for (int digit = 0; digit < 9; ++digit) {
        Bands &now = now_[digit][band], &other = other_[digit][band];
        const Bands in_cell = now & cells[band],
                    aside = in_cell & ~(before_lowest ^ is_lowest_aside);
        before_lowest &= ~in_cell;
        const Bands next = choose(is_going_back, other, now ^ aside);
        other = choose(is_guessing, now ^ in_cell ^ aside, other);
        tally.add({now = choose(is_restarting, start_[digit][band], next)});
      }
      tallies_[band] = tally;
    }
  }

  // Chooses a cell for each puzzle that `is_guessing`, and sets its bit in `cells`, which has a
  // mask for each band. Starting at a random place, it looks for a cell with two candidates, or for
  // any open cell if the puzzle has no such cell.
  void choose_cells(Bands is_guessing, Bands (&cells)[3]) const {
    const auto pairs = [&](int band) { return tallies_[band].twice & ~tallies_[band].thrice; };
    const Bands has_pair = Bands((pairs(0) | pairs(1) | pairs(2)) != 0);
    const u32 later = ~0u << (random_ >> 8 & 0xfff) % 27;
    for (u32 turn = 0; turn < 3; ++turn) {
      const int band = ((random_ >> 20) + turn) % 3;
      Bands some = is_guessing & choose(has_pair, pairs(band), tallies_[band].twice);
      some = choose(Bands((some & later) != 0), some & later, some);
      cells[band] = some & -some;
      is_guessing &= Bands(some == 0);
    }
  }

  State start_{}, now_{};
  State other_{};  // The branch of each puzzle's last guess that was not taken.
  DigitTally tallies_[3];
  Bands is_new_{}, has_other_{}, has_solution_{}, checksum_{}, rounds_{};
  u32 random_ = 0;
};

}  // namespace cluehunt::VARIANT
