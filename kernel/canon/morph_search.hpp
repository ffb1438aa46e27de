// The smallest morph, built a row at a time.
//
// The frontier holds every partial morph that spells the smallest rows so far. Columns of a stack
// that have read alike stay tied, and are put in order only when a row tells them apart, so most
// of the 1,296 column orders are never tried. Partial morphs that spell the same rows have the
// same ties and have used the same labels: both are kept once, for the whole frontier.
#pragma once

#include "base/bits.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "canon/morph.hpp"
#include "simd/bytes.hpp"

namespace cluehunt::VARIANT {

// Bit i of some ties: the columns at positions i and i + 1 may still change places.
inline constexpr u32 kAllTied = 0b011'011'011;

// Puts the tied bytes of a row in order: the first pair of each stack, the second, the first again.
class TieSorter {
 public:
  explicit TieSorter(u32 ties) : first_(partners(ties & 0111)), second_(partners(ties & 0222)) {}

  Bytes operator()(Bytes row) const {
    return exchange(exchange(exchange(row, first_), second_), first_);
  }

 private:
  static Bytes partners(u32 pairs) {
    const Bytes lower = bytes_of_bits(pairs), upper = bytes_of_bits(pairs << 1);
    return kPositions - lower + upper;
  }

  static Bytes exchange(Bytes row, Bytes partners) {
    const Bytes other = pick(row, partners);
    return kPositions < partners ? (row < other ? row : other) : (row < other ? other : row);
  }

  Bytes first_, second_;
};

class MorphSearch {
 public:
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
    Bytes cells;  // Each a label, and in its low four bits the column.
    u32 morph, row;
  };

  // A number that compares as the labels do. All new digits read as kUnlabelled: they take the next
  // labels in turn, so rows compare as they would with those.
  static u64 spelling(Bytes cells) {
    const WordPair words = WordPair(cells & 0xf0);
    return __builtin_bswap64(words[0]) | (words[1] >> 4 & 15);
  }

  static u32 rows_allowed(const Morph& morph, int position, bool fixed) {
    if (fixed) return 1u << morph.rows[position];
    if (position % 3 == 0) return morph.free_rows;
    return morph.free_rows & 7u << morph.rows[position - 1] / 3 * 3;
  }

  // Finds every way to get the smallest next row, and returns their number.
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
        count &= u32{spelt < best} - 1;  // Not a branch: it could not be predicted.
        choices[count] = {cells, index, row};
        best = std::min(best, spelt);
        count += spelt == best;
      }
    }
    return count;
  }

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

  // New digits in tied columns spell the same in any order, but get other labels: try each order.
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
