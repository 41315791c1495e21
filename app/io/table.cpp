// Reads columns of numbers from delimited text, below whatever titles and header it has.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/io/files.hpp"
#include "app/io/readers.hpp"
#include "app/io/rows.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

struct Layout {
  std::vector<bool> numeric;
  std::vector<std::string> names;
  int first_line = 0;
};

/// A column is numeric if it has more numbers than words, not counting a word at its head.
std::vector<bool> numeric_columns(const std::vector<SampleRow>& rows, std::size_t width,
                                  const Dialect& dialect) {
  std::vector<bool> numeric(width);
  for (std::size_t column = 0; column < width; ++column) {
    int numbers = 0;
    int words = 0;
    for (const SampleRow& row : rows) {
      if (row.fields.size() != width || is_missing(row.fields[column])) continue;
      if (dialect.number(row.fields[column])) {
        ++numbers;
      } else if (numbers > 0) {
        ++words;
      }
    }
    numeric[column] = numbers > 0 && numbers >= words;
  }
  return numeric;
}

Layout find_layout(const std::vector<SampleRow>& rows, const Dialect& dialect) {
  const std::size_t width = usual_width(rows, dialect);
  Layout layout{numeric_columns(rows, width, dialect)};
  const SampleRow* header = nullptr;
  for (const SampleRow& row : rows) {
    int numbers = 0;
    int words = 0;
    for (std::size_t column = 0; column < std::min(width, row.fields.size()); ++column) {
      if (layout.numeric[column] && !is_missing(row.fields[column]))
        ++(dialect.number(row.fields[column]) ? numbers : words);
    }
    // Once there is a header, a row with any number is data, and a word in it is an error.
    if (numbers > 0 &&
        (words == 0 || (header != nullptr && row.fields.size() == width && numbers >= words))) {
      layout.first_line = row.line;
      break;
    }
    // A row of units under the names is not the header, and nor is a title padded with delimiters.
    const auto named = [](const SampleRow& any) {
      return std::ranges::count_if(any.fields, [](auto field) { return !field.empty(); });
    };
    if (row.fields.size() >= width && words > 0 &&
        (header == nullptr || width == 1 || named(row) > named(*header)))
      header = &row;
  }
  if (header == nullptr) return layout;
  layout.names.assign(header->fields.begin(), header->fields.end());
  for (std::string& name : layout.names) {
    for (std::size_t at = 0; (at = name.find("\"\"", at)) != std::string::npos; ++at)
      name.erase(at, 1);
  }
  if (layout.first_line > 0) layout.first_line = std::min(layout.first_line, header->line + 1);
  return layout;
}

/// Reads the fields that are used, and watches that their commas can only be decimal ones.
class NumberReader {
 public:
  NumberReader(const Reading& reading, const Dialect& dialect)
      : reading_(reading), dialect_(dialect) {}

  double read(std::string_view field, int line) {
    const std::optional<double> number = dialect_.number(field);
    if (!number) reading_.refuse(fmt::format("on line {}, '{:.40}' is not a number", line, field));
    if (reading_.kind >= InputKind::points && !std::isfinite(*number))
      reading_.refuse(
          fmt::format("line {} has the coordinate {}, and points must be finite", line, field));
    if (!dialect_.decimal_comma) return *number;
    has_point_ = has_point_ || field.find('.') != std::string_view::npos;
    if (const std::size_t comma = field.find(','); comma != std::string_view::npos) {
      if (with_comma_.empty()) with_comma_ = fmt::format("'{:.40}' on line {}", field, line);
      may_be_thousands_ = may_be_thousands_ && field.size() == comma + 4 && std::abs(*number) >= 1;
    }
    return *number;
  }

  void finish(Input& input) const {
    if (with_comma_.empty() || !may_be_thousands_) return;
    if (has_point_)
      reading_.refuse(
          fmt::format("{} has a comma, and other numbers have a decimal point. Save it with no "
                      "thousands separators",
                      with_comma_));
    input.notes.push_back(fmt::format("{}: reading {} with a decimal comma, and not as thousands.",
                                      reading_.name, with_comma_));
  }

 private:
  const Reading& reading_;
  Dialect dialect_;
  bool has_point_ = false;
  bool may_be_thousands_ = true;
  std::string with_comma_;
};

bool is_total(std::string_view label) {
  constexpr std::array<std::string_view, 4> words = {"total", "totals", "grand total", "sum"};
  return label.size() < 12 && std::ranges::count(words, lower_case(label)) > 0;
}

bool is_one_list(const Reading& reading, const std::vector<SampleRow>& rows, const Layout& layout) {
  return reading.kind < InputKind::points && reading.columns.empty() && layout.names.size() <= 1 &&
         rows.back().line <= layout.first_line;
}

}  // namespace

Input read_table(const Reading& file) {
  std::string storage;
  Reading reading = file;
  reading.bytes = as_utf8(file.bytes, storage);
  if (reading.bytes.substr(0, 4096).find('\0') != std::string_view::npos) {
    reading.refuse(
        "it is not text, nor a .npy, .obj, .ply or .stl file. Save a spreadsheet as CSV");
  }
  const Dialect dialect = sniff_dialect(reading.bytes);
  const std::vector<SampleRow> sample = sample_rows(reading.bytes, dialect.delimiter);
  const Layout layout = find_layout(sample, dialect);
  if (layout.first_line == 0)
    reading.refuse(sample.empty() ? "it is empty" : "it has no rows of numbers");

  Input input;
  NumberReader numbers(reading, dialect);
  if (sample.size() > 1 && sample[1].line < layout.first_line)
    input.notes.push_back(
        fmt::format("{}: the numbers begin on line {}.", reading.name, layout.first_line));
  if (is_one_list(reading, sample, layout)) {
    for (const std::string_view field : sample.back().fields) {
      if (!is_missing(field)) input.numbers.push_back(numbers.read(field, sample.back().line));
    }
    numbers.finish(input);
    return input;
  }

  reading.check_width(layout.numeric.size());
  const std::vector<int> columns = choose_columns(reading, layout.names, layout.numeric, input);
  std::int64_t skipped = 0;
  std::string_view label;
  RowReader rows(reading.bytes, dialect.delimiter);
  for (std::size_t count = 0; rows.next(); ++count) {
    reading.pace(count, rows.place());
    if (rows.unclosed_quote() > 0)
      reading.refuse(fmt::format("the quote on line {} is never closed", rows.unclosed_quote()));
    if (rows.line() < layout.first_line) continue;
    const auto& fields = rows.fields();
    if (fields.size() > std::max(layout.numeric.size(), layout.names.size()) &&
        !fields.back().empty()) {
      reading.refuse(fmt::format("line {} has {} fields, where the others have {}", rows.line(),
                                 fields.size(), layout.numeric.size()));
    }
    if (std::ranges::any_of(columns, [&](int column) {
          return column >= std::ssize(fields) || is_missing(fields[column]);
        })) {
      ++skipped;
      continue;
    }
    for (const int column : columns)
      input.numbers.push_back(numbers.read(fields[column], rows.line()));
    label = fields[0];
  }
  numbers.finish(input);
  if (is_total(label))
    input.notes.push_back(
        fmt::format("{}: its last row, '{}', is read as data too.", reading.name, label));
  if (skipped > 0) {
    input.notes.push_back(
        fmt::format("{}: skipped {} with a missing value.", reading.name, counted(skipped, "row")));
  }
  return input;
}

}  // namespace warpwalk
