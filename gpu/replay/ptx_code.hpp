// The PTX that the build made from a lab's kernels.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/ptx/debug_info.hpp"
#include "gpu/ptx/kernel.hpp"

namespace warpwalk {

/// "scan_shuffle::add_back<int>", from any name that has its `machine::Kernel` in it. Compilers
/// differ in how they mangle the rest, and each back end has a namespace of its own.
std::string kernel_key(const std::string& mangled);

/// Any thread may use it.
class PtxCode {
 public:
  /// Where its variables are, below every buffer.
  static constexpr std::uint64_t variables_address = std::uint64_t{1} << 40;

  /// `packed` is compressed by zstd, and lives until the program ends. It is parsed only once.
  static PtxCode& of(std::string_view packed);
  explicit PtxCode(std::string_view packed);

  /// The entry for the kernel whose native form has this `KernelCode::type_name`.
  const ptx::Kernel& kernel(const char* type_name);
  const ptx::DebugInfo& debug_info();
  /// The bytes that its global and constant variables start with.
  const std::vector<std::byte>& variables() const { return variables_; }

 private:
  std::uint64_t address_of(const ptx::Variable& variable) const;

  ptx::Module module_;
  std::map<std::string_view, std::uint64_t> offsets_;  ///< Of the variables, by name.
  std::vector<std::byte> variables_;
  std::map<std::string, std::string_view> entries_;  ///< By `kernel_key`.

  std::mutex mutex_;
  std::map<std::string, ptx::Kernel> kernels_;  ///< By type name.
  std::optional<ptx::DebugInfo> debug_info_;
};

}  // namespace warpwalk
