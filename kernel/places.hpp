// A set of candidates, laid out as the solver keeps them: the word at 9 * band + digit has that
// digit's cells in that band. Digits count from 0 here.
#pragma once

#include "lanes.hpp"

namespace cluehunt::VARIANT {

struct Places {
  static constexpr int kIndices = 27 * 32;

  u32 words[27];

  // A candidate's index is its word and its bit.
  static int index(int cell, int digit) { return 32 * (cell / 27 * 9 + digit) + cell % 27; }
  static int cell_of(int index) { return index / 288 * 27 + index % 32; }
  static int digit_of(int index) { return index / 32 % 9; }

  static Places of(const Puzzle& puzzle) {
    Places places{};
    for (int cell = 0; cell < 81; ++cell) {
      if (puzzle[cell]) places.insert(index(cell, puzzle[cell] - 1));
    }
    return places;
  }

  // No cell may have two candidates.
  Puzzle puzzle() const {
    Puzzle cells{};
    for (int word = 0; word < 27; ++word) {
      for (u32 left = words[word]; left; left &= left - 1) {
        cells[word / 9 * 27 + lowest_bit(left)] = word % 9 + 1;
      }
    }
    return cells;
  }

  // A bit for each digit.
  u32 digits_at(int cell) const {
    const u32* band = words + cell / 27 * 9;
    u32 digits = 0;
    for (int digit = 0; digit < 9; ++digit) digits |= (band[digit] >> cell % 27 & 1) << digit;
    return digits;
  }

  bool has(int index) const { return words[index / 32] >> index % 32 & 1; }
  void insert(int index) { words[index / 32] |= 1u << index % 32; }
  void erase(int index) { words[index / 32] &= ~(1u << index % 32); }

  // A member of a set that has some, from the word of `index` on and then round again.
  int next(int index = 0) const {
    int word = index / 32;
    while (!words[word]) word = word == 26 ? 0 : word + 1;
    return 32 * word + lowest_bit(words[word]);
  }

  template <class Take>
  void each(Take&& take) const {
    for (int word = 0; word < 27; ++word) {
      for (u32 left = words[word]; left; left &= left - 1) take(32 * word + lowest_bit(left));
    }
  }

  explicit operator bool() const {
    u32 any = 0;
    for (u32 word : words) any |= word;
    return any;
  }

  Places& operator|=(const Places& other) {
    for (int word = 0; word < 27; ++word) words[word] |= other.words[word];
    return *this;
  }

  Places& operator&=(const Places& other) {
    for (int word = 0; word < 27; ++word) words[word] &= other.words[word];
    return *this;
  }

  Places& operator-=(const Places& other) {
    for (int word = 0; word < 27; ++word) words[word] &= ~other.words[word];
    return *this;
  }

  Places operator|(const Places& other) const { return Places(*this) |= other; }
  Places operator&(const Places& other) const { return Places(*this) &= other; }
  Places operator-(const Places& other) const { return Places(*this) -= other; }
};

}  // namespace cluehunt::VARIANT
