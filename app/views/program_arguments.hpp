// The directives that say how a program is built and run.
#pragma once

#include <vector>

#include "app/sources/spec.hpp"
#include "app/state/directive.hpp"

namespace warpwalk {

bool is_program_directive(const Directive& directive);

/// Throws `BadInput` if its value is invalid, or the spec's source is not a program.
void read_program_directive(Spec& spec, const Directive& directive);

/// Those whose value is not the default.
std::vector<Directive> program_directives(const ProgramOptions& options);

}  // namespace warpwalk
