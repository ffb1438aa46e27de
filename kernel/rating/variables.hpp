// Packs a puzzle's remaining candidates into bits, so that a few word operations find all singles
// and contradictions.
//
// A variable is a cell, or a digit in a row, a column or a box. It must take exactly one of its
// candidates. Each unsolved variable gets a field of bits: one bit for each of its candidates, and
// above those a flag that stays set until one of them is placed. So a candidate has four bits, in
// four fields, and placing it is one AND with a precomputed mask. Subtracting 1 from all the fields
// at once then shows which of them are empty or have one candidate left.
//
//   | flag c c | flag c c c c | flag c c c | ...     A field never crosses a 64-bit word.
//
// A hard puzzle needs about 1,000 bits. Laying them out takes some microseconds, which pays only
// because a rating places millions of candidates.
#pragma once

#include "base/bits.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "simd/lanes.hpp"
#include "solve/places.hpp"

namespace cluehunt::VARIANT {

// A bit set of `Words` 64-bit words, with the operators of sets. A "part" is one SIMD vector of it.
template <int Words>
struct alignas(64) Fields {
  static constexpr int kParts = Words / kLanes;

  u64 words[Words];

  Lanes part(int at) const { return load(words + kLanes * at); }
  void set_part(int at, Lanes value) { store(words + kLanes * at, value); }

  bool has(int bit) const { return words[bit >> 6] >> (bit & 63) & 1; }
  void insert(int bit) { words[bit >> 6] |= u64{1} << (bit & 63); }

  // Returns the set that results from applying `combine` to each part of this set and of `other`.
  template <class Combine>
  Fields combined(const Fields& other, Combine&& combine) const {
    Fields result;
#pragma GCC unroll 8
    for (int at = 0; at < kParts; ++at) result.set_part(at, combine(part(at), other.part(at)));
    return result;
  }

  Fields operator&(const Fields& other) const { return combined(other, both); }
  Fields operator|(const Fields& other) const { return combined(other, either); }
  Fields operator-(const Fields& other) const { return combined(other, only_first); }
  Fields& operator&=(const Fields& other) { return *this = *this & other; }
  Fields& operator|=(const Fields& other) { return *this = *this | other; }
  Fields& operator-=(const Fields& other) { return *this = *this - other; }

  bool operator==(const Fields& other) const { return !((*this - other) | (other - *this)); }

  explicit operator bool() const {
    Lanes all{};
#pragma GCC unroll 8
    for (int at = 0; at < kParts; ++at) all |= part(at);
    return zero_lanes(all) != first_lanes(kLanes);
  }

  // Returns a mask with bit i set if word i is not 0.
  u64 words_in_use() const {
    u64 unused = 0;
#pragma GCC unroll 8
    for (int at = 0; at < kParts; ++at) unused |= u64{zero_lanes(part(at))} << kLanes * at;
    return unused ^ ((u64{1} << Words) - 1);
  }

  int size() const {
    int size = 0;
    for (u64 word : words) size += count_bits(word);
    return size;
  }

 private:
  static Lanes both(Lanes a, Lanes b) { return a & b; }
  static Lanes either(Lanes a, Lanes b) { return a | b; }
  static Lanes only_first(Lanes a, Lanes b) { return a & ~b; }
};

// The position of each unsolved variable's field. The remaining candidates are numbered from 0
// without gaps.
struct Packing {
  static constexpr int kVariables = 324;
  static constexpr int kMostWords = 56;  // Enough for an empty grid, at six fields to a word.

  explicit Packing(const Places& open) {
    open.each([&](int index) {
      const int cell = Places::cell_of(index), digit = Places::digit_of(index);
      const int row = cell / 9, column = cell % 9, box = row / 3 * 3 + column / 3;
      indices[count] = index;
      variables[count] = {u16(cell), u16(81 + 9 * row + digit), u16(162 + 9 * column + digit),
                          u16(243 + 9 * box + digit)};
      for (const int variable : variables[count++]) ++sizes[variable];
    });
    int bit = 0;
    for (int variable = 0; variable < kVariables; ++variable) {
      if (!sizes[variable]) continue;
      if (bit % 64 + sizes[variable] >= 64) bit += 64 - bit % 64;
      starts[variable] = bit;
      bit += sizes[variable] + 1;
    }
    words = (bit + 63) / 64;
  }

  int flag(int variable) const { return starts[variable] + sizes[variable]; }

  int count = 0, words;               // The number of candidates, and of 64-bit words needed.
  u16 indices[729];                   // Each candidate's index in `Places`.
  std::array<u16, 4> variables[729];  // Each candidate's variables, its cell first.
  u8 sizes[kVariables] = {};          // Each variable's number of candidates.
  u16 starts[kVariables] = {};        // The lowest bit of each variable's field.
};

// The operations on the states of one puzzle, with their precomputed masks. A state is a `Fields`
// that holds the bits of the remaining candidates, and the flags of the unsolved variables.
template <int Words>
class Variables {
 public:
  using State = Fields<Words>;

  // What one pass over all the fields shows.
  struct Tally {
    bool has_empty;  // Whether some variable has no candidate left, which is a contradiction.
    State singles;   // The flags of the variables that have one candidate, which is not yet placed.
  };

