// The smallest morph, built a row at a time.
//
// The frontier holds every partial morph that spells the smallest rows so far. Columns of a stack
// that have read alike stay tied, and are put in order only when a row tells them apart, so most
// of the 1,296 column orders are never tried. Partial morphs that spell the same rows have the
// same ties and have used the same labels: both are kept once, for the whole frontier.
#pragma once

#include "lanes.hpp"

namespace cluehunt::VARIANT {

inline constexpr u8 kUnlabelled = 10;

struct Morph {
  std::array<u8, 9> columns;
  std::array<u8, 9> rows;     // 0 to 8 are rows of the puzzle, 9 to 17 of its transpose.
  std::array<u8, 10> labels;  // By digit.
  u32 free_rows;

  Morph(int orientation, const u8 (&stacks)[3]) : rows{}, free_rows(0x1ffu << 9 * orientation) {
    for (int at = 0; at < 9; ++at) columns[at] = 3 * stacks[at / 3] + at % 3;
    labels.fill(kUnlabelled);
    labels[0] = 0;
  }

  void take_row(int position, int row) {
    rows[position] = row;
    free_rows &= ~(1u << row);
  }

  // Digits that the puzzle lacks take the labels that are left.
  Transform transform() const {
    Transform code{u8(rows[0] / 9)};
    u32 unused = 0b1111111110;
    for (u8 label : labels) unused &= ~(1u << label);
    for (int at = 0; at < 9; ++at) {
      const u8 label = labels[at + 1] == kUnlabelled ? lowest_bit(unused) : labels[at + 1];
      unused &= ~(1u << label);
      code[1 + at] = rows[at] % 9;
      code[10 + at] = columns[at];
      code[19 + at] = label;
    }
    return code;
  }
};

// The nine rows and the nine columns of a puzzle.
struct Lines {
  u8 digits[18][9];

  explicit Lines(const Puzzle& puzzle) {
    for (int row = 0; row < 9; ++row) {
      for (int column = 0; column < 9; ++column) {
        digits[row][column] = digits[9 + column][row] = puzzle[9 * row + column];
      }
    }
  }

  Puzzle read(const Morph& morph) const {
    Puzzle cells;
    for (int row = 0; row < 9; ++row) {
      for (int column = 0; column < 9; ++column) {
        cells[9 * row + column] = morph.labels[digits[morph.rows[row]][morph.columns[column]]];
      }
    }
    return cells;
  }
};

class Frontier {
 public:
  // Bit i of the ties: the columns at positions i and i + 1 may still change places.
  static constexpr u32 kAllTied = 0b011'011'011;

  std::vector<Morph> morphs;

  // Keeps the morphs that spell the smallest string. Their first `fixed` rows are given.
  void minimise(const Lines& lines, int fixed, u32 ties) {
    ties_ = ties;
    next_label_ = 1;
    for (int position = 0; position < 9; ++position) {
      advance(lines, position, choose_rows(lines, position, position < fixed));
    }
  }

  // After `minimise`: the columns that read alike all the way down.
  u32 ties() const { return ties_; }

  // After `minimise`: how many cell maps the morphs stand for.
  u32 cell_maps() const {
    constexpr u32 kOrdersOfTied[4] = {1, 2, 2, 6};
    u32 count = morphs.size();
    for (int at = 0; at < 9; at += 3) count *= kOrdersOfTied[ties_ >> at & 3];
    return count;
  }

 private:
  struct Choice {
    u32 morph, row;
  };

  // A row as nine 4-bit labels, the first one highest. All new digits read as kUnlabelled: they
  // take the next labels in turn, so rows compare as they would with those.
  u64 spell(const u8* digits, const Morph& morph) const {
    u64 spelling = 0;
    for (int at = 0; at < 9; at += 3) {
      u32 a = morph.labels[digits[morph.columns[at]]];
      u32 b = morph.labels[digits[morph.columns[at + 1]]];
      u32 c = morph.labels[digits[morph.columns[at + 2]]];
      const u32 tied = ties_ >> at & 3;
      if (tied & 1) order(a, b);
      if (tied & 2) order(b, c);
      if (tied == 3) order(a, b);
      spelling = spelling << 12 | a << 8 | b << 4 | c;
    }
    return spelling;
  }

