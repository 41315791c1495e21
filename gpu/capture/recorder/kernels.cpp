// Leads from a launch's handle to the image that it came from, its PTX and its variables.
#include "gpu/capture/recorder/kernels.hpp"

#include <link.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <tuple>

#include "gpu/base/error.hpp"
#include "gpu/ptx/kernel.hpp"

namespace warpwalk::recorder {
namespace {

bool is_read_only_part_of_file(std::string_view bytes) {
  const auto visit = [](dl_phdr_info* file, std::size_t, void* address) -> int {
    return std::ranges::any_of(std::span(file->dlpi_phdr, file->dlpi_phnum), [&](const auto& part) {
      return part.p_type == PT_LOAD && (part.p_flags & PF_W) == 0 &&
             address_of(address) - file->dlpi_addr - part.p_vaddr < part.p_memsz;
    });
  };
  return dl_iterate_phdr(visit, const_cast<char*>(bytes.data())) != 0;
}

bool defines_kernel(const LoadedImage::Ptx& ptx, const std::string& kernel) {
  if (!ptx.module) return ptx.text.find(".entry " + kernel + "(") != ptx.text.npos;
  const ptx::Function* function = ptx.module->find_function(kernel);
  return function != nullptr && function->is_defined();
}

/// Those that the kernel names. Null if its text cannot be decoded.
std::optional<std::vector<images::CubinVariable>> variables_of(const ptx::Module& module,
                                                               const std::string& kernel) try {
  std::vector<images::CubinVariable> variables;
  const auto collect = [&](const ptx::Variable& variable) {
    variables.push_back({std::string(variable.name), variable.space == ptx::Space::constant});
    return std::uint64_t{0};
  };
  ptx::decode_kernel(module, kernel, collect);
  return variables;
} catch (const BadInput&) {
  return std::nullopt;
}

format::Allocate::Kind variable_kind(bool is_constant) {
  return is_constant ? format::Allocate::Kind::constant : format::Allocate::Kind::variable;
}

/// The function of the current context that a launch's handle stands for, and its module.
std::pair<CUfunction, CUmodule> resolve(CUfunction handle) {
  const Driver& cuda = driver();
  CUfunction function = handle;
  CUmodule module = nullptr;
  if (!cuda.function_module.succeeds(&module, function) &&
      cuda.kernel_function.succeeds(&function, reinterpret_cast<CUkernel>(handle)))
    cuda.function_module(&module, function);
  return {function, module};
}

}  // namespace

LoadedImage::LoadedImage(const void* image) : parts_(images::image_parts(image)) {
  if (std::ranges::all_of(parts_, is_read_only_part_of_file)) return;
  for (const std::string_view part : parts_) copy_ += part;
  std::size_t offset = 0;
  for (std::string_view& part : parts_) {
    part = std::string_view(copy_).substr(offset, part.size());
    offset += part.size();
  }
}

LoadedImage::LoadedImage(std::string bytes) : copy_(std::move(bytes)), parts_{copy_} {}

void LoadedImage::unpack(int architecture) {
  if (parts_.empty()) return;
  images::ImageContents contents = images::read_image(parts_, architecture);
  for (std::string& text : contents.ptx) {
    try {
      texts.push_back({.module = std::make_unique<ptx::Module>(text)});
    } catch (const BadInput&) {
      // It is saved all the same, and whoever opens it is told why it cannot be interpreted.
      texts.push_back({.text = std::move(text)});
    }
  }
  variables = std::move(contents.variables);
  parts_.clear();
  std::string().swap(copy_);
}

std::vector<std::byte> KernelFacts::pack_arguments(void** each, void** extra) const {
  std::vector<std::byte> bytes(
      parameters.empty() ? 0 : parameters.back().offset + parameters.back().size);
  for (std::size_t at = 0; each != nullptr && at < parameters.size(); ++at) {
    if (each[at] != nullptr)
      std::memcpy(bytes.data() + parameters[at].offset, each[at], parameters[at].size);
  }
  const std::byte* packed = nullptr;
  std::size_t size = 0;
  for (; extra != nullptr && extra[0] != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER) packed = static_cast<std::byte*>(extra[1]);
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE) size = *static_cast<std::size_t*>(extra[1]);
  }
  if (packed != nullptr) std::copy_n(packed, std::min(size, bytes.size()), bytes.begin());
  return bytes;
}

