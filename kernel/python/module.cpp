// The extension module, `cluehunt._kernel`: one submodule for each variant that this CPU can run.
//
// This file is compiled once, for the baseline instruction set, and checks what the CPU supports
// before it calls into a variant. Python then chooses a submodule from the dictionary `variants`.

#include "python/arrays.hpp"
#include "base/cancellation.hpp"
#include "base/finds.hpp"
#include "simd/cpu.hpp"

namespace cluehunt {

// python/bindings.hpp defines these, once for each variant.
namespace portable {
void bind(nb::module_);
}
namespace neon {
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

// Adds a submodule for each variant that this CPU can run, and lists them in `variants`, slowest
// first.
static void bind_variants(nb::module_& module) {
  nb::dict variants;
  const auto add = [&](const char* name, void (*bind)(nb::module_)) {
    nb::module_ variant = module.def_submodule(name);
    bind(variant);
    variants[name] = variant;
  };
  add("portable", portable::bind);
#ifdef HAS_NEON
  add("neon", neon::bind);  // Every AArch64 CPU has it.
#endif
#ifdef HAS_AVX2
  if (runs_avx2()) add("avx2", avx2::bind);
#endif
#ifdef HAS_AVX512
  if (runs_avx512()) add("avx512", avx512::bind);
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
  module.attr("BYTES_PER_RESULT") = kBytesPerResult;
  bind_variants(module);
}