  static void order(u32& a, u32& b) {
    const u32 low = a < b ? a : b;
    b ^= a ^ low;
    a = low;
  }

  static u32 label_at(u64 spelling, int at) { return spelling >> (32 - 4 * at) & 15; }

  static u32 rows_allowed(const Morph& morph, int position, bool fixed) {
    if (fixed) return 1u << morph.rows[position];
    if (position % 3 == 0) return morph.free_rows;
    return morph.free_rows & 7u << morph.rows[position - 1] / 3 * 3;
  }

  // Finds the smallest next row, and every way to get it.
  u64 choose_rows(const Lines& lines, int position, bool fixed) {
    u64 best = ~u64{0};
    choices_.clear();
    for (u32 index = 0; index < morphs.size(); ++index) {
      for (u32 rows = rows_allowed(morphs[index], position, fixed); rows; rows &= rows - 1) {
        const u32 row = lowest_bit(rows);
        const u64 spelling = spell(lines.digits[row], morphs[index]);
        if (spelling > best) continue;
        if (spelling < best) choices_.clear();
        best = spelling;
        choices_.push_back({index, row});
      }
    }
    return best;
  }

  void advance(const Lines& lines, int position, u64 spelling) {
    u32 like_next = 0, fresh = 0;
    for (int at = 0; at < 9; ++at) {
      like_next |= u32{label_at(spelling ^ spelling << 4, at) == 0} << at;
      fresh |= u32{label_at(spelling, at) == kUnlabelled} << at;
    }
    const u32 still_tied = ties_ & like_next & ~fresh;
    next_.clear();
    for (const Choice& choice : choices_) {
      Morph& morph = next_.emplace_back(morphs[choice.morph]);
      morph.take_row(position, choice.row);
      if (ties_ != still_tied) sort_tied_columns(lines.digits[choice.row], morph);
    }
    branch(ties_ & fresh & fresh >> 1);
    for (; fresh; fresh &= fresh - 1, ++next_label_) {
      const int at = lowest_bit(fresh);
      for (Morph& morph : next_) {
        morph.labels[lines.digits[morph.rows[position]][morph.columns[at]]] = next_label_;
      }
    }
    ties_ = still_tied;
    morphs.swap(next_);
  }

  void sort_tied_columns(const u8* digits, Morph& morph) const {
    for (int at = 0; at < 9; at += 3) {
      const u32 tied = ties_ >> at & 3;
      if (!tied) continue;
      u32 keys[3];
      for (int i = 0; i < 3; ++i) {
        keys[i] = morph.labels[digits[morph.columns[at + i]]] << 4 | morph.columns[at + i];
      }
      if (tied & 1) order(keys[0], keys[1]);
      if (tied & 2) order(keys[1], keys[2]);
      if (tied == 3) order(keys[0], keys[1]);
      for (int i = 0; i < 3; ++i) morph.columns[at + i] = keys[i] & 15;
    }
  }

  // New digits in tied columns spell the same in any order, but get other labels: try each order.
  void branch(u32 ties) {
    for (int at = 0; ties; at += 3, ties >>= 3) {
      const std::size_t alone = next_.size();
      if (ties & 1) add_swapped(alone, at, at + 1);
      if (!(ties & 2)) continue;
      const std::size_t paired = next_.size();
      add_swapped(paired, at + 1, at + 2);
      if (ties & 1) add_swapped(paired, at, at + 2);
    }
  }

  void add_swapped(std::size_t count, int a, int b) {
    for (std::size_t index = 0; index < count; ++index) {
      Morph morph = next_[index];
      std::swap(morph.columns[a], morph.columns[b]);
      next_.push_back(morph);
    }
  }

  std::vector<Morph> next_;
  std::vector<Choice> choices_;
  u32 ties_ = kAllTied;
  u8 next_label_ = 1;
};

}  // namespace cluehunt::VARIANT
