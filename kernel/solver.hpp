// The solver: 27 words, each the places still open to one digit in one band.
//
//   bit   0  1  2 |  3  4  5 |  6  7  8      A digit takes one three-cell segment of each row and
//         9 10 11 | 12 13 14 | 15 16 17      each box, which leaves six ways through a band. One
//        18 19 20 | 21 22 23 | 24 25 26      look-up drops the segments on none of them.
//
// That look-up covers hidden singles and locked candidates. Naked singles are found across the
// nine digits, and the search branches on a cell with two candidates where there is one.
#pragma once

#include "places.hpp"

namespace cluehunt::VARIANT {

inline constexpr u32 kBand = 0x7ffffff;
inline constexpr u32 kColumn = 0x40201;

struct BandTables {
  std::array<u8, 512> segments_of_row;  // Nine cells to three segments.
  std::array<u32, 512> usable;          // Nine segments to the cells on some way through.
  std::array<u32, 512> certain;         // Nine segments to the cells on every way through.
  std::array<u32, 512> locked;          // Nine columns to the cells of those alone in their stack.
  std::array<u32, 27> rivals;           // A cell to the others of its row and box.
};

inline constexpr BandTables kBandTables = [] {
  BandTables tables{};
  for (u32 bits = 0; bits < 512; ++bits) {
    for (u32 third = 0; third < 3; ++third) {
      const u32 part = bits & 7u << 3 * third;
      if (part) tables.segments_of_row[bits] |= 1 << third;
      if (std::has_single_bit(part)) tables.locked[bits] |= part * kColumn;
    }
    u32 every = kBand;
    for (u32 a = 0; a < 3; ++a) {
      for (u32 b : {(a + 1) % 3, (a + 2) % 3}) {
        const u32 c = 3 - a - b;
        if (!(bits >> a & bits >> (3 + b) & bits >> (6 + c) & 1)) continue;
        const u32 way = 7u << 3 * a | 7u << (9 + 3 * b) | 7u << (18 + 3 * c);
        tables.usable[bits] |= way;
        every &= way;
      }
    }
    tables.certain[bits] = every;
  }
  for (u32 cell = 0; cell < 27; ++cell) {
    const u32 row = 0x1ffu << cell / 9 * 9, box = 7 * kColumn << cell % 9 / 3 * 3;
    tables.rivals[cell] = (row | box) & ~(1u << cell);
  }
  return tables;
}();

// Digits count from 0 here.
class Board {
 public:
  explicit Board(const Puzzle& puzzle) {
    u32 clues[3][10] = {};
    for (int band = 0; band < 3; ++band) {
      for (int at = 0; at < 27; ++at) clues[band][puzzle[27 * band + at]] |= 1u << at;
    }
    for (int band = 0; band < 3; ++band) {
      open_[band] = kBand;
      for (int digit = 0; digit < 9; ++digit) {
        u32& places = places_.words[9 * band + digit];
        places = clues[band][0] | clues[band][digit + 1];
        for (u32 left = clues[band][digit + 1]; left; left &= left - 1) {
          places &= ~kBandTables.rivals[lowest_bit(left)];
        }
      }
    }
  }

  // This cell is not this digit.
  void forbid(int cell, int digit) { remove(cell / 27 * 9 + digit, 1u << cell % 27); }

  void place(int cell, int digit) {
    const int word = cell / 27 * 9 + digit;
    places_.words[word] &= ~kBandTables.rivals[cell % 27];
    changed_ |= 1u << word;
  }

  // Draws every conclusion. False if there is no solution.
  bool propagate() {
    do {
      while (changed_) {
        if (!revise(lowest_bit(changed_))) return false;
      }
      if (!place_naked_singles()) return false;
    } while (changed_);
    return true;
  }

  bool solved() const { return !(open_[0] | open_[1] | open_[2]); }

  // After `propagate`: an open cell, with two candidates if possible.
  int branching_cell() const {
    const u32* cells = pairs_[0] | pairs_[1] | pairs_[2] ? pairs_ : open_;
    int best = 0;
    for (int band = 1; band < 3; ++band) {
      if (count_bits(cells[band]) > count_bits(cells[best])) best = band;
    }
    return 27 * best + lowest_bit(cells[best]);
  }

