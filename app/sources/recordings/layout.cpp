// Reads and writes NumPy's descriptions of types.
#include "app/sources/recordings/layout.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/io/readers.hpp"
#include "app/sources/recordings/members.hpp"
#include "gpu/labs/setting.hpp"
#include "gpu/model/geometry.hpp"

namespace warpwalk {
namespace {

constexpr int most_cell_bytes = 1 << 16;

/// In the order of `Role`. Recordings store these names, so they must not change.
constexpr std::array<std::string_view, 26> role_words = {
    "values",     "tags",       "points",      "triangles",  "order",    "per-item",
    "picks",      "nodes",      "box-low",     "box-high",   "bounds",   "candidates",
    "marks",      "reach",      "per-place",   "place-keys", "per-node", "bids",
    "references", "event-keys", "event-boxes", "per-event",  "sides",    "side-places",
    "cell-begin", "cell-end"};
static_assert(role_words.size() == static_cast<int>(Role::cell_end) + 1);

NpyNumber stored_number(std::string name, const std::string& dtype, int offset) {
  const std::optional<NpyNumber> number = find_npy_number(dtype);
  if (!number || number->big_endian)
    throw BadInput(fmt::format("it names the unknown type '{:.20}'", dtype));
  return {std::move(name), number->scalar, number->size, offset};
}

/// A number of any type, as an f32 or an f64.
void convert_number(const NpyNumber& source, const char* from, Scalar scalar, char* to) {
  const double number = source.size > scalar_size(source.scalar)
                            ? decode_number(from, 'f', source.size, false)
                            : Value(from, source.size).number({"", source.scalar, 0});
  const auto rounded = static_cast<float>(number);
  scalar == Scalar::f32 ? std::memcpy(to, &rounded, sizeof rounded)
                        : std::memcpy(to, &number, sizeof number);
}

/// All the numbers of a cell, and its size in bytes.
std::pair<std::vector<NpyNumber>, int> stored_numbers(const nlohmann::json& entry) {
  const nlohmann::json& dtype = entry.at("dtype");
  std::vector<NpyNumber> part;
  if (dtype.is_string()) part = {stored_number("", dtype, 0)};
  const int part_bytes =
      part.empty() ? whole(dtype.at("itemsize"), 1, most_cell_bytes) : part[0].size;
  for (std::size_t field = 0; !dtype.is_string() && field < dtype.at("names").size(); ++field) {
    part.push_back(stored_number(short_text(dtype.at("names").at(field)),
                                 dtype.at("formats").at(field),
                                 whole(dtype.at("offsets").at(field), 0, part_bytes)));
    if (part.back().offset + part.back().size > part_bytes)
      throw BadInput("a field lies outside its struct");
  }
  if (part.empty()) throw BadInput("a struct has no fields");
  const int parts =
      whole(entry.at("parts"), 1, most_cell_bytes / std::max<int>(part_bytes, part.size()));
  std::vector<NpyNumber> all;
  for (int nth = 0; nth < parts; ++nth) {
    for (NpyNumber number : part) {
      number.offset += nth * part_bytes;
      if (parts > 1)
        number.name += parts <= 4 && number.name.empty() ? std::string(1, "xyzw"[nth])
                                                         : fmt::format("#{}", nth);
      all.push_back(std::move(number));
    }
  }
  return {std::move(all), parts * part_bytes};
}

/// Takes the fields of one buffer from `rest`, and aligns each. Format 1 shows a wide struct as
/// several buffers, and scripts rely on their names.
Unpacking take_fields(std::span<const NpyNumber>& rest, CellType::Form form) {
  constexpr int most_fields = 9;
  constexpr int most_bytes = 48;
  Unpacking made;
  CellType& type = made.info.type;
  type.name = "struct";
  type.form = form;
  int alignment = 1;
  for (; !rest.empty() && type.field_count() < most_fields; rest = rest.subspan(1)) {
    const Scalar scalar = rest.front().scalar;
    const int size = scalar_size(scalar);
    const int offset = (type.size + size - 1) / size * size;
    if (offset + size > most_bytes) break;
    type.fields.push_back({intern(rest.front().name), scalar, offset});
    type.size = offset + size;
    alignment = std::max(alignment, size);
    made.sources.push_back(rest.front());
  }
  type.size = (type.size + alignment - 1) / alignment * alignment;
  const CellType first = number_type(type.fields[0].scalar);
  if (form == CellType::Form::number) type = first;
  if (form == CellType::Form::vector)
    type.name = fmt::format("{} × {}", first.name, type.field_count());
  return made;
}

/// The conversion for the space view or the image view, if the buffer is meant for one of them.
std::optional<Unpacking> for_its_view(const std::vector<NpyNumber>& all, Role role,
                                      bool is_picture) {
  Unpacking made;
  const auto take = [&](std::size_t first, std::size_t count) {
    for (std::size_t at = first; at < std::min(first + count, all.size()); ++at)
      made.sources.push_back(all[at]);
  };
  if (role == Role::points && all.size() >= 2) {
    for (const std::string axis : {"x", "y", "z"}) {
      const auto named = std::ranges::find_if(all, [&](const NpyNumber& number) {
        return number.name == axis || number.name.ends_with("." + axis);
      });
      if (named != all.end()) made.sources.push_back(*named);
    }
    if (made.sources.size() < 2) {
      made.sources.clear();
      take(0, 3);
    }
    made.info = {".xyz", made.sources.size() == 2 ? element_type<Point<2>> : element_type<Point<3>>,
                 role};
  } else if (role == Role::triangles && all.size() >= 9 && all.size() % 3 == 0) {
    for (std::size_t corner = 0; corner < 3; ++corner) take(corner * all.size() / 3, 3);
    made.info = {".xyz", element_type<Triangle>, role};
  } else if (is_picture && (all.size() == 3 || all.size() == 4) && all[0].size == 1 &&
             all[1].size == 1 && all[2].size == 1 && all.back().size == 1) {
    take(0, 3);
    take(all.size() - 1, 1);
    made.info = {".rgba", element_type<uchar4>};
  } else {
    return std::nullopt;
  }
  return made;
}

}  // namespace

std::string_view Unpacking::unpack(std::string_view cells, std::string& storage) const {
  const CellType& type = info.type;
  int unchanged = 0;
  for (int at = 0; at < type.field_count(); ++at) {
    const Field& field = type.fields[at];
    if (sources[at].offset == field.offset && sources[at].scalar == field.scalar)
      unchanged += sources[at].size;
  }
  if (unchanged == stride && stride == type.size) return cells;

  // Padding is set to zero: its recorded bytes are undefined, and would count as changes.
  const std::size_t count = cells.size() / stride;
  storage.assign(count * type.size, '\0');
  for (int at = 0; at < type.field_count(); ++at) {
    const NpyNumber& source = sources[at];
    const Field& field = type.fields[at];
    const bool as_it_is = source.size == scalar_size(field.scalar) &&
                          is_float(source.scalar) == is_float(field.scalar);
    for (std::size_t cell = 0; cell < count; ++cell) {
      const char* from = &cells[cell * stride + source.offset];
      char* to = &storage[cell * type.size + field.offset];
      if (as_it_is) {
        std::memcpy(to, from, source.size);
      } else {
        convert_number(source, from, field.scalar, to);
      }
    }
  }
  return storage;
}

std::vector<Unpacking> unpackings_of(const nlohmann::json& entry) {
  using Form = CellType::Form;
  const std::string holds = entry.value("holds", "values");
  const auto word = std::ranges::find(role_words, holds);
  const Role role =
      word == role_words.end() ? Role::values : static_cast<Role>(word - role_words.begin());
  const int width = whole_or(entry, "width", 0, max_size);
  const auto [all, stride] = stored_numbers(entry);
  const Form form = !entry.at("dtype").is_string() ? Form::record
                    : all.size() == 1              ? Form::number
                                                   : Form::vector;

  std::vector<Unpacking> made;
  for (std::span rest(all); !rest.empty();) {
    Unpacking& next = made.emplace_back(take_fields(rest, form));
    if (made.size() > 1) next.info.name = fmt::format(".{}", made.size());
  }
  BufferInfo& first = made.front().info;
  if (form == Form::record && entry.contains("struct"))
    first.type.name = short_text(entry["struct"]);
  if (std::optional<Unpacking> viewed = for_its_view(all, role, width > 0)) {
    if (made.size() == 1 && form == Form::vector && same_layout(first.type, viewed->info.type)) {
      viewed->info.name.clear();
      made.clear();
    }
    made.push_back(std::move(*viewed));
  } else if (suits(role, first.type)) {
    first.role = role;
  }
  for (Unpacking& each : made) {
    each.stride = stride;
    each.info.name.insert(0, short_text(entry.at("name")));
    each.info.shared = entry.value("shared", false);
    each.info.input = entry.value("written", true);
    each.info.width = made.back().info.name.ends_with(".rgba") && &each != &made.back() ? 0 : width;
    each.info.plain_bytes = holds != "text";
    if (!entry.contains("states") || !same_layout(each.info.type, element_type<int>)) continue;
    for (const nlohmann::json& state : entry["states"])
      each.info.value_names.push_back(short_text(state));
  }
  return made;
}

nlohmann::json entry_of(const BufferInfo& info) {
  const CellType& type = info.type;
  nlohmann::json entry = {
      {"name", info.name},
      {"holds", info.is_text() ? "text" : role_words[static_cast<int>(info.role)]},
      {"dtype", npy_name(type.fields[0].scalar)},
      {"parts", type.field_count()},
      {"width", info.width},
      {"shared", info.shared},
      {"written", info.input}};
  if (!info.value_names.empty()) entry["states"] = info.value_names;
  if (type.form != CellType::Form::record) return entry;
  entry.update({{"struct", type.name}, {"parts", 1}, {"dtype", {{"itemsize", type.size}}}});
  for (const Field& field : type.fields) {
    entry["dtype"]["names"].push_back(field.name);
    entry["dtype"]["formats"].push_back(npy_name(field.scalar));
    entry["dtype"]["offsets"].push_back(field.offset);
  }
  return entry;
}

}  // namespace warpwalk
