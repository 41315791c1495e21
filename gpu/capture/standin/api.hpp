// CUDA's API as the stand-in runtime sees it, and the error that ends one of its calls.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "gpu/base/error.hpp"

struct dim3 {  // NOLINT(readability-identifier-naming)
  unsigned x, y, z;
};

#include <warpwalk_api.h>

/// For the entry points that only nvcc's headers declare, or that compilers generate calls of.
#define WARPWALK_EXPORT extern "C" [[gnu::visibility("default")]]

namespace warpwalk::standin {

/// Its message is the cause and the remedy, in sentences that follow the name of the error.
struct CallError : Error {
  CallError(cudaError_t error, std::string cause) : Error(std::move(cause)), code(error) {}

  cudaError_t code;
};

/// A call has failed, and a finding already says why.
struct ReportedError {
  cudaError_t code;
};

/// Where a call leaves a result.
template <class T>
T& result_at(T* pointer) {
  if (pointer != nullptr) return *pointer;
  throw CallError(cudaErrorInvalidValue,
                  "The address for its result is null. Pass a variable's address, with &.");
}

/// `usual` names a valid value.
inline void check_flags(bool are_valid, const char* usual) {
  if (!are_valid)
    throw CallError(cudaErrorInvalidValue,
                    std::string("The flags are not valid. Use ") + usual + ".");
}

inline std::uint64_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

constexpr std::uint64_t round_up(std::uint64_t size, std::uint64_t unit) {
  return (size + unit - 1) / unit * unit;
}

}
