// The extension module, `cluehunt._kernel`: one submodule for each variant that this CPU can run.
//
// This file is compiled once, with no wide instructions, and asks the CPU what it has before it
// calls into a variant. Python then chooses among those in `variants`.

#include "python/arrays.hpp"
#include "base/cancellation.hpp"

namespace cluehunt {

// python/bindings.hpp defines these, once for each variant.
namespace portable {
void bind(nb::module_);
}
namespace avx2 {
void bind(nb::module_);
}
namespace avx512 {
void bind(nb::module_);
}

void check_signals() {
  const nb::gil_scoped_acquire acquire;
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

// Adds the variants, slowest first. The features that it asks for are those of VARIANT_TARGET in
// simd/instruction_set.hpp.
static void bind_variants(nb::module_& module) {
  nb::dict variants;
  const auto add = [&](const char* name, void (*bind)(nb::module_)) {
    nb::module_ variant = module.def_submodule(name);
    bind(variant);
    variants[name] = variant;
  };
  add("portable", portable::bind);
#ifdef HAS_AVX2
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt")) {
    add("avx2", avx2::bind);
#ifdef HAS_AVX512
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512vpopcntdq")) {
      add("avx512", avx512::bind);
    }
#endif
  }
#endif
  module.attr("variants") = variants;
}

}  // namespace cluehunt

NB_MODULE(_kernel, module) {
  using namespace cluehunt;
  nb::set_leak_warnings(false);  // Objects may outlive an interrupted interpreter.
  nb::exception<Cancelled>(module, "Cancelled");
  nb::class_<CancelToken>(module, "CancelToken")
      .def(nb::init<>())
      .def("request", [](CancelToken& self) { self.requested = true; })
      .def("is_requested", [](const CancelToken& self) { return self.requested.load(); });
  bind_variants(module);
}
