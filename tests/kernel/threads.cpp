// Runs everything that the kernel's threads share, for ThreadSanitizer. `make sanitize-threads`
// builds and runs it. It is a program of its own, because Python is not built with the sanitizer.

#define VARIANT portable
#include <cstdio>
#include <thread>

#include "near/neighbourhood.hpp"
#include "scan/scan.hpp"
#include "walk/stretch.hpp"
#include "walk/walk_step.hpp"

void cluehunt::check_signals() {}

namespace cluehunt::portable {

constexpr int kThreads = 3;

static Puzzle parsed(const char* text) {
  Puzzle puzzle;
  for (int cell = 0; cell < 81; ++cell) puzzle[cell] = text[cell] == '.' ? 0 : text[cell] - '0';
  return puzzle;
}

static const Puzzle kDense =
    parsed("...........1.23.4523..456.1....578....84....737...8514.1..724.8.8.5...7272..84156");
static const Puzzle kSparse =
    parsed("5..2...3.9....8....7....2........8.54...6...3....49..7.1.9.......375.6....6......");

// Calls `work` once on each thread, while this one calls `watch` again and again.
static void side_by_side(auto&& work, auto&& watch) {
  std::atomic<int> running = kThreads;
  std::vector<std::jthread> threads;
  for (int count = 0; count < kThreads; ++count) {
    threads.emplace_back([&] {
      WorkCounter counter(nullptr);
      work(counter);
      running.fetch_sub(1, std::memory_order_relaxed);
    });
  }
  do {
    watch();
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  } while (running.load(std::memory_order_relaxed));
}

// The stretches read one tree and one filter, while the filter is added to and doubles.
static bool walks_share_a_filter() {
  const WalkRule rule{{0, 0.2, 0.4, 0.5, 0.6, 0.7}, 1, 37.6, 35, 37.5, 0.2, 0.2, 0.2};
  const Node root{key_of(kDense), 39, 1, false, kNoParent, 39, 0};
  const Wanted none{};
  Filter filter(16 << 20);
  std::mt19937_64 random;
  std::vector<u64> others(1 << 16);
  std::atomic<u64> steps = 0;
  side_by_side(
      [&](WorkCounter& work) {
        WalkStep step(rule, 1 << 30, work);
        Stretch stretch(rule, none, filter, WalkTree({&root, 1}, {}), {37.4, 0}, step);
        steps += stretch.run({600, 20, 1000}).fingerprints.size();
      },
      [&] {
        std::ranges::generate(others, std::ref(random));
        filter.add(others);
      });
  return steps == 20 * kThreads;
}

static bool threads_share_a_search(Method method, int minus) {
  Wanted minimal;
  minimal.most_solutions.fill(1);
  Neighbourhood search(2, minimal, method, 1 << 30);
  WorkCounter own(nullptr);
  std::atomic<u64> results = 0;
  volatile double progress;  // It is volatile so that the compiler keeps the calls.
  const auto watch = [&] { progress = search.progress(); };
  search.reset(kDense, minus, own);
  side_by_side([&](WorkCounter& work) { search.list(work); }, watch);
  search.file(own);
  side_by_side([&](WorkCounter& work) { search.unite(work); }, watch);
  side_by_side([&](WorkCounter& work) { results += search.search(work).size(); }, watch);
  return results > 0;
}

// Only a few cells are allowed besides those of the puzzle, so the scan is short.
static bool threads_share_a_scan() {
  WorkCounter own(nullptr);
  Puzzle grid;
  count_solutions(Board(kSparse), 1, own, &grid);
  Scan scan(grid, clue_cells(kSparse) | Cells{0xffff, 0}, count_clues(kSparse), own);
  std::size_t finds = 0;
  side_by_side([&](WorkCounter& work) { scan.search(work); }, [&] { finds += scan.take().size(); });
  return finds + scan.take().size() > 0;
}

}  // namespace cluehunt::portable

int main() {
  using namespace cluehunt::portable;
  const bool all_ran = walks_share_a_filter() && threads_share_a_search(kTable, 2) &&
                       threads_share_a_search(kSolver, 1) && threads_share_a_scan();
  std::puts(all_ran ? "All the shared searches ran to their end." : "A search ended too soon.");
  return !all_ran;
}
