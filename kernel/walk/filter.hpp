// Remembers which puzzles the walks have stepped on, in four bytes for each puzzle.
//
// A puzzle is identified by its fingerprint, a 64-bit hash. The low 32 bits choose one of the
// table's parts. The high 32 bits are the tag that is stored, and the tag's leading bits choose a
// bucket in that part. A bucket is one cache line of 16 tags. So the table can double in place, by
// splitting each bucket on the next bit of its tags, and a short hunt touches little of the memory
// that it is allowed.
//
// Once the table has grown to its memory limit, a full bucket forgets its oldest tag, which only
// means that a step may be repeated. With 500 million fingerprints in 4 GB, about one new puzzle in
// 500,000 is mistaken for an old one. Such a mistake affects only where the walks step: every
// minimal result still goes to the campaign's database, which is exact.
#pragma once

#include "base/buffer.hpp"
#include "base/library.hpp"
#include "base/types.hpp"

namespace cluehunt::VARIANT {

// Returns a 64-bit hash of `key` that is the same on every machine. Campaigns store these
// fingerprints, so this function must never change.
inline u64 fingerprint_of(const Key& key) {
  u64 words[6] = {}, mixed = 0;
  std::memcpy(words, key.data(), key.size());
  for (u64 word : words) {
    mixed ^= word;
    for (u64 multiplier : {u64{0x9E3779B97F4A7C15}, u64{0xD1342543DE82EF95}}) {
      mixed *= multiplier;
      mixed ^= mixed >> 32;
    }
  }
  return mixed;
}

// A set of fingerprints that grows to at most `memory` bytes. Any number of threads may call its
// functions at once.
class Filter {
 public:
  explicit Filter(u64 memory) {
    const u64 buckets = std::max<u64>(memory / sizeof(Bucket), 1);
    most_splits_ = std::max(int(std::bit_width(buckets - 1)) - kPartBits, 0);
    parts_ = buckets >> most_splits_;
    buckets_.reserve(parts_ << most_splits_);
    std::fill_n(buckets_.data(), parts_, Bucket{});
  }

  bool has(u64 fingerprint) const {
    const std::shared_lock lock(mutex_);
    return bucket_of(fingerprint).has(tag_of(fingerprint));
  }

  void add(std::span<const u64> fingerprints) {
    // A bucket is seldom in the CPU's cache, so it is prefetched this many fingerprints ahead.
    constexpr std::size_t kAhead = 24;
    Buffer<u64> sorted;
    if (fingerprints.size() >= kFewestToSort) fingerprints = by_region(fingerprints, sorted);
    const std::unique_lock lock(mutex_);
    const u64 tags = added_ + fingerprints.size();
    while (tags > kTagsPerBucket * (parts_ << splits_) && splits_ < most_splits_) split();
    for (std::size_t at = 0; at < fingerprints.size(); ++at) {
      __builtin_prefetch(&bucket_of(fingerprints[std::min(at + kAhead, fingerprints.size() - 1)]));
      added_ += bucket_of(fingerprints[at]).add(tag_of(fingerprints[at]));
    }
  }

 private:
  // The table has up to 2^`kPartBits` parts, which `by_region` groups into 2^`kRegionBits` regions.
  static constexpr int kPartBits = 16, kRegionBits = 9;
  // The table doubles when its buckets average more tags than this. At this average, one tag in
  // 20,000 has been dropped from a full bucket.
  static constexpr u64 kTagsPerBucket = 6;
  static constexpr std::size_t kFewestToSort = 1 << 16;

  // The tags run from the newest to the oldest, and 0 marks a free slot.
  struct alignas(64) Bucket {
    std::array<u32, 16> tags;

    bool has(u32 tag) const {
      u32 matches = 0;
#pragma GCC unroll 1  // The compiler vectorises the loop only if it has not unrolled it.
      for (u32 other : tags) matches += other == tag;
      return matches;
    }

    // Puts `tag` in front, which drops the oldest tag if the bucket is full. Returns false if `tag`
    // was there already.
    bool add(u32 tag) {
      if (has(tag)) return false;
      const std::array<u32, 16> old = tags;
      std::memcpy(&tags[1], &old[0], sizeof tags - sizeof tag);
      tags[0] = tag;
      return true;
    }
  };

  static u32 tag_of(u64 fingerprint) { return std::max<u32>(fingerprint >> 32, 1); }

  u64 part_of(u64 fingerprint) const { return u32(fingerprint) * parts_ >> 32; }

  Bucket& bucket_of(u64 fingerprint) const {
    return buckets_[(part_of(fingerprint) << 32 | tag_of(fingerprint)) >> (32 - splits_)];
  }

  // Copies `fingerprints` into `sorted`, grouped by the region of the table that they belong to,
  // and in their original order within each region. Adding them in a random order to a table of
  // gigabytes would spend most of the time on page-table lookups.
  std::span<const u64> by_region(std::span<const u64> fingerprints, Buffer<u64>& sorted) const {
    const auto region_of = [&](u64 one) { return part_of(one) >> (kPartBits - kRegionBits); };
    std::array<std::size_t, 1 << kRegionBits> next{};
    for (u64 fingerprint : fingerprints) ++next[region_of(fingerprint)];
    std::size_t start = 0;
    for (std::size_t& slot : next) slot = std::exchange(start, start + slot);
    sorted.reserve(fingerprints.size());
    for (u64 fingerprint : fingerprints) sorted[next[region_of(fingerprint)]++] = fingerprint;
    return {sorted.data(), fingerprints.size()};
  }

  // Doubles the table in place, by splitting bucket n into buckets 2n and 2n + 1. It goes from the
  // last bucket to the first, so that each bucket is read before it is overwritten.
  void split() {
    const int bit = 31 - splits_;
    for (u64 at = parts_ << splits_++; at--;) {
      const Bucket old = buckets_[at];
      Bucket* const halves = &buckets_[2 * at];
      halves[0] = halves[1] = {};
      u32 sizes[2] = {};
      // Free slots hold 0 and come last, so they land harmlessly after the tags of `halves[0]`.
      for (u32 tag : old.tags) halves[tag >> bit & 1].tags[sizes[tag >> bit & 1]++] = tag;
    }
  }

  mutable std::shared_mutex mutex_;
  Buffer<Bucket> buckets_;  // The system gives memory only to the pages that are touched.
  u64 parts_, added_ = 0;
  int splits_ = 0, most_splits_;  // Each part has 2 to the power of `splits_` buckets.
};

}  // namespace cluehunt::VARIANT
