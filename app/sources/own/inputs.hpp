// The kinds of input that a user's file can ask for.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "gpu/labs/lab.hpp"

namespace warpwalk {

/// A lab with that input and the settings of every lab. Throws `BadInput`, listing the kinds.
Lab lab_with_input(std::string_view kind);

/// Gives the lab's first input another name.
void rename_input(Lab& lab, const std::string& name);
/// Adds an input of the same size as the first, from another seed.
void add_input(Lab& lab, std::string_view kind, const std::string& name);

/// The name of the buffer that `--input FILE` fills.
std::string main_input_of(const Lab& lab);
/// What to read from the file of `--input BUFFER=FILE`. Throws `BadInput` if the lab's code has no
/// such input.
InputKind declared_input_kind(const Lab& lab, const std::string& buffer);
/// Each replaces the buffer of its name, or is added.
void load_other_inputs(const Lab& lab, InputSetup& made);

}  // namespace warpwalk
