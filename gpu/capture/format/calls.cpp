// Turns calls into JSON and back. Each call's fields are listed once, for both directions.
#include "gpu/capture/format/calls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <concepts>
#include <limits>
#include <nlohmann/json.hpp>
#include <type_traits>
#include <utility>

#include "gpu/base/error.hpp"

namespace warpwalk::format {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::array<std::string_view, std::variant_size_v<Call>> call_names = {
    "allocate", "free", "transfer", "launch", "failure", "output", "note", "end"};

/// Sums of a few sizes and offsets cannot overflow.
constexpr std::uint64_t largest_size = std::uint64_t{1} << 48;

std::vector<std::string_view> names_of(Allocate::Kind) {
  return {"device", "managed", "pinned", "variable", "constant", "heap", "internal"};
}

std::vector<std::string_view> names_of(Transfer::Kind) { return {"copy", "set", "host", "other"}; }

std::vector<std::string_view> names_of(ThreadOrder::Kind) {
  return {"forwards", "backwards", "shuffled"};
}

std::vector<std::string_view> names_of(BugKind) {
  std::vector<std::string_view> names;
  for (int kind = 0; kind <= static_cast<int>(BugKind::exit_before_barrier); ++kind)
    names.emplace_back(bug_name(static_cast<BugKind>(kind)));
  return names;
}

// Small records are arrays, whose members are in this order.
auto members(Place& place) { return std::tie(place.file, place.line); }
auto members(Extent& extent) { return std::tie(extent.x, extent.y, extent.z); }
auto members(Range& range) { return std::tie(range.allocation, range.offset, range.size); }
auto members(Reach& reach) { return std::tie(reach.allocation, reach.written); }
auto members(Piece& piece) {
  return std::tie(piece.allocation, piece.offset, piece.size, piece.at);
}

void list_fields(Head& head, auto& field) {
  field("program", head.program);
  field("arguments", head.arguments);
  field("device", head.device);
  field("gpu", head.gpu);
  field("compiler", head.compiler);
}

void list_fields(Allocate& call, auto& field) {
  field("kind", call.kind);
  field("process", call.process);
  field("address", call.address);
  field("size", call.size);
  field("pitch", call.pitch);
  field("name", call.name);
  field("dtype", call.dtype);
  field("module", call.module);
  field("fill", call.fill);
  field("is-written", call.is_written);
  field("place", call.place);
}

void list_fields(Free& call, auto& field) {
  field("allocation", call.allocation);
  field("place", call.place);
}

void list_fields(Transfer& call, auto& field) {
  field("kind", call.kind);
  field("name", call.name);
  field("to", call.to);
  field("from", call.from);
  field("rows", call.rows);
  field("to-pitch", call.to_pitch);
  field("from-pitch", call.from_pitch);
  field("pieces", call.pieces);
  field("nanoseconds", call.nanoseconds);
  field("place", call.place);
}

void list_fields(Launch& call, auto& field) {
  field("process", call.process);  // `Writer` looks for it at the start.
  field("kernel", call.kernel);
  field("module", call.module);
  field("grid", call.shape.grid);
  field("block", call.shape.block);
  field("dynamic-shared-bytes", call.shape.dynamic_shared_bytes);
  field("arguments", call.arguments);
  field("argument-offsets", call.argument_offsets);
  field("heap", call.heap);
  field("grid-workspace", call.grid_workspace);
  field("order", call.order.kind);
  field("order-seed", call.order.seed);
  field("resident-blocks", call.order.resident_blocks);
  field("lane-at-a-time", call.lane_at_a_time);
  field("refusal", call.refusal);
  field("reach", call.reach);
  field("before", call.before);
  field("after", call.after);
  field("has-result", call.has_result);
  field("barriers", call.barriers);
  field("warp-instructions", call.warp_instructions);
  field("accesses", call.accesses);
  field("was-stopped", call.was_stopped);
  field("gpu", call.gpu);
  field("registers", call.registers);
  field("static-shared-bytes", call.static_shared_bytes);
  field("capability", call.capability);
  field("nanoseconds", call.nanoseconds);
  field("place", call.place);
}

void list_fields(Failure& call, auto& field) {
  field("kind", call.kind);
  field("message", call.message);
  field("place", call.place);
  field("barriers", call.barriers);
  field("thread", call.thread);
}

void list_fields(Output& call, auto& field) {
  field("text", call.text);
  field("is-error", call.is_error);
}

void list_fields(Note& call, auto& field) { field("text", call.text); }
void list_fields(End& call, auto& field) { field("status", call.status); }

constexpr std::string_view hex_digits = "0123456789abcdef";

std::string to_hex(std::span<const std::byte> bytes) {
  std::string text;
  for (const std::byte byte : bytes) {
    text += hex_digits[std::to_integer<int>(byte) >> 4];
    text += hex_digits[std::to_integer<int>(byte) & 15];
  }
  return text;
}

bool is_utf8(const std::string& text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 128; })) return true;
  const Json value = text;
  return value.dump(-1, ' ', false, Json::error_handler_t::ignore) ==
         value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

