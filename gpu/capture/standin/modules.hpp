// The program's PTX modules, kernels and variables. Each is prepared when it is first needed.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "gpu/capture/standin/device_memory.hpp"
#include "gpu/ptx/kernel.hpp"

namespace warpwalk::standin {

/// One for each source file.
struct ProgramModule {
  std::string_view text;  ///< In the executable.
  std::unique_ptr<ptx::Module> parsed;
  int number = -1;                        ///< In the recording.
  std::set<std::string_view> registered;  ///< The variables that the host's code knows.
  std::vector<std::pair<void**, std::string_view>> managed;  ///< With the host's pointer to each.
  /// clang's managed variables, whose values are kept in the host's copies of them.
  std::map<std::string_view, const void*> host_copies;
  std::map<std::string_view, Allocation*> variables;

  /// The number after a directive's text, as 80 after ".target sm_".
  int number_after(std::string_view directive) const;
  /// 12000 or 13000: the release of CUDA that it was compiled for. clang's headers follow 12.
  int cuda_version() const { return number_after(".version ") >= 9 ? 13000 : 12000; }
};

struct ProgramKernel {
  ProgramModule* module;
  const char* name;  ///< Mangled.
  std::optional<ptx::Kernel> decoded;
  std::optional<int> most_dynamic_shared;  ///< If the program has set it.
  int carveout = -1;

  int dynamic_shared_limit() const;
  int thread_limit() const;
};

class Modules {
 public:
  Modules(Recording& recording, DeviceMemory& memory) : recording_(recording), memory_(memory) {}

  /// `image` is nvcc's fat binary, or the text that clang embeds.
  ProgramModule& add(const char* image);
  void add_kernel(ProgramModule& module, const void* stub, const char* name);
  void add_variable(ProgramModule& module, const void* shadow, const char* name);
  /// A variable that is added later, with its shadow in this range, is managed.
  void set_managed_section(std::span<const char> section) { managed_section_ = section; }
  /// Allocates the managed variables, and gives the host their addresses.
  void bind_managed(ProgramModule& module);

  /// These two take the address that stands for it on the host, and throw `CallError` if there is
  /// none. The kernel is decoded.
  ProgramKernel& kernel(const void* stub);
  Allocation& variable(const void* shadow);
  bool is_variable(const void* shadow) const { return variables_.contains(shadow); }

  /// Gives the variables their first values, and the kernels their first attributes.
  void reset();
  int cuda_version() const {
    return modules_.empty() ? CUDART_VERSION : modules_.front().cuda_version();
  }

 private:
  const ptx::Module& parse(ProgramModule& module);
  Allocation& allocation_of(ProgramModule& module, std::string_view name);
  ptx::AddressOf addresses_in(ProgramModule& module);
  void initialize(ProgramModule& module, std::string_view name);

  Recording& recording_;
  DeviceMemory& memory_;
  std::deque<ProgramModule> modules_;
  std::span<const char> managed_section_;
  std::unordered_map<const void*, ProgramKernel> kernels_;
  std::unordered_map<const void*, std::pair<ProgramModule*, std::string_view>> variables_;
};

/// A kernel's or a variable's name as the source has it, with no parameters.
std::string source_name(std::string_view mangled);

}
