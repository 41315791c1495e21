// Parses the Python literal that describes a type: a string, or a list of fields.
#include "app/io/npy_type.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <climits>

#include "app/io/number_format.hpp"
#include "app/io/text.hpp"
#include "gpu/base/text.hpp"
#include "gpu/model/value.hpp"

namespace warpwalk {
namespace {

constexpr int most_element_bytes = 1 << 16;
constexpr int deepest_struct = 16;

std::string member_name(const std::string& outer, const std::string& inner) {
  return outer.empty() || inner.empty() ? outer + inner : outer + "." + inner;
}

class NpyTypeParser {
 public:
  NpyTypeParser(const FileContents& file, std::string_view text) : file_(file), rest_(text) {}

  NpyType plain_type(std::string_view name) const {
    if (const std::optional<NpyNumber> number = find_npy_number(name))
      return {{*number}, number->size};
    const char kind = name.size() > 1 ? name[1] : '?';
    const int size = kind == 'c' ? parse_whole_number(name.substr(2)).value_or(0) : 0;
    if (const auto part = find_npy_number(fmt::format("{:.1}f{}", name, size / 2))) {
      return {{{"re", part->scalar, part->size, 0, part->big_endian},
               {"im", part->scalar, part->size, part->size, part->big_endian}},
              2 * part->size};
    }
    file_.refuse(fmt::format("it holds {} ({:.20}). Save it as integers, floats or bools",
                             kind == 'U' || kind == 'S'   ? "text"
                             : kind == 'M' || kind == 'm' ? "dates or times"
                             : kind == 'O'                ? "Python objects"
                                                          : "an unknown type",
                             name));
  }

  NpyType struct_type(int depth) {
    NpyType type;
    if (depth == deepest_struct) refuse();
    require('[');
    while (!skip(']')) {
      add_field(type, depth);
      skip(',');
    }
    return type;
  }

 private:
  [[noreturn]] void refuse() const { file_.refuse("the type in its header is damaged"); }

  bool is_next(char mark) {
    rest_ = trim(rest_);
    return rest_.starts_with(mark);
  }

  bool skip(char mark) {
    if (!is_next(mark)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void require(char mark) {
    if (!skip(mark)) refuse();
  }

  std::string take_string() {
    const char quote = is_next('"') ? '"' : '\'';
    require(quote);
    std::string text;
    for (; !rest_.starts_with(quote); rest_.remove_prefix(1)) {
      if (rest_.starts_with('\\')) rest_.remove_prefix(1);
      if (rest_.empty()) refuse();
      text += rest_.front();
    }
    rest_.remove_prefix(1);
    return text;
  }

  /// A field with a title has the pair (title, name).
  std::string take_name() {
    if (!skip('(')) return to_utf8(take_string());
    take_string();
    require(',');
    const std::string name = take_string();
    require(')');
    return to_utf8(name);
  }

  /// The elements of a subarray.
  std::int64_t take_count() {
    const std::size_t end = rest_.find(')');
    if (end == std::string_view::npos) refuse();
    std::int64_t count = 1;
    for (const std::string_view side : split(rest_.substr(0, end), ',')) {
      const std::optional<int> length = side.empty() ? 1 : parse_whole_number(side);
      if (!length) refuse();
      count = std::min<std::int64_t>(count * *length, most_element_bytes + 1);
    }
    rest_.remove_prefix(end + 1);
    return count;
  }

  /// (name, type) or (name, type, shape). Padding is a field of raw bytes with no name.
  void add_field(NpyType& type, int depth) {
    require('(');
    const std::string name = take_name();
    require(',');
    NpyType part;
    if (is_next('[')) {
      part = struct_type(depth + 1);
    } else if (const std::string plain = take_string(); name.empty() && plain.starts_with("|V")) {
      part.size = parse_whole_number(plain.substr(2)).value_or(INT_MAX);
    } else {
      part = plain_type(plain);
    }
    const bool is_array = skip(',') && skip('(');
    const std::int64_t count = is_array ? take_count() : 1;
    require(')');
    if (type.size + count * part.size > most_element_bytes)
      file_.refuse("one of its elements has more than 65,536 bytes. Save its fields as arrays");
    for (std::int64_t index = 0; index < count && part.size > 0; ++index) {
      for (NpyNumber number : part.numbers) {
        number.name =
            member_name(member_name(name, is_array ? std::to_string(index) : ""), number.name);
        number.offset += type.size;
        type.numbers.push_back(std::move(number));
      }
      type.size += part.size;
    }
  }

  const FileContents& file_;
  std::string_view rest_;
};

}  // namespace

std::string npy_name(Scalar scalar) {
  if (scalar == Scalar::bf16) return "bfloat16";
  if (scalar == Scalar::boolean) return "|b1";
  return fmt::format("<{}{}", number_type(scalar).name[0], scalar_size(scalar));
}

std::optional<NpyNumber> find_npy_number(std::string_view name) {
  // numpy.save writes the bfloat16 of JAX as "<V2". Raw bytes have no byte order: "|V2".
  if (name == "bfloat16" || name == "<V2") return NpyNumber{"", Scalar::bf16, 2};
  if (name.size() < 3 || name.find_first_of("<>|=") != 0) return std::nullopt;
  const bool big_endian = name[0] == '>';
  name.remove_prefix(1);
  if (name == "f16") return NpyNumber{"", Scalar::f64, 16, 0, big_endian};
  for (int index = 0; index < scalar_count; ++index) {
    const auto scalar = static_cast<Scalar>(index);
    if (scalar != Scalar::bf16 && npy_name(scalar).substr(1) == name)
      return NpyNumber{"", scalar, scalar_size(scalar), 0, big_endian};
  }
  return std::nullopt;
}

NpyType parse_npy_type(const FileContents& file, std::string_view dtype) {
  NpyTypeParser parser(file, dtype);
  NpyType type = dtype.starts_with('[') ? parser.struct_type(0) : parser.plain_type(dtype);
  if (type.numbers.empty()) file.refuse("its elements have no fields");
  return type;
}

}  // namespace warpwalk