struct FieldWriter {
  Json object = Json::object();

  template <class T>
  void operator()(const char* name, T& value) {
    if (Json json = encode(value); !json.is_null()) object[name] = std::move(json);
  }

  static Json encode(std::string& text) {
    if (is_utf8(text)) return text;
    return Json::object({{"hex", to_hex(std::as_bytes(std::span(text)))}});
  }
  static Json encode(std::vector<std::byte>& bytes) { return to_hex(bytes); }
  template <class T>
  static Json encode(std::optional<T>& value) {
    return value ? encode(*value) : Json();
  }
  template <class T>
  static Json encode(std::vector<T>& values) {
    Json list = Json::array();
    for (T& value : values) list.push_back(encode(value));
    return list;
  }
  template <class T>
  static Json encode(T& value) {
    if constexpr (std::is_enum_v<T>)
      return names_of(value)[static_cast<int>(value)];
    else if constexpr (std::integral<T>)
      return value;
    else
      return std::apply([](auto&... all) { return Json::array({all...}); }, members(value));
  }
};

void require(bool holds, std::string_view field) {
  if (!holds) throw BadInput(fmt::format("a call has an invalid \"{}\"", field));
}

/// A field that is absent keeps its default.
struct FieldReader {
  const Json& object;
  const char* field = "";

  template <class T>
  void operator()(const char* name, T& value) {
    field = name;
    if (const auto found = object.find(name); found != object.end()) decode(*found, value);
  }

  void decode(const Json& json, std::string& text) const {
    if (json.is_string()) {
      text = json.get<std::string>();
      return;
    }
    require(json.contains("hex"), field);
    std::vector<std::byte> bytes;
    decode(json["hex"], bytes);
    text.assign(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }
  void decode(const Json& json, std::vector<std::byte>& bytes) const {
    require(json.is_string(), field);
    const auto& text = json.get_ref<const std::string&>();
    require(text.size() % 2 == 0 && text.find_first_not_of(hex_digits) == text.npos, field);
    for (std::size_t at = 0; at < text.size(); at += 2)
      bytes.push_back(std::byte(hex_digits.find(text[at]) << 4 | hex_digits.find(text[at + 1])));
  }
  void decode(const Json& json, bool& value) const {
    require(json.is_boolean(), field);
    value = json.get<bool>();
  }
  template <class T>
  void decode(const Json& json, std::optional<T>& value) const {
    decode(json, value.emplace());
  }
  template <class T>
  void decode(const Json& json, std::vector<T>& values) const {
    require(json.is_array(), field);
    for (const Json& item : json) decode(item, values.emplace_back());
  }
  template <class T>
  void decode(const Json& json, T& value) const {
    if constexpr (std::is_enum_v<T>) {
      require(json.is_string(), field);
      const std::vector<std::string_view> names = names_of(value);
      const auto found = std::ranges::find(names, json.get_ref<const std::string&>());
      require(found != names.end(), field);
      value = static_cast<T>(found - names.begin());
    } else if constexpr (std::integral<T>) {
      require(json.is_number_unsigned()
                  ? std::in_range<T>(json.get<std::uint64_t>())
                  : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>()),
              field);
      value = json.get<T>();
    } else {
      require(json.is_array() && json.size() == std::tuple_size_v<decltype(members(value))>, field);
      std::size_t at = 0;
      std::apply([&](auto&... all) { (decode(json[at++], all), ...); }, members(value));
    }
  }
};

