// Reads expected values from delimited text. A skipped value would move all that follow it to
// other cells, so unlike a lab's input, a table with a gap is refused.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstring>
#include <numeric>

#include "app/io/expected.hpp"
#include "app/io/files.hpp"
#include "app/io/number_format.hpp"
#include "app/io/separator.hpp"
#include "app/io/table_rows.hpp"
#include "gpu/base/format.hpp"
#include "gpu/base/text.hpp"
#include "gpu/device/watch.hpp"
#include "gpu/labs/setting.hpp"

namespace warpwalk {
namespace {

/// What --dump writes for a cell that nothing has written.
constexpr std::string_view unwritten_word = "NA";

std::optional<double> parse_bool(std::string_view field) {
  if (field.size() != 4 && field.size() != 5) return std::nullopt;
  const std::string word = lower_case(field);
  return word == "true" || word == "false" ? std::optional<double>(word == "true") : std::nullopt;
}

bool is_table_value(std::string_view field) {
  return parse_any_number(field) || parse_bool(field) || field == unwritten_word;
}

bool is_column_name(std::string_view field) {
  return !field.empty() && std::isalpha(static_cast<unsigned char>(field[0])) != 0 &&
         !is_missing(field);
}

/// Above 2^53, a double would lose the last digits.
std::optional<Value> parse_long_integer(std::string_view field, Scalar scalar) {
  const auto parse = [field](auto number) -> std::optional<Value> {
    const auto [end, error] = std::from_chars(field.begin(), field.end(), number);
    if (error != std::errc() || end != field.end()) return std::nullopt;
    return Value(&number, sizeof number);
  };
  if (scalar == Scalar::i64) return parse(std::int64_t{0});
  return scalar == Scalar::u64 ? parse(std::uint64_t{0}) : std::nullopt;
}

/// Without the empty ones that a separator at the end of the line gives.
std::size_t filled_width(const Row& row) {
  std::size_t width = row.fields.size();
  while (width > 0 && row.fields[width - 1].empty()) --width;
  return width;
}

class ExpectedTableReader {
 public:
  ExpectedTableReader(const ReadRequest& request, const BufferInfo& buffer, int length,
                      std::vector<std::string>& notes)
      : request_(request), buffer_(buffer), notes_(notes) {
    Input unused;
    separator_ = find_separator(request, unused);
    find_data(length);
    choose_columns();
    find_decimal_mark();
  }

  HostArray read() const {
    const std::int64_t numbers = rows_ * std::ssize(columns_);
    const int fields = buffer_.type.field_count();
    if (numbers % fields != 0 || numbers / fields > max_size)
      request_.refuse(fmt::format("it has {}, and {} has {} in each of at most {} cells",
                                  counted(numbers, "number"), buffer_.name, fields,
                                  format_count(max_size)));
    HostArray array{buffer_.type, {numbers / fields}};
    array.may_be_unwritten = !buffer_.input;
    if (const std::int64_t across = std::ssize(columns_); across > fields && across % fields == 0)
      array.shape = {rows_, across / fields};
    if (fill(array)) return array;
    // A fraction for an integer, or a number that is out of range, differs but is not an error.
    for (Field& field : array.type.fields) field.scalar = Scalar::f64;
    array.type = fields == 1 ? number_type(Scalar::f64) : aligned_struct(array.type.fields);
    fill(array);
    return array;
  }

 private:
  template <class Use>
  void for_each_data_row(Use use) const {
    for_each_row(request_, separator_, [&](const RowReader& reader) {
      const Row& row = reader.row();
      if (row.line >= first_line_ && !row.has_comment_mark) use(row);
    });
  }

  /// pandas names the columns 0, 1, 2 and so on, and leaves that of its row numbers empty.
  static bool numbers_the_columns(const Row& row) {
    const std::size_t skipped = row.fields[0].empty() ? 1 : 0;
    for (std::size_t column = skipped; column < row.fields.size(); ++column) {
      if (row.fields[column] != std::to_string(column - skipped)) return false;
    }
    return true;
  }

  /// The data begins at the first row in which at least half of the fields are values.
  void find_data(int length) {
    std::int64_t skipped = 0;
    std::optional<Row> first;
    std::optional<Row> above;
    for_each_data_row([&](const Row& row) {
      const auto values = std::ranges::count_if(row.fields, is_table_value);
      if (!first && 2 * static_cast<std::size_t>(values) < filled_width(row)) {
        if (filled_width(row) >= names_.size())
          names_.assign(row.fields.begin(), row.fields.begin() + std::ptrdiff_t(filled_width(row)));
        ++skipped;
        above = row;
        return;
      }
      if (!first) first = row;
      width_ = std::max(width_, filled_width(row));
      ++rows_;
    });
    if (!first && length > 0) request_.refuse("it has no rows of numbers");
    first_line_ = first ? first->line : INT64_MAX;
    const auto would_fit = [&](std::int64_t rows) {
      return rows * static_cast<std::int64_t>(width_) == 1LL * length * buffer_.type.field_count();
    };
    if (above && would_fit(rows_ + 1) && !is_column_name(above->fields.back()))
      request_.refuse(
          fmt::format("on line {}, '{:.40}' is not a number", above->line, above->fields.back()));
    if (first && skipped == 0 && numbers_the_columns(*first) &&
        (first->fields[0].empty() || would_fit(rows_ - 1))) {
      names_.assign(first->fields.begin(), first->fields.end());
      note(fmt::format("reading line {} as the numbers of the columns", first_line_++));
      --rows_;
    }
    if (names_.size() != width_) names_.clear();
    if (first && (skipped > 1 || (skipped == 1 && names_.empty())))
      note(fmt::format("the values begin on line {}; skipped {} above them", first_line_,
                       counted(skipped, "line")));
  }

