// Converts elements to and from numbers and text.
#include "gpu/model/value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <mutex>
#include <set>

#include "gpu/device/watch.hpp"

namespace warpwalk {
namespace {

template <class T>
std::optional<Value> convert(double number) {
  if constexpr (std::is_integral_v<T>) {
    const double past_end = std::ldexp(1.0, std::numeric_limits<T>::digits);
    const auto lowest = static_cast<double>(std::numeric_limits<T>::lowest());
    if (!(number >= lowest && number < past_end) || number != std::trunc(number))
      return std::nullopt;
  }
  const auto value = static_cast<T>(number);
  if (std::isfinite(number) && !std::isfinite(static_cast<double>(value))) return std::nullopt;
  return Value(&value, sizeof value);
}

/// "1.5e+07" becomes "1.5e7".
std::string tighten_exponent(std::string text) {
  std::size_t at = text.find('e');
  if (at == std::string::npos) return text;
  if (text[++at] == '-') ++at;
  return text.erase(at, text.find_first_not_of("+0", at) - at);
}

}  // namespace

bool Value::holds_fill() const {
  return std::all_of(bytes(), bytes() + size(), [](auto byte) { return byte == unwritten_byte; });
}

std::string Value::text(const Field& field, Notation notation) const {
  const int size = scalar_size(field.scalar);
  const std::uint64_t bits =
      as<std::uint64_t>(field.offset) & (~std::uint64_t{0} >> (64 - 8 * size));
  if (notation == Notation::hex) return fmt::format("0x{:0{}X}", bits, 2 * size);
  if (notation == Notation::bits) return fmt::format("{:0{}b}", bits, 8 * size);
  if (std::isnan(number(field))) return "NaN";
  return with_scalar(field.scalar, [&](auto value) {
    std::memcpy(&value, &bits, sizeof value);
    return fmt::format("{}", +value);
  });
}

std::string Value::text(const CellType& type) const {
  if (type.form == CellType::Form::number) return text(type.fields[0]);
  std::string all = "(";
  for (int index = 0; index < type.field_count(); ++index) {
    const Field& field = type.fields[index];
    all += (index > 0 ? ", " : "") + (field.offset < size() ? text(field) : "…");
    if (field.offset >= size()) break;
  }
  return all + ")";
}

const char* intern(std::string_view name) {
  static std::mutex mutex;
  static std::set<std::string> names;
  const std::lock_guard lock(mutex);
  return names.emplace(name).first->c_str();
}

std::optional<Scalar> find_scalar(std::string_view name) {
  for (int index = 0; index < scalar_count; ++index) {
    const auto scalar = static_cast<Scalar>(index);
    if (number_type(scalar).name == name) return scalar;
  }
  return std::nullopt;
}

std::optional<Value> to_scalar(double number, Scalar scalar) {
  if (scalar == Scalar::boolean && number != 0 && number != 1) return std::nullopt;
  return with_scalar(scalar, [number](auto zero) { return convert<decltype(zero)>(number); });
}

std::string format_short(double number, int characters) {
  if (std::isnan(number)) return "NaN";
  std::string text = fmt::format("{:.0f}", number);
  if (number == std::trunc(number) && std::ssize(text) <= characters) return text;
  for (int digits = std::clamp(characters, 1, 7); digits > 0; --digits) {
    text = tighten_exponent(fmt::format("{:.{}g}", number, digits));
    if (std::ssize(text) <= characters) break;
  }
  return text;
}

}  // namespace warpwalk
