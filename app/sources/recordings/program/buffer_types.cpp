// Prefers debug information, then the host's variable, the kernel's signature, and its arithmetic.
#include "app/sources/recordings/program/buffer_types.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

#include "app/sources/recordings/program/symbol_names.hpp"

namespace warpwalk {
namespace {

std::optional<Scalar> scalar_of_dtype(std::string_view dtype) {
  if (dtype.size() != 3 || dtype[2] < '1' || dtype[2] > '8') return std::nullopt;
  if (dtype.ends_with("b1")) return Scalar::boolean;
  return find_scalar(dtype[1] + std::to_string(8 * (dtype[2] - '0')));
}

Scalar unsigned_scalar(int bytes) {
  return bytes == 8   ? Scalar::u64
         : bytes == 4 ? Scalar::u32
         : bytes == 2 ? Scalar::u16
                      : Scalar::u8;
}

/// -1 if no parameter starts there.
int parameter_at(const format::Launch& launch, const RecordedKernel& code, int offset) {
  std::vector<int> offsets = launch.argument_offsets;
  if (code.kernel) {
    offsets.clear();
    for (const ptx::Parameter& each : code.kernel->parameters) offsets.push_back(each.offset);
  }
  const auto found = std::ranges::find(offsets, offset);
  if (found == offsets.end() || offsets.size() != code.signature.size()) return -1;
  return static_cast<int>(found - offsets.begin());
}

}  // namespace

void BufferEvidence::offer(Basis basis, ptx::DataType type, std::uint64_t offset) {
  const bool from_inside = offset != 0;
  if (type.cell.fields.empty() || offset % type.cell.size != 0 ||
      std::pair(basis, from_inside) >= std::pair(basis_, is_from_inside_))
    return;
  type_ = std::move(type);
  basis_ = basis;
  is_from_inside_ = from_inside;
}

void BufferEvidence::offer(const ValueUse& use, std::uint64_t offset) {
  if (width_ == 0) width_ = use.width;
  if (use.scalar) offer(Basis::use, {number_type(*use.scalar)}, offset);
}

void BufferEvidence::offer_allocation(const ProgramRecording& recording,
                                      const format::Allocate& allocation) {
  name_ =
      allocation.kind == format::Allocate::Kind::heap ? "heap" : unqualified_name(allocation.name);
  if (const std::optional<Scalar> scalar = scalar_of_dtype(allocation.dtype))
    offer(Basis::host_variable, {number_type(*scalar)});
  const ptx::DebugInfo* debug = recording.code.debug_info(allocation.module);
  if (const ptx::NamedData* data = debug != nullptr ? debug->variable(allocation.name) : nullptr) {
    name_ = data->name;
    offer(Basis::declaration, data->type);
    is_whole_ = true;
  }
}

void BufferEvidence::offer_argument(const format::Launch& launch, const RecordedKernel& code,
                                    int argument_offset, std::uint64_t offset) {
  if (const auto found = code.pointers.find(argument_offset); found != code.pointers.end()) {
    if (name_.empty()) name_ = found->second.name;
    if (found->second.pointee) offer(Basis::declaration, *found->second.pointee, offset);
  }
  if (basis_ < Basis::signature) return;
  const int parameter = parameter_at(launch, code, argument_offset);
  if (parameter >= 0 && code.signature[parameter])
    offer(Basis::signature, {*code.signature[parameter]}, offset);
  if (const auto use = code.uses.by_argument.find(argument_offset);
      use != code.uses.by_argument.end())
    offer(use->second, offset);
  if (code.named_float) offer(Basis::kernel_name, {number_type(*code.named_float)}, offset);
}

int BufferEvidence::kind_of_number() const {
  if (!type_) return 0;
  const Scalar scalar = type_->cell.fields[0].scalar;
  return is_float(scalar) ? -scalar_size(scalar) : scalar_size(scalar);
}

void BufferEvidence::offer_symbol(const RecordedKernel& code, int symbol) {
  const std::string_view ptx_name = code.kernel->symbols[symbol].name;
  const ptx::NamedData* data = code.debug->variable(ptx_name);
  if (name_.empty()) name_ = data != nullptr ? data->name : unqualified_name(ptx_name);
  if (data != nullptr) offer(Basis::declaration, data->type);
  is_whole_ = is_whole_ || data != nullptr;
  if (const auto use = code.uses.by_symbol.find(symbol); use != code.uses.by_symbol.end())
    offer(use->second, 0);
}

BufferInfo BufferEvidence::describe(std::uint64_t bytes) const {
  BufferInfo info{.name = name_, .plain_bytes = true};
  if (!type_ || std::cmp_less(bytes, type_->cell.size)) {
    const int width = width_ > 0 ? width_ : 4;
    info.type = number_type(unsigned_scalar(bytes % width == 0 ? width : 1));
    info.note = unknown_type_note;
    return info;
  }
  info.type = type_->cell;
  if (basis_ == Basis::kernel_name) info.note = "type from a kernel’s name";
  info.plain_bytes = !type_->is_text;
  if (same_layout(info.type, element_type<int>) || same_layout(info.type, element_type<unsigned>))
    info.value_names = type_->value_names;
  std::vector<std::int64_t> sides = type_->shape;
  const double row = std::accumulate(sides.begin(), sides.end(), 1.0, std::multiplies());
  const std::uint64_t cells = bytes / info.type.size;
  if (sides.empty() || row < 1 || row > static_cast<double>(cells)) return info;
  const auto rows = static_cast<std::int64_t>(cells / static_cast<std::uint64_t>(row));
  if (!is_whole_ || rows > 1) sides.insert(sides.begin(), rows);
  if (sides.size() > 1) info.shape = std::move(sides);
  return info;
}

}  // namespace warpwalk
