// The parts of the module nearkin._native, which _native.pyi describes, and what they share.
#pragma once

#include <pybind11/stl.h>

#include "cli/option_groups.h"
#include "python/native/arguments.h"
#include "python/native/call.h"
#include "python/native/python_host.h"

namespace nearkin {

void BindIndex(py::module_& module);

// The options of a call that reads documents.
struct Reading {
  Reading(const Arguments& arguments, absl::FunctionRef<void(Flags&)> declare) {
    RaiseIfError(ParseArguments(arguments, [&](Flags& flags) {
      declare(flags);
      AddInputFlags(flags, &input);
      AddThreadsFlag(flags, &threads);
    }));
  }

  InputOptions input = PythonHost().input;
  int threads = 0;
};

}  // namespace nearkin