  // 9 if there is none.
  int first_candidate(int cell, const Places* preferred = nullptr) const {
    const u32 digits = places_.digits_at(cell);
    const u32 better = preferred ? digits & preferred->digits_at(cell) : 0;
    return lowest_bit((better ? better : digits) | 1u << 9);
  }

  // After `propagate`: the candidates of the cells that are not settled.
  Places open_places() const {
    Places open = places_;
    for (int word = 0; word < 27; ++word) open.words[word] &= open_[word / 9];
    return open;
  }

  const Places& places() const { return places_; }
  Puzzle grid() const { return places_.puzzle(); }

 private:
  void remove(int word, u32 cells) {
    changed_ |= u32{(places_.words[word] & cells) != 0} << word;
    places_.words[word] &= ~cells;
  }

  bool revise(int word) {
    const auto& row = kBandTables.segments_of_row;
    u32 places = places_.words[word];
    const u32 segments = row[places & 511] | row[places >> 9 & 511] << 3 | row[places >> 18] << 6;
    places &= kBandTables.usable[segments];
    if (!places) return false;
    const u32 locked = kBandTables.locked[(places | places >> 9 | places >> 18) & 511];
    remove(word < 18 ? word + 9 : word - 18, locked);
    remove(word < 9 ? word + 18 : word - 9, locked);
    const int band = word / 9;
    if (const u32 settled = places & locked & kBandTables.certain[segments] & open_[band]) {
      open_[band] &= ~settled;
      for (int digit = 0; digit < 9; ++digit) remove(9 * band + digit, settled);
    }
    places_.words[word] = places;
    changed_ &= ~(1u << word);
    return true;
  }

  bool place_naked_singles() {
    for (int band = 0; band < 3; ++band) {
      u32 once = 0, twice = 0, thrice = 0;
      for (int digit = 0; digit < 9; ++digit) {
        const u32 places = places_.words[9 * band + digit];
        thrice |= twice & places;
        twice |= once & places;
        once |= places;
      }
      if (once != kBand) return false;
      pairs_[band] = twice & ~thrice;
      for (u32 singles = ~twice & open_[band]; singles; singles &= singles - 1) {
        const int cell = 27 * band + lowest_bit(singles);
        const int digit = first_candidate(cell);
        if (digit == 9) return false;  // The single placed before took it.
        place(cell, digit);
      }
    }
    return true;
  }

  Places places_;
  u32 open_[3];
  u32 pairs_[3] = {};
  u32 changed_ = kBand;  // The words to revise.
};

// Shows each solution to `visit` while it returns true. False if it was stopped. Where it has to
// guess, it tries `preferred` candidates first.
template <class Visit>
bool each_solution(Board board, Pulse& pulse, Visit&& visit, const Places* preferred = nullptr) {
  while (board.propagate()) {
    if (board.solved()) return visit(board);
    pulse.beat();
    const int cell = board.branching_cell(), digit = board.first_candidate(cell, preferred);
    Board trial = board;
    trial.place(cell, digit);
    if (!each_solution(trial, pulse, visit, preferred)) return false;
    board.forbid(cell, digit);
  }
  return true;
}

// Counts up to `limit`, which is at least 1. `first` gets the first solution, if there is one.
inline u64 count_solutions(const Board& board, u64 limit, Pulse& pulse, Puzzle* first = nullptr) {
  u64 count = 0;
  pulse.beat();
  each_solution(board, pulse, [&](const Board& solved) {
    if (first && count == 0) *first = solved.grid();
    return ++count < limit;
  });
  return count;
}

// Up to `limit` solutions that avoid the candidates flagged at `forbidden[9 * cell + digit]`.
inline std::vector<Puzzle> list_solutions(const Puzzle& puzzle, const u8* forbidden, u64 limit,
                                          Pulse& pulse) {
  Board board(puzzle);
  for (int candidate = 0; candidate < 729; ++candidate) {
    if (forbidden[candidate]) board.forbid(candidate / 9, candidate % 9);
  }
  std::vector<Puzzle> grids;
  each_solution(board, pulse, [&](const Board& solved) {
    grids.push_back(solved.grid());
    return grids.size() < limit;
  });
  return grids;
}

}  // namespace cluehunt::VARIANT