  int column_named(std::string_view name) const {
    const auto found = std::ranges::find(names_, name);
    return found == names_.end() ? -1 : static_cast<int>(found - names_.begin());
  }

  /// Those that are named as the buffer or its fields are, or else all that are not row numbers.
  void choose_columns() {
    for (const Field& field : buffer_.type.fields) {
      const bool is_plain = buffer_.type.form == CellType::Form::number;
      columns_.push_back(column_named(is_plain ? buffer_.name : field.name));
    }
    if (std::ranges::count(columns_, -1) == 0) return;
    const int first = width_ > 1 && column_named("") == 0 ? 1 : 0;
    columns_.resize(width_ - first);
    std::iota(columns_.begin(), columns_.end(), first);
  }

  void find_decimal_mark() {
    DecimalEvidence evidence;
    for_each_data_row([&](const Row& row) {
      for (const int column : columns_) {
        if (column >= std::ssize(row.fields) || row.fields[column].empty())
          request_.refuse(fmt::format("line {} has no value in column {}. Write NaN for a NaN",
                                      row.line, column + 1));
        evidence.read(row.fields[column], row.line);
      }
    });
    if (evidence.comma.is_decimal && !evidence.point.is_decimal) mark_ = ',';
    if (!evidence.comma.is_decimal && !evidence.point.is_decimal &&
        !evidence.comma.ambiguous.empty())
      request_.refuse(fmt::format(
          "on line {}, the comma in '{}' may mark decimals or thousands. Save it with decimal "
          "points and no thousands separators",
          evidence.comma.ambiguous_line, evidence.comma.ambiguous));
  }

  /// `nullopt` if `stored` cannot hold the value. `shown` is the buffer's own type.
  std::optional<Value> value_of(std::string_view text, std::int64_t line, Scalar shown,
                                Scalar stored) const {
    std::optional<Value> own = parse_long_integer(text, shown);
    if (text == unwritten_word && !buffer_.input) {
      const std::uint64_t fill = 0x0101010101010101ULL * unwritten_byte;
      own = Value(&fill, scalar_size(shown));
    }
    if (!own) {
      std::optional<double> number = parse_with_mark(text, mark_);
      if (!number) number = parse_bool(text);
      if (!number)
        request_.refuse(fmt::format("on line {}, '{:.40}' is not a number{}", line, text,
                                    is_missing(text) ? ". Write NaN for a NaN" : ""));
      own = to_scalar(*number, shown);
      if (!own) return to_scalar(*number, stored);
    }
    return stored == shown ? own : to_scalar(own->number({"", shown, 0}), stored);
  }

  /// False if a value does not fit the array's type.
  bool fill(HostArray& array) const {
    const int fields = array.type.field_count();
    std::string cells(rows_ * columns_.size() / fields * array.type.size, '\0');
    std::size_t number = 0;
    bool fits = true;
    for_each_data_row([&](const Row& row) {
      for (const int column : columns_) {
        const Field& field = array.type.fields[number % fields];
        const std::optional<Value> value =
            value_of(row.fields[column], row.line, buffer_.type.fields[number % fields].scalar,
                     field.scalar);
        if (value)
          std::memcpy(&cells[number / fields * array.type.size + field.offset], value->bytes(),
                      value->size());
        fits = fits && value;
        ++number;
      }
    });
    array.take_bytes(std::move(cells));
    return fits;
  }

  void note(std::string_view text) const {
    notes_.push_back(fmt::format("{}: {}.", request_.name, text));
  }

  const ReadRequest& request_;
  const BufferInfo& buffer_;
  std::vector<std::string>& notes_;
  char separator_ = ',';
  char mark_ = '.';
  std::int64_t first_line_ = 0;
  std::int64_t rows_ = 0;
  std::size_t width_ = 0;
  std::vector<std::string_view> names_;  ///< Empty unless a header has one for each column.
  std::vector<int> columns_;
};

}  // namespace

HostArray read_expected_table(const FileContents& file, const BufferInfo& buffer, int length,
                              std::vector<std::string>& notes) {
  const ReadFlags no_flags;
  std::string storage;
  const ReadRequest text = ReadRequest{file, InputKind::numbers, "", no_flags}.as_text(storage);
  return ExpectedTableReader(text, buffer, length, notes).read();
}

}  // namespace warpwalk
