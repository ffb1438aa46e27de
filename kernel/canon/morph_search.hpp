// Finds the morphs (canon/morph.hpp) of a puzzle that give the lexicographically smallest string of
// digits, a row at a time.
//
// The search is breadth first. It holds every partial morph that gives the smallest rows so far,
// tries each possible next row of each, and keeps the best. Columns of a stack that have been equal
// so far stay tied, and are put in order only when a row tells them apart. So most of the 1,296
// orders of the columns are never tried. Morphs that give the same rows have the same ties and have
// used the same number of labels, so those two things are stored once for all the morphs.
//
// The cost grows with the number of morphs that are equally good, which is greatest for very
// symmetric puzzles.
#pragma once

#include "base/bits.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "canon/morph.hpp"
#include "simd/bytes.hpp"

namespace cluehunt::VARIANT {

// In a mask of ties, bit i says that the columns at positions i and i + 1 are still
// interchangeable. This is the mask at the start, when the three columns of every stack are
// interchangeable.
inline constexpr u32 kAllTied = 0b011'011'011;

// Sorts the bytes of a row within each run of tied columns. A stack has three columns, so a sorting
// network of three compare-and-swap steps is enough: the first pair, the second pair, and the first
// pair again.
class TieSorter {
 public:
  explicit TieSorter(u32 ties) : first_(partners(ties & 0111)), second_(partners(ties & 0222)) {}

  Bytes operator()(Bytes row) const {
    return exchange(exchange(exchange(row, first_), second_), first_);
  }

 private:
  // Returns, for each position, the position that it is compared with, or itself if there is none.
  // Bit i of `pairs` pairs position i with position i + 1.
  static Bytes partners(u32 pairs) {
    const Bytes lower = bytes_of_bits(pairs), upper = bytes_of_bits(pairs << 1);
    return kPositions - lower + upper;
  }

  // Puts the smaller byte of each pair first.
  static Bytes exchange(Bytes row, Bytes partners) {
    const Bytes other = pick(row, partners);
    return kPositions < partners ? (row < other ? row : other) : (row < other ? other : row);
  }

  Bytes first_, second_;
};

// The search and its working memory. Fill `morphs` with the partial morphs to start from, and call
// `minimise`.
class MorphSearch {
 public:
  std::vector<Morph> morphs;

  // Completes the `morphs`, and keeps those that give the smallest string. Their first `fixed` rows
  // are already chosen, and `ties` says which of their columns are still interchangeable.
  void minimise(const Lines& lines, int fixed, u32 ties) {
    ties_ = ties;
    next_label_ = 1;
    for (int position = 0; position < 9; ++position) {
      advance(lines, position, choose_rows(lines, position, position < fixed));
    }
  }

  // Returns, after `minimise`, the mask of the tied columns that are equal in all nine rows.
  u32 ties() const { return ties_; }

  // Returns, after `minimise`, how many rearrangements of the cells give the smallest string. Each
  // morph counts once for every order of its tied columns.
  u32 cell_maps() const {
    constexpr u32 kOrdersOfTied[4] = {1, 2, 2, 6};
    u32 count = morphs.size();
    for (int at = 0; at < 9; at += 3) count *= kOrdersOfTied[ties_ >> at & 3];
    return count;
  }

 private:
  // One way to add a row to a partial morph. `morph` is the partial morph's index in `morphs`,
  // `row` is the line that becomes its next row, and `cells` holds that row after sorting the tied
  // columns.
  struct Choice {
    Bytes cells;  // Each byte has a label in its high four bits, and its column in the low four.
    u32 morph, row;
  };

  // Packs a row's labels into a number, so that numbers compare as the rows do. Every digit that
  // has no label yet counts as `kUnlabelled`. That gives the right order, because such digits will
  // get the next unused labels from left to right.
  static u64 spelling(Bytes cells) {
    const WordPair words = WordPair(cells & 0xf0);
    return __builtin_bswap64(words[0]) | (words[1] >> 4 & 15);
  }

  // Returns a mask of the lines that may become row number `position` of `morph`. If `fixed` is
  // set, that row is already chosen. Otherwise a band that has been begun must be finished first.
  static u32 rows_allowed(const Morph& morph, int position, bool fixed) {
    if (fixed) return 1u << morph.rows[position];
    if (position % 3 == 0) return morph.free_rows;
    return morph.free_rows & 7u << morph.rows[position - 1] / 3 * 3;
  }

