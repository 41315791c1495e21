// Splits delimited text into rows of fields.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace warpwalk {

struct Row {
  std::int64_t line = 0;
  std::string_view text;
  std::vector<std::string_view> fields;  ///< Without their outer quotes and spaces.
  /// It begins with #, // or %. It is a comment only if it does not fit the table.
  bool has_comment_mark = false;

  /// The text after the comment mark.
  std::string_view comment_text() const;
  int count_numbers() const;
};

/// Skips rows with no values. A quoted field may hold separators and line breaks.
class RowReader {
 public:
  /// A space as the separator stands for any run of spaces and tabs.
  RowReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  bool next();
  const Row& row() const { return row_; }
  /// The rows so far that had only empty fields, such as ",,". Blank lines do not count.
  std::int64_t empty_rows() const { return empty_rows_; }
  /// The line of a quote that is not closed at the end of a field. 0 if there is none so far.
  std::int64_t unclosed_quote() const { return unclosed_quote_; }

 private:
  void read_row();
  std::string_view read_field();
  void skip_spaces();

  std::string_view rest_;
  char separator_;
  Row row_;
  std::int64_t next_line_ = 1;
  std::int64_t empty_rows_ = 0;
  std::int64_t unclosed_quote_ = 0;
};

/// The first rows of a text: about 200, not counting those with a comment mark.
std::vector<Row> sample_rows(std::string_view text, char separator);

/// Whether a row with no comment mark has a number. If none has, the marked rows are the data.
bool has_unmarked_numbers(const std::vector<Row>& rows);

/// The number of fields that most data rows have. 0 if no row has a number.
std::size_t usual_width(const std::vector<Row>& rows);

}  // namespace warpwalk
