// What a mangled name tells: the name that the source has, and a kernel's parameter types.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/model/cell_type.hpp"

namespace warpwalk {

/// A function's or a variable's own name, with no scope and no template arguments.
std::string unqualified_name(std::string_view symbol);

/// For each parameter, what it points to, if that is a number or one of CUDA's vectors. Empty if
/// the name does not have the signature.
std::vector<std::optional<CellType>> pointees_in_signature(const std::string& symbol);

/// The type of float that a library's kernel is named for, as by a template argument or `_f16`. A
/// short one goes before `float`, which then only accumulates. `nullopt` for one that converts.
std::optional<Scalar> float_in_name(std::string_view symbol);

/// What a library's general kernel applies, such as "GeluCUDAKernelImpl". Often empty.
std::string operation_in_name(std::string_view symbol);

}  // namespace warpwalk
