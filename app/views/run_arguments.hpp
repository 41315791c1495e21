// The directives that decide what runs, as opposed to how it is shown.
#pragma once

#include <string_view>

#include "app/state/state.hpp"

namespace warpwalk {

/// Throws `BadInput`, saying what the directive takes.
[[noreturn]] void refuse_value(const Directive& directive, std::string_view wanted);

/// Each returns whether the directive is one of its own.
bool read_run_directive(Spec& spec, const Directive& directive);
bool read_comparison_directive(State& state, const Directive& directive);

}  // namespace warpwalk
