// Unpacks a lab's PTX, and matches its entries with the native kernels by name.
#include "gpu/replay/ptx_code.hpp"

#include <zstd.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <memory>
#include <regex>
#include <stdexcept>

namespace warpwalk {
namespace {

std::string unpack(std::string_view packed) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                     ZSTD_freeDCtx);
  std::string text;
  ZSTD_inBuffer from{packed.data(), packed.size(), 0};
  for (std::size_t left = 1; left != 0;) {
    const std::size_t done = text.size();
    text.resize(done + (1 << 20));
    ZSTD_outBuffer to{text.data(), text.size(), done};
    left = ZSTD_decompressStream(context.get(), &to, &from);
    if (ZSTD_isError(left) != 0 || (left != 0 && to.pos == done))
      throw std::logic_error("The PTX of a lab is damaged.");
    text.resize(to.pos);
  }
  return text;
}

}  // namespace

std::string kernel_key(const std::string& mangled) {
  static const std::regex scope("warpwalk::on_[a-z]+::");
  std::string name = std::regex_replace(boost::core::demangle(mangled.c_str()), scope, "");
  name.erase(0, name.find_first_not_of('(', name.find('&') + 1));
  if (name.starts_with("void ")) name.erase(0, name.find(' ') + 1);
  std::size_t end = 0;
  for (int depth = 0; end < name.size(); ++end) {
    if (depth == 0 && (name[end] == '(' || name[end] == ',')) break;
    depth += name[end] == '<' ? 1 : name[end] == '>' ? -1 : 0;
  }
  return name.substr(0, end);
}

PtxCode& PtxCode::of(std::string_view packed) {
  static std::mutex mutex;
  // Never destroyed, since a worker may still be running when the program ends.
  static auto& parsed = *new std::map<const char*, PtxCode>;
  const std::lock_guard lock(mutex);
  return parsed.try_emplace(packed.data(), packed).first->second;
}

PtxCode::PtxCode(std::string_view packed) : module_(unpack(packed)) {
  for (const ptx::Function& function : module_.functions()) {
    if (function.is_kernel) entries_[kernel_key(std::string(function.name))] = function.name;
  }
  constexpr std::uint64_t alignment = 256;
  for (const ptx::Variable& variable : module_.variables()) {
    if (variable.space == ptx::Space::shared) continue;
    offsets_[variable.name] = variables_.size();
    variables_.resize(variables_.size() + (variable.size / alignment + 1) * alignment);
  }
  for (const ptx::Variable& variable : module_.variables()) {
    if (variable.space == ptx::Space::shared) continue;
    module_.initialize(
        variable, [this](const ptx::Variable& other) { return address_of(other); },
        &variables_[offsets_.at(variable.name)]);
  }
}

std::uint64_t PtxCode::address_of(const ptx::Variable& variable) const {
  return variables_address + offsets_.at(variable.name);
}

const ptx::Kernel& PtxCode::kernel(const char* type_name) {
  const std::lock_guard lock(mutex_);
  if (const auto known = kernels_.find(type_name); known != kernels_.end()) return known->second;
  const std::string key = kernel_key(type_name);
  auto entry = entries_.find(key);
  // A tuned variant is not compiled to PTX. Its traced kernels come from its lab's headers, so
  // another variant has the same ones.
  if (const std::size_t scope = key.find("::");
      entry == entries_.end() && scope != std::string::npos) {
    entry = std::ranges::find_if(entries_, [name = key.substr(scope)](const auto& other) {
      return other.first.ends_with(name);
    });
  }
  if (entry == entries_.end()) throw std::logic_error("The PTX has no kernel " + key + ".");
  return kernels_[type_name] = ptx::decode_kernel(
             module_, entry->second,
             [this](const ptx::Variable& variable) { return address_of(variable); });
}

const ptx::DebugInfo& PtxCode::debug_info() {
  const std::lock_guard lock(mutex_);
  return debug_info_ ? *debug_info_ : debug_info_.emplace(module_);
}

}  // namespace warpwalk
