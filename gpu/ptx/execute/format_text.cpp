// Hands each conversion to the C library, in a form that is rebuilt from its checked parts.
#include "gpu/ptx/execute/format_text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstdio>

#include "gpu/ptx/parse/declaration.hpp"

namespace warpwalk::ptx {
namespace {

constexpr int most_field_width = 1024;

class Formatter {
 public:
  Formatter(std::string_view format, const PrintArguments& arguments, std::string& to)
      : rest_(format), arguments_(arguments), to_(to) {}

  int run() {
    while (!rest_.empty()) {
      const std::size_t percent = std::min(rest_.find('%'), rest_.size());
      to_ += rest_.substr(0, percent);
      rest_.remove_prefix(percent);
      if (!rest_.empty()) convert();
    }
    return used_;
  }

 private:
  std::string_view take(std::string_view characters) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(characters));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::uint64_t next(int bytes) {
    offset_ = aligned(offset_, bytes) + bytes;
    ++used_;
    return arguments_.number(offset_ - bytes, bytes);
  }

  int width() {
    const std::string_view digits = take("0123456789");
    int value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (digits.empty() && !take("*").empty()) value = static_cast<int>(next(4));
    return std::clamp(value, -most_field_width, most_field_width);
  }

  void convert() {
    const std::string_view whole = rest_;
    rest_.remove_prefix(1);
    const std::string flags = "%" + std::string(take("-+ #0")) + "*.*";
    const int field = width();
    const int precision = take(".").empty() ? -1 : width();
    const std::string_view length = take("hlLzjt");
    const char kind = rest_.empty() ? '\0' : rest_[0];
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
    const auto put = [&](const std::string& conversion, auto value) {
      const std::string format = flags + conversion;
      std::string text(std::snprintf(nullptr, 0, format.c_str(), field, precision, value), ' ');
      std::snprintf(text.data(), text.size() + 1, format.c_str(), field, precision, value);
      to_ += text;
    };
    const auto is_among = [&](std::string_view kinds) { return kinds.find(kind) < kinds.size(); };
    if (is_among("diouxX") && length.find_first_not_of('h') < length.size()) {
      put({'l', 'l', kind}, static_cast<unsigned long long>(next(8)));
    } else if (is_among("diouxXc")) {
      put(std::string(kind == 'c' ? "" : length.substr(0, 2)) + kind, static_cast<int>(next(4)));
    } else if (is_among("fFeEgGaA")) {
      put({kind}, std::bit_cast<double>(next(8)));
    } else if (kind == 's') {
      const std::uint64_t address = next(8);
      put("s", address == 0 ? "(null)" : arguments_.text(address).c_str());
    } else if (kind == 'p') {
      put("p", reinterpret_cast<void*>(next(8)));
    } else {
      to_ += kind == '%' ? "%" : whole.substr(0, whole.size() - rest_.size());
    }
  }

  std::string_view rest_;
  const PrintArguments& arguments_;
  std::string& to_;
  std::uint64_t offset_ = 0;
  int used_ = 0;
};

}  // namespace

int format_text(std::string_view format, const PrintArguments& arguments, std::string& to) {
  return Formatter(format, arguments, to).run();
}

}  // namespace warpwalk::ptx
