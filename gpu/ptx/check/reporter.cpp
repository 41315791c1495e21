// Names threads, lines and cells for the messages of findings.
#include "gpu/ptx/check/reporter.hpp"

#include <cxxabi.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <memory>

namespace warpwalk::ptx::check {
namespace {

bool is_library_name(std::string_view mangled) {
  return mangled.starts_with("_ZN3cub") || mangled.starts_with("_ZN6thrust");
}

/// "[3][5]" for a shared array of several dimensions, and else one subscript.
std::string subscripts(const MappedBuffer& buffer, std::int64_t index) {
  const std::vector<std::int64_t>& shape = buffer.info->shape;
  std::string inner;
  if (buffer.info->shared && index >= 0) {
    for (std::size_t side = shape.size(); side > 1 && shape[side - 1] > 0; --side) {
      inner.insert(0, fmt::format("[{}]", index % shape[side - 1]));
      index /= shape[side - 1];
    }
  }
  return fmt::format("[{}]{}", index, inner);
}

}  // namespace

const char* verb_of(Op op) {
  return op == Op::load ? "reads" : op == Op::store ? "writes" : "atomically changes";
}

std::int64_t index_in(const MappedBuffer& buffer, std::uint64_t address) {
  const auto offset = static_cast<std::int64_t>(address - buffer.address);
  const int size = buffer.info->type.size;
  return offset / size - (offset % size < 0 ? 1 : 0);
}

CellId cell_in(const MappedBuffer& buffer, std::uint64_t address, std::int64_t block) {
  using Limits = std::numeric_limits<int>;
  const std::int64_t index =
      index_in(buffer, address) + (buffer.info->shared ? block * buffer.length : 0);
  return {buffer.buffer,
          static_cast<int>(std::clamp<std::int64_t>(index, Limits::min(), Limits::max()))};
}

std::string cell_name_in(const MappedBuffer& buffer, std::uint64_t address, int width) {
  const CellType& type = buffer.info->type;
  const std::int64_t index = index_in(buffer, address);
  std::string name = buffer.info->name + subscripts(buffer, index);
  if (type.form == CellType::Form::number) return name;
  const auto offset = static_cast<int>(address - buffer.address - index * type.size);
  for (const Field& field : type.fields) {
    if (field.offset == offset && scalar_size(field.scalar) == width)
      return fmt::format("{}.{}", name, field.name);
  }
  return name;
}

std::string source_name(const Symbol& symbol) {
  std::string name(symbol.name);
  if (!name.starts_with("_Z")) return name;
  const std::unique_ptr<char, void (*)(void*)> plain(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  if (plain) name = plain.get();
  return name.substr(name.rfind(':') + 1);
}

Reporter::Reporter(FindingGroups& groups, const KernelLaunch& launch,
                   const ProgramChecker::Context& context)
    : groups_(groups),
      launch_(launch),
      context_(context),
      is_library_kernel_(is_library_name(launch.kernel->function().name)) {}

Finding Reporter::finding(int barriers, std::string message, std::initializer_list<Actor> actors,
                          std::optional<CellId> cell) const {
  Finding made{.step = std::min(context_.first_step + barriers, context_.last_step),
               .message = std::move(message),
               .cell = cell};
  for (const Actor& actor : actors) {
    made.threads.push_back(actor.block * launch_.shape.block.count() + actor.thread);
    made.places.push_back(known(actor.place));
  }
  return made;
}

std::string Reporter::thread(const Actor& actor) const {
  if (launch_.shape.grid.count() == 1) return fmt::format("thread {}", actor.thread);
  return fmt::format("thread {} of block {}", actor.thread, actor.block);
}

std::string Reporter::at(Place place) const {
  if (place.line > 0) return " on " + groups_.line_name(place);
  return context_.call.line > 0 ? " in the launch of " + groups_.line_name(context_.call) : "";
}

const MappedBuffer* Reporter::buffer_at(std::uint64_t address) const {
  return context_.buffers != nullptr ? find_buffer(*context_.buffers, address) : nullptr;
}

const Symbol* Reporter::symbol_at(std::uint64_t address) const {
  for (const Symbol& symbol : launch_.kernel->symbols) {
    const bool is_dynamic = symbol.space == Space::shared && symbol.size == 0;
    if (address - symbol.address < (is_dynamic ? launch_.shape.dynamic_shared_bytes : symbol.size))
      return &symbol;
  }
  return nullptr;
}

std::string Reporter::name_at(std::uint64_t address) const {
  if (const MappedBuffer* buffer = buffer_at(address)) return buffer->info->name;
  const Symbol* symbol = symbol_at(address);
  return symbol != nullptr ? source_name(*symbol) : "";
}

std::size_t Reporter::subject_at(std::uint64_t address) const {
  const std::hash<std::string_view> hash;
  if (const MappedBuffer* buffer = buffer_at(address)) return hash(buffer->info->name);
  const Symbol* symbol = symbol_at(address);
  return symbol != nullptr ? hash(symbol->name) : 0;
}

std::string Reporter::cell_name(std::uint64_t address, int width) const {
  const Symbol* symbol = symbol_at(address);
  if (const MappedBuffer* buffer = buffer_at(address)) {
    const bool is_scalar = symbol != nullptr && symbol->size == static_cast<std::uint64_t>(width) &&
                           buffer->length == 1 && buffer->info->shape.empty();
    return is_scalar ? buffer->info->name : cell_name_in(*buffer, address, width);
  }
  if (symbol != nullptr)
    return fmt::format("byte {} of {}", address - symbol->address, source_name(*symbol));
  switch (space_of(address)) {
    case Space::shared:
      return fmt::format("byte {} of shared memory",
                         static_cast<std::int64_t>(address - shared_base));
    case Space::local:
      return "a local variable";
    case Space::parameter:
      return "a kernel's argument";
    default:
      return fmt::format("the address {:#x}", address);
  }
}

std::optional<CellId> Reporter::cell_at(std::uint64_t address, std::int64_t block) const {
  const MappedBuffer* buffer = buffer_at(address);
  if (buffer == nullptr) return std::nullopt;
  return cell_in(*buffer, address, block);
}

}  // namespace warpwalk::ptx::check
