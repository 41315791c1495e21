// Chooses a buffer's type from what a recording tells of it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "app/sources/recordings/program/program_recording.hpp"

namespace warpwalk {

constexpr const char* unknown_type_note = "its type is not known";

/// Keeps the best evidence that it is offered.
class BufferEvidence {
 public:
  void offer_allocation(const ProgramRecording& recording, const format::Allocate& allocation);
  /// The pointer is `offset` bytes into the buffer.
  void offer_argument(const format::Launch& launch, const RecordedKernel& code, int argument_offset,
                      std::uint64_t offset);
  void offer_name(const std::string& name) {
    if (name_.empty()) name_ = name;
  }
  /// An index in the kernel's `symbols`.
  void offer_symbol(const RecordedKernel& code, int symbol);

  /// Its name is empty if nothing gives one, and its note says so if nothing gives the type.
  BufferInfo describe(std::uint64_t bytes) const;
  /// The size of its numbers, negated if they are floats. 0 if that is not known.
  int kind_of_number() const;

 private:
  /// From the surest.
  enum class Basis : std::uint8_t { declaration, host_variable, signature, use, kernel_name, none };

  void offer(Basis basis, ptx::DataType type, std::uint64_t offset = 0);
  void offer(const ValueUse& use, std::uint64_t offset);

  std::string name_;
  std::optional<ptx::DataType> type_;
  Basis basis_ = Basis::none;
  bool is_from_inside_ = false;
  bool is_whole_ = false;  ///< The type's shape is the variable's, and not that of one element.
  int width_ = 0;
};

}  // namespace warpwalk
