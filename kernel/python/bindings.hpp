// The Python bindings of one variant of the kernel. src/cluehunt/_kernel.pyi describes each
// function.
//
// A binding only unpacks its arrays, releases the GIL and calls the kernel. Nearly all bindings
// take a whole batch, so the cost of a call from Python is paid once for many puzzles.
#pragma once

#include "python/arrays.hpp"
#include "python/random_bindings.hpp"
#include "python/walk_bindings.hpp"
#include "base/cancellation.hpp"
#include "base/finds.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "canon/canonicaliser.hpp"
#include "lists/distance.hpp"
#include "lists/key_text.hpp"
#include "lists/keys.hpp"
#include "lists/subset_keys.hpp"
#include "moves/minimiser.hpp"
#include "moves/swaps.hpp"
#include "moves/twins.hpp"
#include "moves/unavoidable.hpp"
#include "near/neighbourhood.hpp"
#include "near/step_batch.hpp"
#include "patterns/fill.hpp"
#include "patterns/orbit_move.hpp"
#include "patterns/symmetries.hpp"
#include "rating/ratings.hpp"
#include "rating/tridagon.hpp"
#include "scan/scan.hpp"
#include "solve/board.hpp"
#include "solve/singles.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

inline void bind_solving(nb::module_& module) {
  module.def("clashes", [](BatchIn batch, const CancelToken& cancel) {
    return map_puzzles<u8>(batch, cancel,
                           [](auto& puzzle, WorkCounter&) { return u8{has_clash(puzzle)}; });
  });
  module.def("judge", [](BatchIn batch, const CancelToken& cancel) {
    return map_puzzles<u8>(batch, cancel, judge);
  });
  module.def("count", [](BatchIn batch, const CancelToken& cancel, u64 limit) {
    return map_puzzles<u64>(batch, cancel, [&](auto& puzzle, WorkCounter& work) {
      return count_solutions(Board(puzzle), limit, work);
    });
  });
  module.def("solve", [](BatchIn batch, const CancelToken& cancel) {
    return map_puzzles<u8>(batch, cancel, [](auto& puzzle, WorkCounter& work) {
      Puzzle grid{};
      const u8 count = count_solutions(Board(puzzle), 2, work, &grid);
      std::array<u8, 82> row;
      *std::copy(grid.begin(), grid.end(), row.begin()) = count;
      return row;
    });
  });
  module.def("solutions",
             [](BatchIn batch, const CancelToken& cancel, u64 limit, BytesIn forbidden) {
               if (forbidden.size() != 729) throw nb::value_error("wrong shape");
               return to_array<u8>(without_gil(cancel, [&](WorkCounter& work) {
                 return list_solutions(single_puzzle(batch), forbidden.data(), limit, work);
               }));
             });
  module.def("witnesses", [](BatchIn batch, const CancelToken& cancel) {
    return to_array<u8>(without_gil(
        cancel, [&](WorkCounter& work) { return find_witnesses(single_puzzle(batch), work); }));
  });
  module.def("expand", [](BatchIn batch, const CancelToken& cancel) {
    return map_puzzles<u8>(batch, cancel, expand);
  });
}

inline void bind_ratings(nb::module_& module) {
  module.def("rate", [](BatchIn batch, const CancelToken& cancel, std::int8_t most_depth,
                        std::int8_t most_length) {
    return map_puzzles<std::int8_t>(batch, cancel, [&](auto& puzzle, WorkCounter& work) {
      return rate(puzzle, {most_depth, most_length}, work);
    });
  });
  module.def("guardians", [](BatchIn batch, const CancelToken& cancel) {
    return map_puzzles<std::int8_t>(batch, cancel, guardians);
  });
  module.def("tridagon", [](BatchIn batch, const CancelToken& cancel) {
    return map_puzzles<u8>(batch, cancel, tridagon_of);
  });
  module.def("count_by_guardians", [](BatchIn batch, const CancelToken& cancel) {
    return map_puzzles<u8>(batch, cancel, count_by_guardians);
  });
}

inline void bind_symmetry(nb::module_& module) {
  module.def("canon", [](BatchIn batch, const CancelToken& cancel, u8 form) {
    Canonicaliser canonicaliser;
    return map_puzzles<u8>(batch, cancel, [&](auto& puzzle, WorkCounter& work) {
      return canonicaliser.form(Form(form), puzzle, work);
    });
  });
  module.def("transforms", [](BatchIn batch, const CancelToken& cancel, u8 form) {
    Canonicaliser canonicaliser;
    return map_puzzles<u8>(batch, cancel, [&](auto& puzzle, WorkCounter& work) {
      canonicaliser.form(Form(form), puzzle, work);
      return canonicaliser.best().transform();
    });
  });
  module.def("automorphisms", [](BatchIn batch, const CancelToken& cancel) {
    Canonicaliser canonicaliser;
    return map_puzzles<u32>(batch, cancel, [&](auto& puzzle, WorkCounter& work) {
      work.add(16);
      return canonicaliser.automorphisms(puzzle);
    });
  });
}

