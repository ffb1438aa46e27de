// The open variables of a puzzle, packed so that singles and contradictions show in a few steps.
//
// A variable is a cell, or a digit in a row, a column or a box. Each gets a field of bits: one for
// each of its candidates, and above those a flag that is set until one of them is placed. So a
// candidate has four bits, in four fields, and placing it is one AND with a mask that is worked out
// beforehand. A subtraction across all the fields then shows which are empty or have one bit left.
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

// Some words of bits. The operators are those of sets.
template <int Words>
struct alignas(64) Fields {
  static constexpr int kParts = Words / kLanes;

  u64 words[Words];

  Lanes part(int at) const { return load(words + kLanes * at); }
  void set_part(int at, Lanes value) { store(words + kLanes * at, value); }

  bool has(int bit) const { return words[bit >> 6] >> (bit & 63) & 1; }
  void insert(int bit) { words[bit >> 6] |= u64{1} << (bit & 63); }

  // The set in which each part is `combine` of this one's and the other's.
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

  // A mask with bit i set if word i is not 0.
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

// Where each open variable's field lies. Candidates are numbered from 0 without gaps.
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

  int count = 0, words;
  u16 indices[729];                   // Each candidate's index in `Places`.
  std::array<u16, 4> variables[729];  // Each candidate's variables, its cell first.
  u8 sizes[kVariables] = {};
  u16 starts[kVariables] = {};
};

// The masks that act on states. A state is a `Fields`: the candidates that are left, and the flags.
template <int Words>
class Variables {
 public:
  using State = Fields<Words>;

  // What one look at all the fields shows.
  struct Tally {
    bool has_empty;
    State singles;  // The flags of the variables that have one candidate, which is not yet placed.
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
  // Stands for no candidate. Placing it changes nothing.
  int none() const { return count_; }
  const State& start() const { return start_; }

  // ANDed with a state, this places the candidate.
  const State& placing(int candidate) const { return placing_[candidate]; }
  void erase(State& state, int candidate) const { state -= own_[candidate]; }
  // Clears the flags of a single, so that it is not reported again, but does not place it.
  void pass_over(State& state, int candidate) const { state -= flags_ - placing_[candidate]; }

  bool is_solved(const State& state) const { return !(state & flags_); }
  bool has(const State& state, int candidate) const { return state.has(cell_bits_[candidate]); }
  bool is_open(const State& state, int candidate) const {
    return int{has(state, candidate)} & state.has(cell_flags_[candidate]);  // With no branch.
  }

  // Taking 1 from a field clears its flag only if it has no candidate to borrow from.
  bool has_empty(const State& state) const {
    Lanes borrowed{};
#pragma GCC unroll 8
    for (int at = 0; at < State::kParts; ++at) {
      borrowed |= flags_.part(at) & ~less_one(state.part(at), at);
    }
    return zero_lanes(borrowed) != first_lanes(kLanes);
  }

  // A single is a field that is empty once its lowest candidate is gone.
  Tally tally(const State& state) const {
    Tally tally{has_empty(state), {}};
#pragma GCC unroll 8
    for (int at = 0; at < State::kParts; ++at) {
      const Lanes bits = state.part(at), rest = bits & less_one(bits, at);
      tally.singles.set_part(at, bits & flags_.part(at) & ~less_one(rest, at));
    }
    return tally;
  }

  // The candidate of the first of the `singles`, or `none()`. It does not branch. If some variable
  // is empty, it may give any candidate.
  int first_single(const State& state, const State& singles) const {
    const u64 used = singles.words_in_use();
    const int word = lowest_bit(used | u64{1} << (Words - 1));
    const u64 flags = singles.words[word], below = state.words[word] & (flags - 1) & ~flags;
    const int candidate = candidates_[64 * word + highest_bit(below | 1)];
    return used ? candidate : none();
  }

  // Calls `take(candidate)` once for each of the `singles`. No variable may be empty.
  template <class Take>
  void each_single(const State state, State singles, Take&& take) const {
    while (singles) {
      const int single = first_single(state, singles);
      singles &= placing_[single];
      take(single);
    }
  }

  // Calls `take(candidate)` for each that was placed on the way from one state to the other.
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

  // Takes 1 from every field. The flags are set first, so that none borrows from the next.
  Lanes less_one(Lanes bits, int at) const { return (bits | flags_.part(at)) - lowest_.part(at); }

  State start_{}, flags_{}, lowest_{};
  int count_;
  std::vector<State> own_, placing_;  // By candidate: its four bits, and what placing it leaves.
  u16 candidates_[64 * Words] = {};   // By bit.
  u16 cell_bits_[729], cell_flags_[729];
};

}  // namespace cluehunt::VARIANT