void Kernels::unload(const void* handle) {
  images_.erase(handle);
  parents_.erase(handle);
  names_.clear();
  facts_.clear();
}

const KernelName& Kernels::name_of(CUfunction function) {
  const auto [entry, is_new] = names_.try_emplace(function);
  const char* name = nullptr;
  if (is_new && (driver().function_name.succeeds(&name, function) ||
                 driver().kernel_name.succeeds(&name, reinterpret_cast<CUkernel>(function))))
    entry->second = {name, selection_.matches(name)};
  return entry->second;
}

LoadedImage* Kernels::image_of(const void* handle, int architecture) {
  // A function leads to its kernel, and that to its library.
  for (int level = 0; level < 3; ++level) {
    if (const auto found = images_.find(handle); found != images_.end()) {
      found->second->unpack(architecture);
      return found->second.get();
    }
    if (const auto parent = parents_.find(handle); parent != parents_.end())
      handle = parent->second;
  }
  return nullptr;
}

int Kernels::number_of(LoadedImage::Ptx& ptx) {
  if (ptx.number >= 0) return ptx.number;
  ptx.number = writer_.add_module(ptx.module ? ptx.module->text() : ptx.text);
  if (ptx.module) {
    for (const auto& [number, path] : ptx.module->files()) sites_.add_file(path);
  }
  return ptx.number;
}

void Kernels::describe(format::Allocate& variable, const void* handle, int architecture) {
  LoadedImage* const image = image_of(handle, architecture);
  if (image == nullptr) return;
  for (LoadedImage::Ptx& ptx : image->texts) {
    const ptx::Variable* found = ptx.module ? ptx.module->find_variable(variable.name) : nullptr;
    if (found == nullptr) continue;
    variable.kind = variable_kind(found->space == ptx::Space::constant);
    variable.module = number_of(ptx);
    return;
  }
  for (const images::CubinVariable& found : image->variables) {
    if (found.name == variable.name) variable.kind = variable_kind(found.is_constant);
  }
}

KernelFacts Kernels::signature_of(CUfunction function) {
  KernelFacts facts;
  std::tie(function, facts.module) = resolve(function);
  // Otherwise the driver loads it at its first launch, within the time that is measured.
  driver().load_function(function);
  driver().function_attribute(&facts.registers, CU_FUNC_ATTRIBUTE_NUM_REGS, function);
  driver().function_attribute(&facts.static_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
                              function);
  for (KernelFacts::Parameter next{};
       driver().parameter.succeeds(function, facts.parameters.size(), &next.offset, &next.size);)
    facts.parameters.push_back(next);
  return facts;
}

const KernelFacts& Kernels::facts_of(CUfunction function, CUcontext context, int architecture) {
  const auto [entry, is_new] = facts_.try_emplace({function, context});
  KernelFacts& facts = entry->second;
  if (!is_new) return facts;
  facts = signature_of(function);
  LoadedImage* image = image_of(facts.module, architecture);
  if (image == nullptr) image = image_of(function, architecture);
  if (CUlibrary library = nullptr;
      image == nullptr &&
      driver().kernel_library.succeeds(&library, reinterpret_cast<CUkernel>(function)))
    image = image_of(library, architecture);
  if (image == nullptr) return facts;
  const std::string& name = name_of(function).mangled;
  const auto ptx = std::ranges::find_if(
      image->texts, [&](const LoadedImage::Ptx& text) { return defines_kernel(text, name); });
  std::optional<std::vector<images::CubinVariable>> named;
  if (ptx != image->texts.end()) {
    facts.ptx_number = number_of(*ptx);
    if (ptx->module) named = variables_of(*ptx->module, name);
  }
  for (const images::CubinVariable& variable : named ? *named : image->variables) {
    CUdeviceptr address = 0;
    std::size_t size = 0;
    if (driver().variable.succeeds(&address, &size, facts.module, variable.name.c_str()))
      facts.variables.push_back({.kind = variable_kind(variable.is_constant),
                                 .address = address,
                                 .size = size,
                                 .name = variable.name,
                                 .module = facts.ptx_number});
  }
  return facts;
}

}  // namespace warpwalk::recorder
