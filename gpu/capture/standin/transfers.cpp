// Finds what each side of a copy or a fill lies in, and says what is wrong with it.
#include "gpu/capture/standin/transfers.hpp"

#include <fmt/format.h>

#include <cstring>
#include <utility>

#include "gpu/base/format.hpp"

namespace warpwalk::standin {
namespace {

struct Side {
  Rows rows;
  Allocation* allocation;  ///< Null for the host's own memory.
  std::byte* bytes;

  bool is_recorded() const { return allocation != nullptr && allocation->number >= 0; }
  std::byte* row(std::uint64_t y, std::uint64_t z) const {
    return bytes + y * rows.pitch + z * rows.slice_pitch;
  }
  format::Range range(std::uint64_t z, std::uint64_t width) const {
    if (!is_recorded()) return {-1, 0, width};
    return {allocation->number, static_cast<std::uint64_t>(row(0, z) - allocation->bytes), width};
  }
};

bool is_empty(cudaExtent extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

/// From the first byte to the end of the last row; the largest number if that overflows.
std::uint64_t span_of(Rows rows, cudaExtent extent) {
  std::uint64_t down = 0;
  std::uint64_t deep = 0;
  std::uint64_t span = 0;
  const bool overflows = __builtin_mul_overflow(extent.height - 1, rows.pitch, &down) ||
                         __builtin_mul_overflow(extent.depth - 1, rows.slice_pitch, &deep) ||
                         __builtin_add_overflow(down, deep, &span) ||
                         __builtin_add_overflow(span, extent.width, &span);
  return overflows ? UINT64_MAX : span;
}

/// Why a pointer to the host's own memory cannot be the device's side.
std::string explain_host_pointer(Runtime& runtime, const void* pointer, bool other_is_device) {
  if (runtime.modules.is_variable(pointer)) {
    return "is a __device__ or __constant__ variable, whose address the host does not have. Use "
           "cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress.";
  }
  const std::string name = runtime.recording.variable_at(pointer).name;
  if (!name.empty() &&
      runtime.memory.find(address_of(*static_cast<void* const*>(pointer))) != nullptr)
    return fmt::format(
        "is the address of the pointer {0}, and not the device memory that {0} points to. Remove "
        "the &.",
        name);
  if (other_is_device)
    return "is host memory, and the direction says that it is on the device. The destination comes "
           "first: swap the pointers, or correct the direction.";
  return "is host memory, and must be on the device. Pass a pointer from cudaMalloc.";
}

Side find_side(Runtime& runtime, std::string_view role, Rows rows, cudaExtent extent,
               bool must_be_device, const void* other = nullptr) {
  const auto refuse = [&](const std::string& cause) {
    return CallError(cudaErrorInvalidValue, fmt::format("Its {} {}", role, cause));
  };
  const std::uint64_t address = address_of(rows.start);
  const std::uint64_t span = span_of(rows, extent);
  if (address == 0) throw refuse("is null. Allocate it first, and check that this succeeded.");
  if (span > INT64_MAX) throw refuse("has a negative size. Look for an int that has overflowed.");
  Allocation* found = runtime.memory.find(address);
  if (found == nullptr && runtime.memory.is_device_address(address)) {
    const Allocation* near = runtime.memory.find_near(address);
    throw refuse(fmt::format(
        "lies outside {}. An offset that is added to a pointer counts elements, and not bytes.",
        near != nullptr ? near->title() : "every allocation"));
  }
  if (found == nullptr) {
    if (!must_be_device) return {rows, nullptr, reinterpret_cast<std::byte*>(address)};
    throw refuse(explain_host_pointer(runtime, rows.start,
                                      runtime.memory.is_device_address(address_of(other))));
  }
  if (found->is_freed())
    throw refuse(fmt::format("is {}. Free it only after its last use.", found->freeing()));
  const std::uint64_t offset = address - found->address;
  if (span > found->size - offset) {
    throw refuse(
        fmt::format("needs {} bytes from byte {} of {}, which has only {}. Pass at most {} bytes, "
                    "or allocate more.",
                    format_count(span), format_count(offset), found->title(),
                    format_count(found->size), format_count(found->size - offset)));
  }
  runtime.memory.record_host_changes(*found);
  return {rows, found, found->bytes + offset};
}

void record_transfer(Runtime& runtime, format::Transfer::Kind kind, const Side& to,
                     const Side& from, cudaExtent extent, std::vector<format::Piece> pieces) {
  const auto is_gapless = [&](const Side& side) {
    return !side.is_recorded() || side.rows.slice_pitch == side.rows.pitch * extent.height;
  };
  // A step has rows of one pitch, so slices with gaps between them take one each.
  if (is_gapless(to) && is_gapless(from)) extent = {extent.width, extent.height * extent.depth, 1};
  const Place place = runtime.recording.here();
  for (std::uint64_t z = 0; z < extent.depth; ++z) {
    format::Transfer step{.kind = kind,
                          .name = current_call(),
                          .to = to.range(z, extent.width),
                          .from = kind == format::Transfer::Kind::copy ? from.range(z, extent.width)
                                                                       : format::Range{},
                          .rows = extent.height,
                          .to_pitch = to.rows.pitch,
                          .from_pitch = from.rows.pitch,
                          .pieces = std::exchange(pieces, {}),
                          .place = place};
    if (to.is_recorded()) {
      const std::uint64_t end = step.to.offset + span_of(to.rows, {extent.width, extent.height, 1});
      runtime.memory.save(*to.allocation, step.to.offset, end, step.pieces);
    }
    runtime.recording.add(step);
  }
}

/// Calls `write(y, z)` for each row, and records the result.
void transfer(Runtime& runtime, format::Transfer::Kind kind, const Side& to, const Side& from,
              cudaExtent extent, const std::function<void(std::uint64_t, std::uint64_t)>& write) {
  if (runtime.context.fault != cudaSuccess) return;
  const bool is_step = runtime.recording.keeps_steps() && (to.is_recorded() || from.is_recorded());
  std::vector<format::Piece> pieces;
  if (is_step) pieces = runtime.memory.save_initialized();
  for (std::uint64_t z = 0; z < extent.depth; ++z) {
    for (std::uint64_t y = 0; y < extent.height; ++y) write(y, z);
  }
  if (is_step) record_transfer(runtime, kind, to, from, extent, std::move(pieces));
}

}

void copy_rows(Runtime& runtime, Rows to, Rows from, cudaExtent extent, cudaMemcpyKind kind) {
  if (kind < cudaMemcpyHostToHost || kind > cudaMemcpyDefault)
    throw CallError(cudaErrorInvalidMemcpyDirection,
                    "The direction is not a cudaMemcpyKind. Use cudaMemcpyDefault.");
  if (is_empty(extent)) return;
  const bool between_devices = kind == cudaMemcpyDeviceToDevice;
  const Side target = find_side(runtime, "destination", to, extent,
                                between_devices || kind == cudaMemcpyHostToDevice, from.start);
  const Side source = find_side(runtime, "source", from, extent,
                                between_devices || kind == cudaMemcpyDeviceToHost, to.start);
  transfer(runtime, format::Transfer::Kind::copy, target, source, extent,
           [&](std::uint64_t y, std::uint64_t z) {
             std::memmove(target.row(y, z), source.row(y, z), extent.width);
           });
  if (target.is_recorded() && !source.is_recorded())
    runtime.memory.expose_pointed_to({target.bytes, span_of(to, extent)});
}

void fill_rows(Runtime& runtime, Rows to, int value, cudaExtent extent) {
  if (is_empty(extent)) return;
  const Side target = find_side(runtime, "destination", to, extent, true);
  transfer(runtime, format::Transfer::Kind::set, target, Side{}, extent,
           [&](std::uint64_t y, std::uint64_t z) {
             std::memset(target.row(y, z), value, extent.width);
           });
}

}
