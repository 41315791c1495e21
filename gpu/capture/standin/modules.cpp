// Finds the PTX in what a compiler registers, decodes kernels, and allocates variables.
#include "gpu/capture/standin/modules.hpp"

#include <cxxabi.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>

#include "gpu/capture/standin/device.hpp"
#include "gpu/ptx/interpreter.hpp"

namespace warpwalk::standin {
namespace {

/// The text of a fat binary's first PTX entry; empty if it has none.
std::string_view ptx_in(const char* image) {
  struct Header {
    std::uint32_t magic;
    std::uint16_t version, size;
    std::uint64_t entries_size;
  };
  struct Entry {
    std::uint16_t kind, version;
    std::uint32_t size;
    std::uint64_t payload_size;
  };
  constexpr std::uint16_t ptx_kind = 1;
  if (std::strncmp(image, "\x50\xED\x55\xBA", sizeof Header::magic) != 0) return image;
  const Header& header = *reinterpret_cast<const Header*>(image);
  for (const char* at = image + header.size; at < image + header.size + header.entries_size;) {
    const Entry& entry = *reinterpret_cast<const Entry*>(at);
    at += entry.size;
    if (entry.kind == ptx_kind) return {at, strnlen(at, entry.payload_size)};
    at += entry.payload_size;
  }
  return {};
}

/// Strings, virtual tables and the libraries' tag objects are not the user's variables.
bool is_users(const ProgramModule& module, std::string_view name) {
  // The host never knows a function's static variable.
  if (!module.registered.contains(name) && !name.starts_with("_ZZ")) return false;
  const std::string scoped = "::" + source_name(name);
  return std::ranges::none_of(
      std::array{"::cuda::", "::thrust::", "::cub::", "::cooperative_groups::"},
      [&](const char* scope) { return scoped.find(scope) != std::string::npos; });
}

}

std::string source_name(std::string_view mangled) {
  std::string name(mangled);
  if (!mangled.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> full(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  if (full == nullptr) return name;
  name.clear();
  int depth = 0;
  for (const char letter : std::string_view(full.get())) {
    if (letter == '<' || letter == '(') ++depth;
    if (depth == 0) name += letter;
    if (letter == '>' || letter == ')') --depth;
  }
  name.erase(0, name.rfind(' ') + 1);
  return name.substr(name.starts_with("::") ? 2 : 0);
}

int ProgramModule::number_after(std::string_view directive) const {
  int value = 0;
  if (const std::size_t at = text.find(directive); at != std::string_view::npos)
    std::from_chars(text.data() + at + directive.size(), text.data() + text.size(), value);
  return value;
}

int ProgramKernel::dynamic_shared_limit() const {
  return most_dynamic_shared.value_or(
      std::max(default_shared_limit - decoded->static_shared_bytes, 0));
}

int ProgramKernel::thread_limit() const {
  const int bound = decoded->function().most_threads;
  return bound > 0 ? std::min(bound, ptx::most_block_threads) : ptx::most_block_threads;
}

ProgramModule& Modules::add(const char* image) {
  return modules_.emplace_back(ProgramModule{.text = ptx_in(image)});
}

void Modules::add_kernel(ProgramModule& module, const void* stub, const char* name) {
  kernels_.emplace(stub, ProgramKernel{.module = &module, .name = name});
}

void Modules::add_variable(ProgramModule& module, const void* shadow, const char* name) {
  module.registered.insert(name);
  variables_.try_emplace(shadow, &module, name);
  if (address_of(shadow) - address_of(managed_section_.data()) >= managed_section_.size()) return;
  module.host_copies[name] = shadow;
  if (parse(module).find_variable(name) != nullptr) allocation_of(module, name);
}

void Modules::bind_managed(ProgramModule& module) {
  for (const auto& [pointer, name] : module.managed) {
    *pointer = allocation_of(module, name).pointer();
    variables_.try_emplace(*pointer, &module, name);
  }
}

const ptx::Module& Modules::parse(ProgramModule& module) {
  if (module.parsed == nullptr) {
    module.parsed = std::make_unique<ptx::Module>(std::string(module.text));
    module.number = recording_.add_module(*module.parsed);
  }
  return *module.parsed;
}

ptx::AddressOf Modules::addresses_in(ProgramModule& module) {
  return [this, &module](const ptx::Variable& variable) {
    return allocation_of(module, variable.name).address;
  };
}

Allocation& Modules::allocation_of(ProgramModule& module, std::string_view name) {
  if (const auto found = module.variables.find(name); found != module.variables.end())
    return *found->second;
  const ptx::Variable* variable = parse(module).find_variable(name);
  if (variable == nullptr)
    throw CallError(cudaErrorInvalidSymbol,
                    "The compiler has removed that variable from the device's code.");
  Allocation wanted;
  wanted.kind = !is_users(module, name)                   ? MemoryKind::internal
                : variable->space == ptx::Space::constant ? MemoryKind::constant
                                                          : MemoryKind::variable;
  wanted.storage = variable->is_managed ? Allocation::Storage::mapped : Allocation::Storage::hidden;
  if (const auto copy = module.host_copies.find(name); copy != module.host_copies.end()) {
    wanted.storage = Allocation::Storage::registered;
    wanted.address = address_of(copy->second);
  }
  wanted.size = std::max<std::uint64_t>(variable->size, 1);
  wanted.name = name;
  wanted.module = module.number;
  wanted.is_written = true;
  wanted.is_variable = true;
  Allocation& made = memory_.allocate(std::move(wanted));
  // Its first value may hold its own address, so it must be known by then.
  module.variables.emplace(variable->name, &made);
  initialize(module, name);
  return made;
}

void Modules::initialize(ProgramModule& module, std::string_view name) {
  Allocation& allocation = *module.variables.at(name);
  module.parsed->initialize(*module.parsed->find_variable(name), addresses_in(module),
                            allocation.bytes);
  memory_.mark_initialized(allocation);
}

ProgramKernel& Modules::kernel(const void* stub) {
  const auto found = kernels_.find(stub);
  if (found == kernels_.end())
    throw CallError(cudaErrorInvalidResourceHandle,
                    "The function is not a kernel. Declare it __global__.");
  ProgramKernel& kernel = found->second;
  if (!kernel.decoded)
    kernel.decoded =
        ptx::decode_kernel(parse(*kernel.module), kernel.name, addresses_in(*kernel.module));
  return kernel;
}

Allocation& Modules::variable(const void* shadow) {
  const auto found = variables_.find(shadow);
  if (found == variables_.end()) {
    throw CallError(cudaErrorInvalidSymbol,
                    "The symbol is not a __device__ or __constant__ variable. Pass the variable "
                    "itself, with no quotes and no &; for memory from cudaMalloc, use cudaMemcpy.");
  }
  return allocation_of(*found->second.first, found->second.second);
}

void Modules::reset() {
  for (ProgramModule& module : modules_) {
    for (const auto& [name, allocation] : module.variables) initialize(module, name);
  }
  for (auto& [stub, kernel] : kernels_) {
    kernel.most_dynamic_shared.reset();
    kernel.carveout = -1;
  }
}

}
