// One variant's functions as Python sees them. _kernel.pyi describes each.
#pragma once

#include "python/arrays.hpp"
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
#include "solve/board.hpp"
#include "solve/singles.hpp"
#include "solve/solver.hpp"
#include "solve/verdict.hpp"

namespace cluehunt::VARIANT {

inline void bind_solving(nb::module_& module) {
  module.def("clashes", [](BatchIn batch, const CancelToken& cancel) {
    return map_puzzles<u8>(batch, cancel,
                           [](auto& puzzle, Pulse&) { return u8{has_clash(puzzle)}; });
  });
  module.def("judge", [](BatchIn batch, const CancelToken& cancel) {
    return map_puzzles<u8>(batch, cancel, judge);
  });
  module.def("count", [](BatchIn batch, const CancelToken& cancel, u64 limit) {
    return map_puzzles<u64>(batch, cancel, [&](auto& puzzle, Pulse& pulse) {
      return count_solutions(Board(puzzle), limit, pulse);
    });
  });
  module.def("solve", [](BatchIn batch, const CancelToken& cancel) {
    return map_puzzles<u8>(batch, cancel, [](auto& puzzle, Pulse& pulse) {
      Puzzle grid{};
      const u8 count = count_solutions(Board(puzzle), 2, pulse, &grid);
      std::array<u8, 82> row;
      *std::copy(grid.begin(), grid.end(), row.begin()) = count;
      return row;
    });
  });
  module.def("solutions",
             [](BatchIn batch, const CancelToken& cancel, u64 limit, BytesIn forbidden) {
               if (forbidden.size() != 729) throw nb::value_error("wrong shape");
               return to_array<u8>(released(cancel, [&](Pulse& pulse) {
                 return list_solutions(only_puzzle(batch), forbidden.data(), limit, pulse);
               }));
             });
  module.def("witnesses", [](BatchIn batch, const CancelToken& cancel) {
    return to_array<u8>(
        released(cancel, [&](Pulse& pulse) { return find_witnesses(only_puzzle(batch), pulse); }));
  });
  module.def("expand", [](BatchIn batch, const CancelToken& cancel) {
    return map_puzzles<u8>(batch, cancel, expand);
  });
  module.def("depth", [](BatchIn batch, const CancelToken& cancel) {
    return map_puzzles<std::int8_t>(batch, cancel, trial_depth);
  });
}

inline void bind_symmetry(nb::module_& module) {
  module.def("canon", [](BatchIn batch, const CancelToken& cancel, u8 form) {
    Canonicaliser canonicaliser;
    return map_puzzles<u8>(batch, cancel, [&](auto& puzzle, Pulse& pulse) {
      return canonicaliser.form(Form(form), puzzle, pulse);
    });
  });
  module.def("transforms", [](BatchIn batch, const CancelToken& cancel, u8 form) {
    Canonicaliser canonicaliser;
    return map_puzzles<u8>(batch, cancel, [&](auto& puzzle, Pulse& pulse) {
      canonicaliser.form(Form(form), puzzle, pulse);
      return canonicaliser.best().transform();
    });
  });
  module.def("automorphisms", [](BatchIn batch, const CancelToken& cancel) {
    Canonicaliser canonicaliser;
    return map_puzzles<u32>(batch, cancel, [&](auto& puzzle, Pulse& pulse) {
      pulse.beat(16);
      return canonicaliser.automorphisms(puzzle);
    });
  });
}

inline void bind_moves(nb::module_& module) {
  module.def("twins", [](BatchIn batch, const CancelToken& cancel, bool redundant_too, u64 limit) {
    return map_finds(batch, cancel, [&](Puzzles puzzles, Pulse& pulse) {
      return find_twins(puzzles, redundant_too, limit, pulse);
    });
  });
  module.def("unavoidable", [](BatchIn batch, const CancelToken& cancel, int size) {
    return map_finds(batch, cancel, [&](Puzzles grids, Pulse& pulse) {
      return find_unavoidable(grids, size, pulse);
    });
  });
  module.def(
      "swaps",
      [](BatchIn batch, const CancelToken& cancel, int size, std::optional<int> least, u64 memory) {
        return map_finds(batch, cancel, [&](Puzzles puzzles, Pulse& pulse) {
          return find_swaps(puzzles, size, least, memory / kBytesPerResult, pulse);
        });
      },
      nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("minimize", [](BatchIn batch, const CancelToken& cancel, int least, u64 memory) {
    return map_finds(batch, cancel, [&](Puzzles puzzles, Pulse& pulse) {
      return find_minimal(puzzles, least, memory / kBytesPerResult, pulse);
    });
  });
}

inline void bind_neighbourhood(nb::module_& module) {
  const auto stage = [](void (Neighbourhood::*run)(Pulse&)) {
    return [run](Neighbourhood& self, const CancelToken& cancel) {
      released(cancel, [&](Pulse& pulse) { (self.*run)(pulse); });
    };
  };
  nb::class_<Neighbourhood>(module, "Neighbourhood")
      .def("__init__", [](Neighbourhood* self, int plus, u8 method,
                          u64 memory) { new (self) Neighbourhood(plus, Method(method), memory); })
      .def("search_each",
           [](Neighbourhood& self, BatchIn batch, const CancelToken& cancel, BytesIn minus) {
             if (minus.size() != batch.shape(0)) throw nb::value_error("wrong shape");
             return map_finds(batch, cancel, [&](Puzzles parents, Pulse& pulse) {
               return find_near(parents, minus.data(), self, pulse);
             });
           })
      .def("reset", [](Neighbourhood& self, BatchIn parent,
                       int minus) { self.reset(only_puzzle(parent), minus); })
      .def("gave_up", &Neighbourhood::gave_up)
      .def("list", stage(&Neighbourhood::list))
      .def("file", stage(&Neighbourhood::file))
      .def("unite", stage(&Neighbourhood::unite))
      .def("search", [](Neighbourhood& self, const CancelToken& cancel) {
        return to_array<u8>(released(cancel, [&](Pulse& pulse) { return self.search(pulse); }));
      });
}

inline void bind_distances(nb::module_& module) {
  module.def("align", [](BatchIn pairs, const CancelToken& cancel, int most) {
    return to_array<u8>(released(cancel, [&](Pulse& pulse) {
      const Puzzles puzzles = puzzles_of(pairs);
      std::vector<std::array<u8, 29>> rows(puzzles.size() / 2);
      for (std::size_t at = 0; at < rows.size(); ++at) {
        rows[at] = align(puzzles[2 * at], puzzles[2 * at + 1], most, pulse);
      }
      return rows;
    }));
  });
  module.def("subset_keys", [](BatchIn batch, const CancelToken& cancel, int minus, int index_bits,
                               u64 pass, u64 passes) {
    return to_array<u64>(released(cancel, [&](Pulse& pulse) {
      return subset_keys(puzzles_of(batch), minus, index_bits, pass, passes, pulse);
    }));
  });
}

// These are given a block at a time, and are too quick to need cancelling.
inline void bind_keys(nb::module_& module) {
  static const CancelToken never;
  module.def("count_ascending", [](BytesIn keys) {
    return released(never, [&](Pulse&) { return count_ascending(keys_of(keys)); });
  });
  module.def("sort_distinct", [](BytesIn keys) {
    return to_array<u8>(released(never, [&](Pulse&) { return sort_distinct(keys_of(keys)); }));
  });
  module.def("merge", [](BytesIn left, BytesIn right, int keep) {
    auto merged =
        released(never, [&](Pulse&) { return merge(keys_of(left), keys_of(right), keep); });
    return nb::make_tuple(to_array<u8>(std::move(merged.keys)), merged.left_used,
                          merged.right_used);
  });
  module.def("read_lines", [](BytesIn text) {
    return to_array<u8>(
        released(never, [&](Pulse&) { return read_lines({text.data(), text.size()}); }));
  });
  module.def("write_lines", [](BytesIn keys, bool bare) {
    return to_array<u8>(released(never, [&](Pulse&) { return write_lines(keys_of(keys), bare); }));
  });
}

void bind(nb::module_ module) {
  bind_keys(module);
  bind_solving(module);
  bind_symmetry(module);
  bind_moves(module);
  bind_neighbourhood(module);
  bind_distances(module);
}

}  // namespace cluehunt::VARIANT