void validate(const std::vector<Piece>& pieces, std::string_view field) {
  for (const Piece& piece : pieces) {
    require(piece.allocation >= 0 && std::max({piece.offset, piece.size, piece.at}) <= largest_size,
            field);
  }
}

void validate(const Allocate& call) {
  require(call.size <= largest_size, "size");
  require(call.pitch <= largest_size, "pitch");
  require(call.address <= std::numeric_limits<std::uint64_t>::max() - call.size, "address");
  require(call.module >= -1, "module");
}

void validate(const Transfer& call) {
  for (const Range& range : {call.to, call.from})
    require(range.allocation >= -1 && std::max(range.offset, range.size) <= largest_size, "range");
  require(call.rows <= largest_size / std::max<std::uint64_t>(
                                          {call.to_pitch, call.from_pitch, call.to.size, 1}),
          "rows");
  require(call.nanoseconds >= 0, "nanoseconds");
  validate(call.pieces, "pieces");
}

void validate(const Launch& call) {
  require(call.module >= -1, "module");
  require(call.nanoseconds >= 0, "nanoseconds");
  require(call.order.resident_blocks >= 1 && call.order.resident_blocks <= 1024, "resident-blocks");
  require(call.registers >= 0 && call.registers <= 256, "registers");
  require(call.static_shared_bytes >= 0 && call.static_shared_bytes <= 1 << 24,
          "static-shared-bytes");
  for (const Reach& reach : call.reach) require(reach.allocation >= 0, "reach");
  for (const int offset : call.argument_offsets)
    require(offset >= 0 && std::cmp_less_equal(offset, call.arguments.size()), "argument-offsets");
  validate(call.before, "before");
  validate(call.after, "after");
  if (!call.refusal.empty()) return;
  const auto fits = [](Extent extent, unsigned most_x, unsigned most_others) {
    return std::min({extent.x, extent.y, extent.z}) >= 1 && extent.x <= most_x &&
           std::max(extent.y, extent.z) <= most_others;
  };
  const Extent block = call.shape.block;
  require(fits(call.shape.grid, std::numeric_limits<int>::max(), 65535), "grid");
  require(fits(block, ptx::most_block_threads, ptx::most_block_threads) &&
              block.x * block.y * block.z <= ptx::most_block_threads,
          "block");
  require(call.shape.dynamic_shared_bytes >= 0, "dynamic-shared-bytes");
}

void validate(const Free& call) { require(call.allocation >= 0, "allocation"); }
void validate(const Failure& call) {
  require(call.barriers >= -1, "barriers");
  require(call.thread.value_or(0) >= 0, "thread");
}
void validate(const auto&) {}

Json parse_object(std::string_view text) {
  // An ordered object copies its members as it grows, and a copy recurses.
  const auto limit_depth = [](int depth, Json::parse_event_t, const Json&) {
    if (depth > 16) throw BadInput("a call is nested too deeply");
    return true;
  };
  Json json = Json::parse(text, limit_depth, false);
  if (!json.is_object()) throw BadInput("a call is not a JSON object");
  return json;
}

template <class T>
T read_fields(const Json& object) {
  T value{};
  FieldReader reader{object};
  list_fields(value, reader);
  validate(value);
  return value;
}

template <std::size_t Index = 0>
std::optional<Call> read_call(std::string_view name, const Json& object) {
  if constexpr (Index == call_names.size())
    return std::nullopt;
  else if (name == call_names[Index])
    return read_fields<std::variant_alternative_t<Index, Call>>(object);
  else
    return read_call<Index + 1>(name, object);
}

}  // namespace

std::string to_text(const Head& head) {
  FieldWriter writer;
  Head copy = head;
  list_fields(copy, writer);
  return writer.object.dump();
}

std::string to_text(const Call& call) {
  FieldWriter writer;
  writer.object["call"] = call_names[call.index()];
  std::visit([&](auto copy) { list_fields(copy, writer); }, call);
  return writer.object.dump();
}

Head head_from(std::string_view text) { return read_fields<Head>(parse_object(text)); }

std::optional<Call> call_from(std::string_view text) {
  const Json object = parse_object(text);
  std::string name;
  FieldReader{object}("call", name);
  require(!name.empty(), "call");
  return read_call(name, object);
}

}  // namespace warpwalk::format
