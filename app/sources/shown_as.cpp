// Reads the forms of --as, and applies them to a buffer's description.
#include "app/sources/shown_as.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <nlohmann/json.hpp>
#include <numeric>
#include <vector>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/setting.hpp"

namespace warpwalk {
namespace {

struct ShownForm {
  std::string_view word;
  std::optional<CellType> type;  ///< `nullopt` keeps the buffer's own.
  std::vector<std::int64_t> sides;
};

std::optional<CellType> type_of_word(std::string_view word) {
  if (word == "text") return number_type(Scalar::u8);
  if (word == "rgba") return vector_type(Scalar::u8, 4);
  const std::vector<std::string_view> parts = split(word, 'x');
  const std::optional<Scalar> scalar = parts.empty() ? std::nullopt : find_scalar(parts.front());
  if (!scalar || parts.size() > 2) return std::nullopt;
  if (parts.size() == 1) return number_type(*scalar);
  const int count = parse_index(parts.back()).value_or(0);
  return count >= 2 && count <= 4 ? std::optional(vector_type(*scalar, count)) : std::nullopt;
}

ShownForm parse_shown_form(std::string_view text) {
  const std::size_t colon = text.find(':');
  ShownForm form{text.substr(0, colon), type_of_word(text.substr(0, colon))};
  bool valid = form.type || form.word == "points" || form.word == "image";
  if (colon != text.npos) {
    for (const std::string_view side : split(text.substr(colon + 1), 'x'))
      form.sides.push_back(parse_index(side).value_or(0));
    valid = valid && !form.sides.empty() && std::ranges::min(form.sides) > 0;
  }
  if (form.word == "image" || form.word == "rgba")
    valid = valid && (form.sides.size() == 1 || form.sides.size() == 2);
  if (form.word == "points" && !form.sides.empty())
    valid = valid && form.sides.size() == 1 && form.sides[0] >= 2 && form.sides[0] <= 4;
  if (!valid) {
    throw BadInput(fmt::format(
        "A buffer cannot be shown as '{}'. Give a type, and if you like a shape: f32, f16:32x32 or "
        "f32x3. The types are i8 to i64, u8 to u64, f16, bf16, f32, f64 and bool. There are also "
        "text, points, points:2, image:WIDTH and rgba:WIDTH.",
        text));
  }
  return form;
}

/// The numbers of a plain array are grouped. A vector or a struct is one point already.
CellType point_type(const BufferInfo& info, const ShownForm& form) {
  if (info.type.field_count() > 1 && form.sides.empty()) return info.type;
  const std::int64_t last = info.shape.size() > 1 ? info.shape.back() : 0;
  const std::int64_t parts = !form.sides.empty()      ? form.sides[0]
                             : last >= 2 && last <= 4 ? last
                                                      : 3;
  return vector_type(info.note.empty() ? info.type.fields[0].scalar : Scalar::f32,
                     static_cast<int>(parts));
}

}  // namespace

CellType vector_type(Scalar scalar, int parts) {
  constexpr std::array names = {"x", "y", "z", "w"};
  CellType type;
  type.name = fmt::format("{} × {}", number_type(scalar).name, parts);
  type.form = CellType::Form::vector;
  type.size = parts * scalar_size(scalar);
  for (int part = 0; part < parts; ++part)
    type.fields.push_back({names[part], scalar, part * scalar_size(scalar)});
  return type;
}

void check_shown_as(std::string_view form) { parse_shown_form(form); }

std::int64_t show_as(BufferInfo& info, std::string_view text, std::int64_t bytes) {
  ShownForm form = parse_shown_form(text);
  const bool as_points = form.word == "points";
  const bool as_picture = form.word == "image" || form.word == "rgba";
  if (info.shared && (as_points || as_picture))
    throw BadInput(fmt::format("{} is shared memory, which has no {} view.", info.name, form.word));
  if (as_points) {
    form.type = point_type(info, form);
    form.sides.clear();
  }
  if (form.type) {
    info.type = *form.type;
    info.note.clear();
  }
  info.role = as_points ? Role::points : Role::values;
  info.plain_bytes = form.word != "text";
  info.value_names.clear();
  info.shape_from_step.clear();
  info.shape.clear();
  info.width = 0;

  std::int64_t cells = std::min<std::int64_t>(bytes / info.type.size, max_size);
  const double wanted =
      std::accumulate(form.sides.begin(), form.sides.end(), 1.0, std::multiplies());
  if (wanted > static_cast<double>(cells)) {
    throw BadInput(fmt::format("{} is too small to be shown as {}: it has {}, or {} of {}.",
                               info.name, text, counted(bytes, "byte"), counted(cells, "cell"),
                               info.type.name));
  }
  if (as_picture || form.sides.size() == 2) info.width = static_cast<int>(form.sides.back());
  if (form.sides.empty() || (as_picture && form.sides.size() == 1)) return cells;
  info.shape = form.sides;
  return static_cast<std::int64_t>(wanted);
}

std::optional<Unpacking> split_off_points(BufferInfo& info) {
  if (info.role != Role::points || suits(Role::points, info.type)) return std::nullopt;
  Unpacking points = unpackings_of(entry_of(info)).back();
  info.role = Role::values;
  return points;
}

}  // namespace warpwalk
