// Turns a lab's job and events into CBOR and back.
#include "gpu/capture/format/lab_events.hpp"

#include <nlohmann/json.hpp>

#include "gpu/base/error.hpp"

namespace warpwalk {

// NOLINTBEGIN(readability-identifier-naming)
void to_json(nlohmann::json& json, const Field& field) {
  json = nlohmann::json::array({field.name, field.scalar, field.offset});
}
void from_json(const nlohmann::json& json, Field& field) {
  field = {intern(json.at(0).get<std::string>()), json.at(1).get<Scalar>(), json.at(2).get<int>()};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CellType, name, form, size, fields)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferInfo, name, type, role, shared, input, width, shape,
                                   value_names, plain_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(BufferUse, buffer, length, written, shared, shared_offset)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Change, kind, buffer, operand)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Extent, x, y, z)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ThreadOrder, kind, seed, resident_blocks)

namespace format {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabBuffer, buffer, info)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabChange, change, allocation, is_initial)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabPhase, title, annotations)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabWork, is_library, has_launch, unordered, name, place, grid,
                                   block, uses, numbers, raw_shared_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabEnd, is_complete)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabJob::Input, info, bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LabJob, settings, inputs, order, lane_instructions, cores,
                                   block_seconds, trial_seconds, ptx)
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr const char* damaged_lab = "a lab’s description is damaged";

std::string to_cbor(const nlohmann::json& json) {
  std::string bytes;
  nlohmann::json::to_cbor(json, bytes);
  return bytes;
}

template <class Decode>
auto from_cbor(std::string_view bytes, Decode decode) {
  try {
    return decode(nlohmann::json::from_cbor(bytes));
  } catch (const nlohmann::json::exception&) {
    throw BadInput(damaged_lab);
  }
}

template <std::size_t Index = 0>
LabEvent event_from(const nlohmann::json& json) {
  if constexpr (Index == std::variant_size_v<LabEvent>)
    throw BadInput(damaged_lab);
  else if (json.at(0) == Index)
    return json.at(1).get<std::variant_alternative_t<Index, LabEvent>>();
  else
    return event_from<Index + 1>(json);
}

}  // namespace

std::string to_bytes(const LabEvent& event) {
  return std::visit(
      [&](const auto& each) {
        return to_cbor(nlohmann::json::array({event.index(), each}));
      },
      event);
}

std::string to_bytes(const LabJob& job) { return to_cbor(job); }

LabEvent lab_event_from(std::string_view bytes) { return from_cbor(bytes, event_from<>); }

LabJob lab_job_from(std::string_view bytes) {
  return from_cbor(bytes, [](const nlohmann::json& json) { return json.get<LabJob>(); });
}

}  // namespace format
}  // namespace warpwalk
