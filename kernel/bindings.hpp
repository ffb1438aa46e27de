// One variant's functions as Python sees them. _kernel.pyi describes each.
#pragma once

namespace cluehunt::VARIANT {

inline void bind_solving(nb::module_& module) {
  module.def("clashes", [](BatchIn batch, const Cancel& cancel) {
    return map_puzzles<u8>(batch, cancel,
                           [](auto& puzzle, Pulse&) { return u8{has_clash(puzzle)}; });
  });
  module.def("judge", [](BatchIn batch, const Cancel& cancel) {
    return map_puzzles<u8>(batch, cancel, judge);
  });
  module.def("count", [](BatchIn batch, const Cancel& cancel, u64 limit) {
    return map_puzzles<u64>(batch, cancel, [&](auto& puzzle, Pulse& pulse) {
      return count_solutions(Board(puzzle), limit, pulse);
    });
  });
  module.def("solve", [](BatchIn batch, const Cancel& cancel) {
    return map_puzzles<u8>(batch, cancel, [](auto& puzzle, Pulse& pulse) {
      Puzzle grid{};
      const u8 count = count_solutions(Board(puzzle), 2, pulse, &grid);
      std::array<u8, 82> row;
      *std::copy(grid.begin(), grid.end(), row.begin()) = count;
      return row;
    });
  });
  module.def("solutions", [](BatchIn batch, const Cancel& cancel, u64 limit, BytesIn forbidden) {
    if (batch.shape(0) != 1 || forbidden.size() != 729) throw nb::value_error("wrong shape");
    return to_array<u8>(released(cancel, [&](Pulse& pulse) {
      return list_solutions(puzzles_of(batch)[0], forbidden.data(), limit, pulse);
    }));
  });
}

inline void bind_symmetry(nb::module_& module) {
  module.def("subcanon", [](BatchIn batch, const Cancel& cancel) {
    Canonicaliser canonicaliser;
    return map_puzzles<u8>(batch, cancel, [&](auto& puzzle, Pulse& pulse) {
      pulse.beat(16);
      return canonicaliser.subcanon(puzzle);
    });
  });
}

inline void bind_moves(nb::module_& module) {
  module.def("twins", [](BatchIn batch, const Cancel& cancel, u64 limit) {
    return to_arrays(released(
        cancel, [&](Pulse& pulse) { return find_twins(puzzles_of(batch), limit, pulse); }));
  });
  module.def("near", [](BatchIn batch, const Cancel& cancel, BytesIn minus, int plus, u64 memory) {
    if (minus.size() != batch.shape(0)) throw nb::value_error("wrong shape");
    return to_arrays(released(cancel, [&](Pulse& pulse) {
      return find_near(puzzles_of(batch), minus.data(), plus, memory, pulse);
    }));
  });
}

inline void bind_neighbourhood(nb::module_& module) {
  const auto stage = [](void (GridTable::*run)(Pulse&)) {
    return [run](Neighbourhood& self, const Cancel& cancel) {
      released(cancel, [&](Pulse& pulse) { (self.table().*run)(pulse); });
    };
  };
  nb::class_<Neighbourhood>(module, "Neighbourhood")
      .def(nb::init<int, u64>())
      .def("reset",
           [](Neighbourhood& self, BatchIn parent, int minus) {
             if (parent.shape(0) != 1) throw nb::value_error("wrong shape");
             self.reset(puzzles_of(parent)[0], minus);
           })
      .def("too_large", [](Neighbourhood& self) { return self.table().too_large(); })
      .def("list", stage(&GridTable::list))
      .def("file", stage(&GridTable::file))
      .def("unite", stage(&GridTable::unite))
      .def("search", [](Neighbourhood& self, const Cancel& cancel) {
        return to_array<u8>(released(cancel, [&](Pulse& pulse) { return self.search(pulse); }));
      });
}

void bind(nb::module_ module) {
  bind_solving(module);
  bind_symmetry(module);
  bind_moves(module);
  bind_neighbourhood(module);
}

}  // namespace cluehunt::VARIANT