inline void bind_moves(nb::module_& module) {
  module.def("twins", [](BatchIn batch, const CancelToken& cancel, bool redundant_too, u64 limit) {
    return map_finds(batch, cancel, [&](Puzzles puzzles, WorkCounter& work) {
      return find_twins(puzzles, redundant_too, limit, work);
    });
  });
  module.def("unavoidable", [](BatchIn batch, const CancelToken& cancel, int size) {
    return map_finds(batch, cancel, [&](Puzzles grids, WorkCounter& work) {
      return find_unavoidable(grids, size, work);
    });
  });
  module.def(
      "swaps",
      [](BatchIn batch, const CancelToken& cancel, int size, std::optional<int> least, u64 memory) {
        return map_finds(batch, cancel, [&](Puzzles puzzles, WorkCounter& work) {
          return find_swaps(puzzles, size, least, memory / kBytesPerResult, work);
        });
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("minimize", [](BatchIn batch, const CancelToken& cancel, int least, u64 memory) {
    return map_finds(batch, cancel, [&](Puzzles puzzles, WorkCounter& work) {
      return find_minimal(puzzles, least, memory / kBytesPerResult, work);
    });
  });
}

inline void bind_patterns(nb::module_& module) {
  module.def("symmetries", [](BatchIn batch, const CancelToken& cancel) {
    return map_puzzles<u8>(batch, cancel, symmetries);
  });
  module.def("symmetric_transforms", [](BatchIn batch, const CancelToken& cancel, u8 kind) {
    return map_puzzles<u8>(batch, cancel, [&](auto& puzzle, WorkCounter&) {
      return symmetric_transform(puzzle, Symmetry(kind));
    });
  });
  module.def("fill", [](BatchIn batch, const CancelToken& cancel, bool relabels, u64 part,
                        u64 parts, u64 memory) {
    return map_finds(batch, cancel, [&](Puzzles puzzles, WorkCounter& work) {
      return Filler({part, parts}, memory / kBytesPerResult, work).fill(puzzles, relabels);
    });
  });
  module.def("change", [](BatchIn batch, const CancelToken& cancel, int most, u64 part, u64 parts,
                          u64 memory) {
    return map_finds(batch, cancel, [&](Puzzles puzzles, WorkCounter& work) {
      return Filler({part, parts}, memory / kBytesPerResult, work).change(puzzles, most);
    });
  });
  module.def("replace_orbits", [](BatchIn batch, const CancelToken& cancel, u8 kind, int minus,
                                  int plus, u64 part, u64 parts, u64 memory) {
    return map_finds(batch, cancel, [&](Puzzles puzzles, WorkCounter& work) {
      Filler filler({part, parts}, memory / kBytesPerResult, work);
      return OrbitMove{Symmetry(kind), minus, plus}.run(puzzles, filler);
    });
  });
}

inline void bind_scan(nb::module_& module) {
  nb::class_<Scan>(module, "Scan")
      .def("__init__",
           [](Scan* self, BatchIn grid, BatchIn allowed, const CancelToken& cancel, int most) {
             const Puzzle whole = single_puzzle(grid), some = single_puzzle(allowed);
             without_gil(cancel, [&](WorkCounter& work) {
               new (self) Scan(whole, clue_cells(some), most, work);
             });
           })
      .def("search",
           [](Scan& self, const CancelToken& cancel) {
             without_gil(cancel, [&](WorkCounter& work) { self.search(work); });
           })
      .def("progress", &Scan::progress)
      .def("take", [](Scan& self) { return to_array<u8>(self.take()); });
}

inline void bind_step(nb::module_& module) {
  module.def("step", [](BatchIn batch, const CancelToken& cancel, BytesIn plus, WantedIn wanted,
                        u64 memory) {
    if (plus.size() != batch.shape(0)) throw nb::value_error("wrong shape");
    StepFinds found = without_gil(cancel, [&](WorkCounter& work) {
      return StepBatch(wanted_of(wanted), memory, work).run(puzzles_of(batch), plus.data());
    });
    return nb::make_tuple(to_arrays(std::move(found.finds)),
                          to_array<u64>(std::move(found.solutions)));
  });
}

inline void bind_neighbourhood(nb::module_& module) {
  // Wraps a stage of building the table, so that it runs without the GIL.
  const auto stage = [](void (Neighbourhood::*run)(WorkCounter&)) {
    return [run](Neighbourhood& self, const CancelToken& cancel) {
      without_gil(cancel, [&](WorkCounter& work) { (self.*run)(work); });
    };
  };
  nb::class_<Neighbourhood>(module, "Neighbourhood")
      .def("__init__",
           [](Neighbourhood* self, int plus, WantedIn wanted, u8 method, u64 memory) {
             new (self) Neighbourhood(plus, wanted_of(wanted), Method(method), memory);
           })
      .def("search_each",
           [](Neighbourhood& self, BatchIn batch, const CancelToken& cancel, BytesIn minus) {
             if (minus.size() != batch.shape(0)) throw nb::value_error("wrong shape");
             return map_finds(batch, cancel, [&](Puzzles parents, WorkCounter& work) {
               return find_near(parents, minus.data(), self, work);
             });
           })
      .def("reset",
           [](Neighbourhood& self, BatchIn parent, const CancelToken& cancel, int minus) {
             const Puzzle puzzle = single_puzzle(parent);
             without_gil(cancel, [&](WorkCounter& work) { self.reset(puzzle, minus, work); });
           })
      .def("progress", &Neighbourhood::progress)
      .def("gave_up", &Neighbourhood::gave_up)
      .def("grid_count", &Neighbourhood::grid_count)
      .def("table_too_large", &Neighbourhood::table_too_large)
      .def("list", stage(&Neighbourhood::list))
      .def("file", stage(&Neighbourhood::file))
      .def("unite", stage(&Neighbourhood::unite))
      .def("search", [](Neighbourhood& self, const CancelToken& cancel) {
        return to_array<u8>(
            without_gil(cancel, [&](WorkCounter& work) { return self.search(work); }));
      });
}

inline void bind_distances(nb::module_& module) {
  module.def("align", [](BatchIn pairs, const CancelToken& cancel, int most) {
    return to_array<u8>(without_gil(cancel, [&](WorkCounter& work) {
      const Puzzles puzzles = puzzles_of(pairs);
      std::vector<std::array<u8, 29>> rows(puzzles.size() / 2);
      for (std::size_t at = 0; at < rows.size(); ++at) {
        rows[at] = align(puzzles[2 * at], puzzles[2 * at + 1], most, work);
      }
      return rows;
    }));
  });
  module.def("subset_keys", [](BatchIn batch, const CancelToken& cancel, int minus, int index_bits,
                               u64 pass, u64 passes) {
    return to_array<u64>(without_gil(cancel, [&](WorkCounter& work) {
      return subset_keys(puzzles_of(batch), minus, index_bits, pass, passes, work);
    }));
  });
}

// Binds the functions on keys. Callers give them one block of a list at a time, so they finish too
// quickly to need cancelling.
inline void bind_keys(nb::module_& module) {
  static const CancelToken never;
  module.def("count_ascending", [](BytesIn keys) {
    return without_gil(never, [&](WorkCounter&) { return count_ascending(keys_of(keys)); });
  });
  module.def("sort_distinct", [](BytesIn keys) {
    return to_array<u8>(
        without_gil(never, [&](WorkCounter&) { return sort_distinct(keys_of(keys)); }));
  });
  module.def("merge", [](BytesIn left, BytesIn right, int keep) {
    auto merged = without_gil(
        never, [&](WorkCounter&) { return merge(keys_of(left), keys_of(right), keep); });
    return nb::make_tuple(to_array<u8>(std::move(merged.keys)), merged.left_used,
                          merged.right_used);
  });
  module.def("read_lines", [](BytesIn text) {
    return to_array<u8>(
        without_gil(never, [&](WorkCounter&) { return read_lines({text.data(), text.size()}); }));
  });
  module.def("write_lines", [](BytesIn keys, bool bare) {
    return to_array<u8>(
        without_gil(never, [&](WorkCounter&) { return write_lines(keys_of(keys), bare); }));
  });
}

// Fills the variant's submodule. It is not inline, because python/module.cpp calls it.
void bind(nb::module_ module) {
  bind_keys(module);
  bind_solving(module);
  bind_ratings(module);
  bind_symmetry(module);
  bind_moves(module);
  bind_neighbourhood(module);
  bind_step(module);
  bind_walk(module);
  bind_patterns(module);
  bind_random(module);
  bind_scan(module);
  bind_distances(module);
}

}  // namespace cluehunt::VARIANT
