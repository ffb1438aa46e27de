// The Python bindings for the walk. src/cluehunt/_kernel.pyi describes each function.
#pragma once

#include "python/arrays.hpp"
#include "base/cancellation.hpp"
#include "base/finds.hpp"
#include "base/library.hpp"
#include "base/types.hpp"
#include "walk/filter.hpp"
#include "walk/node.hpp"
#include "walk/rule.hpp"
#include "walk/stretch.hpp"
#include "walk/symmetric_step.hpp"
#include "walk/tree.hpp"
#include "walk/walk_step.hpp"

namespace cluehunt::VARIANT {

inline WalkRule walk_rule_of(const nb::dict& constants, const ListIn<double>& penalties) {
  const auto get = [&](const char* name) { return nb::cast<double>(constants[name]); };
  return {
      .penalties = {span_of(penalties).begin(), span_of(penalties).end()},
      .margin = get("margin"),
      .highest_level = get("highest_level"),
      .twins_from = get("twins_from"),
      .near_twins_from = get("near_twins_from"),
      .twin_bonus = get("twin_bonus"),
      .digit_bonus = get("digit_bonus"),
      .repeat_penalty = get("repeat_penalty"),
  };
}

inline std::span<const Node> nodes_of(const BytesIn& bytes) {
  return {reinterpret_cast<const Node*>(bytes.data()), bytes.size() / sizeof(Node)};
}

inline nb::object tree_to_arrays(StoredTree tree) {
  return nb::make_tuple(to_array<u8>(std::move(tree.nodes)),
                        to_array<std::int32_t>(std::move(tree.stepped)));
}

inline void bind_filter(nb::module_& module) {
  nb::class_<Filter>(module, "Filter")
      .def("add",
           [](Filter& self, ListIn<u64> fingerprints) {
             const nb::gil_scoped_release release;
             self.add(span_of(fingerprints));
           })
      .def("has", [](const Filter& self, ListIn<u64> fingerprints) {
        std::vector<u8> answers;
        for (u64 fingerprint : span_of(fingerprints)) answers.push_back(self.has(fingerprint));
        return to_array<u8>(std::move(answers));
      });
  module.def("new_filter", [](u64 memory) { return new Filter(memory); });
  module.def("fingerprints", [](BytesIn keys) {
    std::vector<u64> fingerprints;
    for (const Key& key : keys_of(keys)) fingerprints.push_back(fingerprint_of(key));
    return to_array<u64>(std::move(fingerprints));
  });
}

inline void bind_walk(nb::module_& module) {
  bind_filter(module);
  module.def("prune", [](BytesIn nodes, ListIn<std::int32_t> stepped, u64 most) {
    return tree_to_arrays(WalkTree(nodes_of(nodes), span_of(stepped)).pruned(most, {}));
  });
  module.def("stretch", [](const CancelToken& cancel, const Filter& filter, BytesIn nodes,
                           ListIn<std::int32_t> stepped, double level, std::int64_t steps,
                           nb::dict constants, ListIn<double> penalties, WantedIn to_report,
                           double seconds, u64 most_steps, u64 most_nodes, u64 memory, int kind) {
    const WalkRule rule = walk_rule_of(constants, penalties);
    const auto run = [&](auto&& step) {
      WalkTree tree(nodes_of(nodes), span_of(stepped));
      return Stretch(rule, wanted_of(to_report), filter, std::move(tree), {level, steps}, step)
          .run({seconds, most_steps, most_nodes});
    };
    try {
      StretchResult result = without_gil(cancel, [&](WorkCounter& work) {
        if (kind < 0) return run(WalkStep(rule, memory, work));
        return run(SymmetricStep(Symmetry(kind), rule, memory, work));
      });
      return nb::object(nb::make_tuple(tree_to_arrays(std::move(result.tree)), result.level,
                                       to_array<u8>(std::move(result.finds)),
                                       to_array<u64>(std::move(result.fingerprints))));
    } catch (const TooManyResults&) {
      return nb::object(nb::none());
    }
  });
}

}  // namespace cluehunt::VARIANT
