// The grammar of delimited text.
#include "app/io/rows.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <utility>

#include "app/io/files.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

bool ends_row(char c) { return c == '\n' || c == '\r'; }

/// What a spreadsheet shows where it has no value.
bool begins_with_cell_error(std::string_view text) {
  constexpr std::array<std::string_view, 6> errors = {"#N/A",  "#DIV/0!", "#VALUE!",
                                                      "#REF!", "#NAME?",  "#NUM!"};
  return text.starts_with('#') && std::ranges::any_of(errors, [&](std::string_view error) {
           return text.starts_with(error);
         });
}

/// The share of a sample's fields that are numbers, and whether any of those has a comma.
struct Fit {
  double numbers = 0;
  bool any_comma = false;
};

Fit fit_of(const std::vector<SampleRow>& rows, const Dialect& dialect) {
  Fit fit;
  int fields = 0;
  const std::size_t width = usual_width(rows, dialect);
  for (const SampleRow& row : rows) {
    if (row.fields.size() != width) continue;
    for (const std::string_view field : row.fields) {
      ++fields;
      if (!dialect.number(field)) continue;
      ++fit.numbers;
      fit.any_comma = fit.any_comma || field.find(',') != std::string_view::npos;
    }
  }
  fit.numbers /= std::max(fields, 1);
  return fit;
}

}  // namespace

std::optional<double> Dialect::number(std::string_view field) const {
  constexpr std::string_view minus_sign = "−";
  const bool has_comma = decimal_comma && field.find(',') != std::string_view::npos;
  if (!has_comma && !field.starts_with(minus_sign)) return parse_number(field);
  std::string plain(field);
  if (field.starts_with(minus_sign)) plain.replace(0, minus_sign.size(), "-");
  if (has_comma && plain.back() != ',') std::ranges::replace(plain, ',', '.');
  return parse_number(plain);
}

bool is_missing(std::string_view field) {
  if (!field.empty() && field.back() >= '0' && field.back() <= '9') return false;
  constexpr std::array<std::string_view, 8> spellings = {"",     "na",   "n/a", "<na>",
                                                         "null", "none", "-",   "?"};
  return begins_with_cell_error(field) ||
         (field.size() <= 4 && std::ranges::find(spellings, lower_case(field)) != spellings.end());
}

void RowReader::skip_spaces() {
  while (!rest_.empty() && (rest_[0] == ' ' || (rest_[0] == '\t' && delimiter_ != '\t')))
    rest_.remove_prefix(1);
}

std::string_view RowReader::read_field() {
  std::size_t end = 0;
  std::size_t closing = 0;
  if (rest_.starts_with('"')) {
    do {
      closing = rest_.find('"', end + 1);
      if (closing == std::string_view::npos) {
        unclosed_quote_ = next_line_;
        return std::exchange(rest_, rest_.substr(rest_.size()));
      }
      end = closing + 1;
    } while (end < rest_.size() && rest_[end] == '"');
    next_line_ += static_cast<int>(std::count(rest_.begin(), rest_.begin() + closing, '\n'));
  }
  while (end < rest_.size() && rest_[end] != delimiter_ && !ends_row(rest_[end]) &&
         (delimiter_ != ' ' || rest_[end] != '\t')) {
    ++end;
  }
  const std::string_view field = trim(rest_.substr(0, end));
  rest_.remove_prefix(end);
  return closing > 0 && closing + 1 == field.size() ? trim(field.substr(1, closing - 1)) : field;
}

void RowReader::read_row() {
  fields_.clear();
  line_ = next_line_;
  skip_spaces();
  if (rest_.starts_with('#') && !begins_with_cell_error(rest_) &&
      !rest_.substr(1).starts_with(delimiter_ == ' ' ? '\0' : delimiter_)) {
    rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
  }
  while (!rest_.empty() && !ends_row(rest_[0])) {
    fields_.push_back(read_field());
    if (delimiter_ != ' ' && rest_.starts_with(delimiter_)) {
      rest_.remove_prefix(1);
      skip_spaces();
      if (rest_.empty() || ends_row(rest_[0])) fields_.emplace_back();
    }
    skip_spaces();
  }
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  ++next_line_;
}

bool RowReader::next() {
  while (!rest_.empty()) {
    read_row();
    if (!std::ranges::all_of(fields_, &std::string_view::empty)) return true;
  }
  return false;
}

std::vector<SampleRow> sample_rows(std::string_view text, char delimiter) {
  constexpr std::size_t enough = 200;
  std::vector<SampleRow> rows;
  for (RowReader reader(text, delimiter); rows.size() < enough && reader.next();) {
    rows.push_back({reader.line(), reader.fields()});
  }
  return rows;
}

std::size_t usual_width(const std::vector<SampleRow>& rows, const Dialect& dialect) {
  std::map<std::size_t, int> votes;
  std::size_t winner = 0;
  for (const SampleRow& row : rows) {
    if (std::ranges::none_of(
            row.fields, [&](std::string_view field) { return dialect.number(field).has_value(); }))
      continue;
    if (++votes[row.fields.size()] >= votes[winner]) winner = row.fields.size();
  }
  return winner;
}

Dialect sniff_dialect(std::string_view text) {
  // Nobody puts tabs, semicolons or bars between fields unless they delimit them.
  for (const char delimiter : {'\t', ';', '|'}) {
    const std::vector<SampleRow> rows = sample_rows(text, delimiter);
    if (usual_width(rows, {delimiter, true}) > 1)
      return {delimiter, fit_of(rows, {delimiter, true}).any_comma};
  }
  const std::vector<SampleRow> by_comma = sample_rows(text, ',');
  const std::vector<SampleRow> by_space = sample_rows(text, ' ');
  const std::size_t commas = usual_width(by_comma, {',', false});
  const Fit spaced = fit_of(by_space, {' ', true});
  if (commas > 1) {
    // "1,5 2,5" is two numbers, and so is "1,5" alone under a heading of one field.
    const std::size_t spaces = usual_width(by_space, {' ', true});
    const bool under_one_heading =
        commas == 2 && spaces == 1 &&
        std::ranges::none_of(by_comma,
                             [](const SampleRow& row) {
                               return row.fields.size() > 1 && !parse_number(row.fields[0]);
                             }) &&
        by_comma[0].fields.size() == 1 && by_space[0].fields.size() == 1;
    const bool spaces_fit_better =
        spaces > 1 && spaced.numbers > fit_of(by_comma, {',', false}).numbers;
    if (spaced.any_comma && (under_one_heading || spaces_fit_better)) return {' ', true};
    return {',', fit_of(by_comma, {',', true}).any_comma};
  }
  if (usual_width(by_space, {' ', true}) > 1) return {' ', spaced.any_comma};
  return {'\t', spaced.any_comma};
}

}  // namespace warpwalk
