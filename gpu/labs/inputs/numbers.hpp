// Makes a lab's buffer of numbers, from the user's data or from a generator.
#pragma once

#include <string>
#include <vector>

#include "gpu/labs/lab.hpp"

namespace warpwalk {

/// The names of the generators, with `first` in front.
std::vector<std::string> number_distributions(const std::string& first = "uniform");

/// The scalar that a setting such as `type` names.
Scalar scalar_named(std::string_view name);

/// i32 for whole numbers and f32 for others, unless the file has a type of its own.
Scalar natural_scalar(const Input& input);

/// Generated values lie in [0, span). Throws `BadInput` for a loaded one that `scalar` cannot hold.
void add_numbers(InputSetup& made, const char* name, Scalar scalar, int span = 100);

/// A matrix of f32 whose side is `size`. With no `input`, it has small whole numbers, so that a
/// product is exact.
void add_square(InputSetup& made, const char* name, const Input* input);

/// The buffer `input`, of i32 or f32: as the setting `type` says, or else as the user's data needs.
void add_typed_numbers(InputSetup& made, int span);

/// The buffer `input`, of bytes. Generated text has the setting `delimiter` between its words.
void add_text(InputSetup& made);

/// The setting `op`, and the name of its result.
Setting operator_setting();
std::string operator_noun(const Settings& settings);

/// The buffers `keys` and `index` of a sort.
void add_keys_and_index(InputSetup& made, Scalar scalar, int span);

}  // namespace warpwalk