  // Tries every allowed next row of every morph. Stores the choices that give the smallest row in
  // `choices_`, and returns their number.
  u32 choose_rows(const Lines& lines, int position, bool fixed) {
    const TieSorter sort(ties_);
    const std::size_t room = (fixed ? 1 : 9) * morphs.size() + 1;
    if (choices_.size() < room) choices_.resize(room);
    Choice* choices = choices_.data();
    u64 best = ~u64{0};
    u32 count = 0;
    for (u32 index = 0, size = morphs.size(); index < size; ++index) {
      const Morph& morph = morphs[index];
      const Bytes labels = Bytes(WordPair(morph.labels) << 4), columns = morph.columns;
      for (u32 rows = rows_allowed(morph, position, fixed); rows; rows &= rows - 1) {
        const u32 row = lowest_bit(rows);
        const Bytes cells = sort(pick(labels, pick(lines.digits[row], columns)) | columns);
        const u64 spelt = spelling(cells);
        // A new smallest row resets `count` to 0. A branch here would be unpredictable.
        count &= u32{spelt < best} - 1;
        choices[count] = {cells, index, row};
        best = std::min(best, spelt);
        count += spelt == best;
      }
    }
    return count;
  }

  // Replaces `morphs` by their extensions in the first `count` entries of `choices_`, and updates
  // the ties and the labels.
  void advance(const Lines& lines, int position, u32 count) {
    const Bytes labels = choices_[0].cells >> 4;
    const u32 fresh = bits_of_bytes(Bytes(labels == kUnlabelled)) & 0777;
    const u32 alike = ties_ & bits_of_bytes(Bytes(labels == pick(labels, kPositions + 1)));
    next_.clear();
    for (const Choice& choice : std::span(choices_.data(), count)) {
      Morph& morph = next_.emplace_back(morphs[choice.morph]);
      morph.take_row(position, choice.row);
      morph.columns = choice.cells & 15;
    }
    branch_on_ties(alike & fresh);
    ties_ = alike & ~fresh;
    if (fresh) label_new_digits(lines, position, fresh);
    morphs.swap(next_);
  }

  // Gives the next unused labels, from left to right, to the digits of row `position` that are in
  // the columns of the mask `fresh`.
  void label_new_digits(const Lines& lines, int position, u32 fresh) {
    for (Morph& morph : next_) {
      const Bytes digits = pick(lines.digits[morph.rows[position]], morph.columns);
      Bytes labels = morph.labels, next = Bytes{} + next_label_;
      for (u32 left = fresh; left; left &= left - 1, next += 1) {
        labels = kPositions == pick(digits, Bytes{} + u8(lowest_bit(left))) ? next : labels;
      }
      morph.labels = labels;
    }
    next_label_ += count_bits(fresh);
  }

  // Adds a morph to `next_` for every order of the columns in `ties`. These tied columns hold
  // digits that have no label yet. Every order gives the same row, but labels those digits
  // differently, so later rows may tell the orders apart.
  void branch_on_ties(u32 ties) {
    for (int at = 0; ties; at += 3, ties >>= 3) {
      const std::size_t alone = next_.size();
      if (ties & 1) add_swapped(alone, at, at + 1);
      if (!(ties & 2)) continue;
      const std::size_t paired = next_.size();
      add_swapped(paired, at + 1, at + 2);
      if (ties & 1) add_swapped(paired, at, at + 2);
    }
  }

  // Appends a copy of each of the first `count` morphs of `next_`, with the columns at positions
  // `a` and `b` exchanged.
  void add_swapped(std::size_t count, u8 a, u8 b) {
    const Bytes order = kPositions ^ (Bytes((kPositions == a) | (kPositions == b)) & u8(a ^ b));
    for (std::size_t index = 0; index < count; ++index) {
      Morph& morph = next_.emplace_back(next_[index]);
      morph.columns = pick(morph.columns, order);
    }
  }

  std::vector<Morph> next_;
  std::vector<Choice> choices_;
  u32 ties_ = kAllTied;
  u8 next_label_ = 1;
};

}  // namespace cluehunt::VARIANT
