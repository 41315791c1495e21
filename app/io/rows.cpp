// The grammar of delimited text.
#include "app/io/rows.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "app/io/number_format.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

bool ends_row(char c) { return c == '\n' || c == '\r'; }

}  // namespace

std::string_view Row::comment_text() const {
  return trim(text.substr(std::min(text.find_first_not_of("#/%"), text.size())));
}

int Row::count_numbers() const {
  return static_cast<int>(std::ranges::count_if(
      fields, [](std::string_view field) { return parse_any_number(field).has_value(); }));
}

void RowReader::skip_spaces() {
  while (!rest_.empty() && (rest_[0] == ' ' || (rest_[0] == '\t' && separator_ != '\t')))
    rest_.remove_prefix(1);
}

std::string_view RowReader::read_field() {
  std::size_t end = 0;
  std::size_t closing = 0;
  if (rest_.starts_with('"')) {
    // A quote in a comment must not take the following lines with it.
    const std::string_view range =
        row_.has_comment_mark
            ? std::string_view(rest_.begin(), std::ranges::find_if(rest_, ends_row))
            : rest_;
    do {
      closing = range.find('"', end + 1);
      if (closing == std::string_view::npos) {
        if (!row_.has_comment_mark) unclosed_quote_ = next_line_;
        rest_.remove_prefix(range.size());
        return range;
      }
      end = closing + 1;
    } while (end < rest_.size() && rest_[end] == '"');
  }
  while (end < rest_.size() && rest_[end] != separator_ && !ends_row(rest_[end]) &&
         (separator_ != ' ' || rest_[end] != '\t')) {
    ++end;
  }
  const std::string_view field = trim(rest_.substr(0, end));
  rest_.remove_prefix(end);
  if (closing == 0) return field;
  const bool is_quoted = closing + 1 == field.size();
  // A stray quote pairs up with one in a later row, and would hide the rows between them.
  if (!is_quoted && std::ranges::any_of(field, ends_row)) unclosed_quote_ = next_line_;
  next_line_ += std::ranges::count(field, '\n');
  return is_quoted ? trim(field.substr(1, closing - 1)) : field;
}

void RowReader::read_row() {
  row_.fields.clear();
  row_.line = next_line_;
  skip_spaces();
  const char* begin = rest_.data();
  row_.has_comment_mark =
      rest_.starts_with('#') || rest_.starts_with('%') || rest_.starts_with("//");
  while (!rest_.empty() && !ends_row(rest_[0])) {
    row_.fields.push_back(read_field());
    if (separator_ != ' ' && rest_.starts_with(separator_)) {
      rest_.remove_prefix(1);
      skip_spaces();
      if (rest_.empty() || ends_row(rest_[0])) row_.fields.emplace_back();
    }
    skip_spaces();
  }
  row_.text = {begin, rest_.data()};
  // A spreadsheet's "#N/A" is a missing value.
  if (row_.has_comment_mark && is_missing(row_.fields[0])) row_.has_comment_mark = false;
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  ++next_line_;
}

bool RowReader::next() {
  while (!rest_.empty()) {
    read_row();
    if (!std::ranges::all_of(row_.fields, &std::string_view::empty)) return true;
    if (!row_.fields.empty()) ++empty_rows_;
  }
  return false;
}

std::vector<Row> sample_rows(std::string_view text, char separator) {
  constexpr std::size_t enough_unmarked = 200;
  constexpr std::size_t most_rows = 20'000;
  std::vector<Row> rows;
  RowReader reader(text, separator);
  for (std::size_t unmarked = 0;
       unmarked < enough_unmarked && rows.size() < most_rows && reader.next();) {
    rows.push_back(reader.row());
    if (!reader.row().has_comment_mark) ++unmarked;
  }
  return rows;
}

bool has_unmarked_numbers(const std::vector<Row>& rows) {
  return std::ranges::any_of(
      rows, [](const Row& row) { return !row.has_comment_mark && row.count_numbers() > 0; });
}

std::size_t usual_width(const std::vector<Row>& rows) {
  const bool ignore_marked = has_unmarked_numbers(rows);
  std::map<std::size_t, int> votes;
  std::size_t winner = 0;
  for (const Row& row : rows) {
    if ((ignore_marked && row.has_comment_mark) || row.count_numbers() == 0) continue;
    if (++votes[row.fields.size()] >= votes[winner]) winner = row.fields.size();
  }
  return winner;
}

}  // namespace warpwalk
