// Cuts delimited text into rows of fields, and works out how it is delimited.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace warpwalk {

struct Dialect {
  char delimiter = ',';  ///< A space stands for any run of spaces and tabs.
  bool decimal_comma = false;

  std::optional<double> number(std::string_view field) const;
};

/// An empty field, "NA" and their kin.
bool is_missing(std::string_view field);

/// Passes over empty rows and `#` comments. A quoted field may hold delimiters and line breaks.
class RowReader {
 public:
  RowReader(std::string_view text, char delimiter) : rest_(text), delimiter_(delimiter) {}

  bool next();
  /// Without their outer quotes and spaces.
  const std::vector<std::string_view>& fields() const { return fields_; }
  int line() const { return line_; }
  const char* place() const { return rest_.data(); }
  /// The line on which a quote opens that never closes; 0 if there is none so far.
  int unclosed_quote() const { return unclosed_quote_; }

 private:
  void read_row();
  std::string_view read_field();
  void skip_spaces();

  std::string_view rest_;
  char delimiter_;
  std::vector<std::string_view> fields_;
  int line_ = 0;
  int next_line_ = 1;
  int unclosed_quote_ = 0;
};

struct SampleRow {
  int line;
  std::vector<std::string_view> fields;
};

/// The first rows of a text.
std::vector<SampleRow> sample_rows(std::string_view text, char delimiter);

/// The number of fields that most rows with a number in them have.
std::size_t usual_width(const std::vector<SampleRow>& rows, const Dialect& dialect);

Dialect sniff_dialect(std::string_view text);

}  // namespace warpwalk
