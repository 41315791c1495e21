// Parses each module and decodes each kernel once. What cannot be decoded is only not interpreted.
#include "app/sources/recordings/program/program_code.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/sources/recordings/program/symbol_names.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {

ProgramCode::ProgramCode(const ChunkFile& file) : file_(file) {}

void ProgramCode::add_variable(const format::Allocate& variable) {
  variables_.try_emplace({variable.process, variable.module, variable.name}, variable.address);
}

ProgramCode::LoadedModule& ProgramCode::load(int module) {
  LoadedModule& loaded = modules_[module];
  if (loaded.module != nullptr) return loaded;
  if (!loaded.problem.empty()) throw BadInput(loaded.problem);
  try {
    if (ptx_bytes_ + loaded.chunk.size > most_ptx_bytes)
      throw BadInput(
          fmt::format("The recording has over {} of PTX.", format_bytes(most_ptx_bytes)));
    ptx_bytes_ += loaded.chunk.size;
    std::optional<std::string> text = file_.contents(loaded.chunk, ptx::Module::most_bytes);
    if (!text) throw BadInput("Its PTX is damaged, or too large.");
    loaded.module = std::make_unique<ptx::Module>(std::move(*text));
  } catch (const BadInput& error) {
    loaded.problem = error.what();
    throw;
  }
  loaded.debug = std::make_unique<ptx::DebugInfo>(*loaded.module);
  return loaded;
}

std::uint64_t ProgramCode::address_of(const format::Launch& launch, const ptx::Variable& variable,
                                      std::vector<const ptx::Variable*>& missing) {
  const Key key{launch.process, launch.module, variable.name};
  if (const auto found = variables_.find(key); found != variables_.end()) return found->second;
  if (!substitute_of_.contains(key)) {
    constexpr std::uint64_t least_cost = 4096;
    if (variable.size + substitute_bytes_ > most_substitute_bytes)
      throw BadInput(fmt::format("The recording lacks its variable {:.80}.", variable.name));
    substitute_bytes_ += std::max(variable.size, least_cost);
    substitute_of_[key] = static_cast<int>(substitutes_.size());
    substitutes_.push_back({substitute_base + 2 * most_substitute_bytes * substitutes_.size(),
                            std::vector<std::byte>(variable.size)});
  }
  if (std::ranges::count(missing, &variable) == 0) missing.push_back(&variable);
  return substitutes_[substitute_of_[key]].address;
}

void ProgramCode::decode_ptx(const format::Launch& launch, RecordedKernel& code) {
  const LoadedModule& loaded = load(launch.module);
  code.debug = loaded.debug.get();
  if (instructions_ > most_instructions)
    throw BadInput(fmt::format("The recording’s kernels have over {} instructions in all.",
                               format_power(most_instructions)));
  std::vector<const ptx::Variable*> missing;
  const ptx::AddressOf find_address = [&](const ptx::Variable& variable) {
    return address_of(launch, variable, missing);
  };
  ptx::Kernel kernel = ptx::decode_kernel(*loaded.module, launch.kernel, find_address);
  instructions_ += kernel.code.size();
  // An initializer may point to another variable, which makes the list longer.
  while (code.substitutes.size() < missing.size()) {
    const ptx::Variable& variable = *missing[code.substitutes.size()];
    const int index =
        substitute_of_.at({launch.process, launch.module, std::string(variable.name)});
    code.substitutes.push_back(index);
    std::vector<std::byte> bytes(variable.size);
    loaded.module->initialize(variable, find_address, bytes.data());
    substitutes_[index].bytes = std::move(bytes);
  }
  for (ptx::PointerArgument& pointer : code.debug->pointers(launch.kernel)) {
    const int offset = kernel.parameters[pointer.parameter].offset + pointer.offset;
    code.pointers.try_emplace(offset, std::move(pointer));
  }
  code.uses = find_value_uses(kernel);
  code.has_barriers = std::ranges::count(kernel.code, ptx::Op::barrier, &ptx::Instruction::op) > 0;
  code.kernel = std::move(kernel);
}

const RecordedKernel& ProgramCode::decode(const format::Launch& launch) {
  const auto [entry, is_new] = kernels_.try_emplace({launch.process, launch.module, launch.kernel});
  RecordedKernel& code = entry->second;
  if (!is_new) return code;
  code.name = launch.kernel.empty() ? "kernel" : unqualified_name(launch.kernel);
  code.signature = pointees_in_signature(launch.kernel);
  if (launch.module < 0) {
    code.named_float = float_in_name(launch.kernel);
    code.obstacle = "It has no PTX to interpret. If it is your own kernel, -lineinfo adds that.";
    return code;
  }
  try {
    decode_ptx(launch, code);
  } catch (const BadInput& error) {
    code.obstacle = error.what();
  }
  return code;
}

std::string ProgramCode::module_text(int module) const {
  if (module >= module_count()) return "";
  return file_.contents(modules_[module].chunk, ptx::Module::most_bytes).value_or("");
}

const ptx::DebugInfo* ProgramCode::debug_info(int module) const {
  return module >= 0 ? modules_[module].debug.get() : nullptr;
}

const ptx::Variable* ProgramCode::variable(int module, std::string_view name) const {
  return debug_info(module) != nullptr ? modules_[module].module->find_variable(name) : nullptr;
}

std::vector<std::string> ProgramCode::file_paths() const {
  std::vector<std::string> paths;
  for (const LoadedModule& loaded : modules_) {
    if (loaded.module == nullptr) continue;
    for (const auto& [number, path] : loaded.module->files()) {
      if (!ptx::is_system_file(path)) paths.push_back(path);
    }
  }
  return paths;
}

}  // namespace warpwalk