  explicit Variables(const Packing& packing)
      : count_(packing.count), own_(count_), placing_(count_ + 1) {
    lay_out(packing);
    // For each variable: its flag, and all four bits of each of its candidates.
    std::vector<State> settled(Packing::kVariables);
    for (int candidate = 0; candidate < count_; ++candidate) {
      for (const int variable : packing.variables[candidate]) {
        settled[variable] |= own_[candidate];
        settled[variable].insert(packing.flag(variable));
      }
      start_ |= own_[candidate];
    }
    placing_[none()] = start_ |= flags_;
    for (int candidate = 0; candidate < count_; ++candidate) {
      State lost{};
      for (const int variable : packing.variables[candidate]) lost |= settled[variable];
      placing_[candidate] = (start_ - lost) | own_[candidate];
    }
  }

  int count() const { return count_; }
  // Returns the number that stands for no candidate. Placing it changes nothing.
  int none() const { return count_; }
  const State& start() const { return start_; }

  // Returns the mask that places `candidate` when it is ANDed with a state.
  const State& placing(int candidate) const { return placing_[candidate]; }
  void erase(State& state, int candidate) const { state -= own_[candidate]; }
  // Clears the flags of the four variables of `candidate`, so that it is not reported as a single
  // again. It does not place the candidate, so the candidates that clash with it remain.
  void pass_over(State& state, int candidate) const { state -= flags_ - placing_[candidate]; }

  bool is_solved(const State& state) const { return !(state & flags_); }
  bool has(const State& state, int candidate) const { return state.has(cell_bits_[candidate]); }
  bool is_open(const State& state, int candidate) const {
    return int{has(state, candidate)} & state.has(cell_flags_[candidate]);  // With no branch.
  }

  // Says whether some variable has no candidate. Subtracting 1 from a field borrows from its flag
  // only if all of its candidate bits are 0.
  bool has_empty(const State& state) const {
    Lanes borrowed{};
#pragma GCC unroll 8
    for (int at = 0; at < State::kParts; ++at) {
      borrowed |= flags_.part(at) & ~less_one(state.part(at), at);
    }
    return zero_lanes(borrowed) != first_lanes(kLanes);
  }

  // Finds the singles and any contradiction. A single is a field that still has its flag, and that
  // becomes empty when its lowest candidate bit is cleared.
  Tally tally(const State& state) const {
    Tally tally{has_empty(state), {}};
#pragma GCC unroll 8
    for (int at = 0; at < State::kParts; ++at) {
      const Lanes bits = state.part(at), rest = bits & less_one(bits, at);
      tally.singles.set_part(at, bits & flags_.part(at) & ~less_one(rest, at));
    }
    return tally;
  }

  // Returns the candidate of the first variable that is flagged in `singles`, or `none()` if there
  // is no such variable. It does not branch. If some variable is empty, the result may be any
  // candidate.
  int first_single(const State& state, const State& singles) const {
    const u64 used = singles.words_in_use();
    const int word = lowest_bit(used | u64{1} << (Words - 1));
    const u64 flags = singles.words[word], below = state.words[word] & (flags - 1) & ~flags;
    const int candidate = candidates_[64 * word + highest_bit(below | 1)];
    return used ? candidate : none();
  }

  // Calls `take(candidate)` for the variables that are flagged in `singles`, only once for a
  // candidate that is the single of several. No variable may be empty.
  template <class Take>
  void each_single(const State state, State singles, Take&& take) const {
    while (singles) {
      const int single = first_single(state, singles);
      singles &= placing_[single];
      take(single);
    }
  }

  // Calls `take(candidate)` for each candidate that is placed in `after` but not in `before`.
  template <class Take>
  void each_placed(const State& before, const State& after, Take&& take) const {
    each_single(after, (before - after) & flags_, take);
  }

  // Places singles until there are none. Returns false at a contradiction.
  bool propagate(State& state) const {
    while (true) {
      const Tally seen = tally(state);
      if (seen.has_empty) return false;
      if (!seen.singles) return true;
      state &= placing_[first_single(state, seen.singles)];
    }
  }

 private:
  // Gives each candidate its four bits.
  void lay_out(const Packing& packing) {
    u16 next[Packing::kVariables];
    std::ranges::copy(packing.starts, next);
    for (int candidate = 0; candidate < count_; ++candidate) {
      const int cell = packing.variables[candidate][0];
      cell_bits_[candidate] = next[cell];
      cell_flags_[candidate] = packing.flag(cell);
      for (const int variable : packing.variables[candidate]) {
        lowest_.insert(packing.starts[variable]);
        flags_.insert(packing.flag(variable));
        own_[candidate].insert(next[variable]);
        candidates_[next[variable]++] = candidate;
      }
    }
  }

  // Subtracts 1 from every field in `bits`, which is part `at` of a state. The flags are set first,
  // so that no field borrows from the next.
  Lanes less_one(Lanes bits, int at) const { return (bits | flags_.part(at)) - lowest_.part(at); }

  State start_{}, flags_{}, lowest_{};  // The first state, all flags, and each field's lowest bit.
  int count_;
  std::vector<State> own_, placing_;  // For each candidate: its four bits, and its `placing` mask.
  u16 candidates_[64 * Words] = {};   // For each bit: the candidate that it stands for.
  // For each candidate: the position of its bit in its cell's field, and of that field's flag.
  u16 cell_bits_[729], cell_flags_[729];
};

}  // namespace cluehunt::VARIANT
