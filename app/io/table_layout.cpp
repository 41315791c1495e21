// Tells titles, comments, headers and counts from the data below them.
#include "app/io/table_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/io/number_format.hpp"
#include "app/io/numeric_header.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

bool is_number(std::string_view field) { return parse_any_number(field).has_value(); }

std::size_t count_distinct_names(const Row& row) {
  std::set<std::string_view> names(row.fields.begin(), row.fields.end());
  return names.size() - names.count("");
}

/// The column names in "// x y z" or "# Columns: x, y, z". Empty unless there are `width` of them.
std::vector<std::string_view> names_in_comment(const Row& row, char separator, std::size_t width) {
  const std::string_view text = row.comment_text();
  for (const std::string_view part : {text.substr(text.find(':') + 1), text}) {
    for (const char between : {separator == ' ' ? ',' : separator, ',', ' '}) {
      RowReader reader(part, between);
      if (reader.next() && reader.row().fields.size() == width && reader.row().count_numbers() == 0)
        return reader.row().fields;
    }
  }
  return {};
}

class LayoutFinder {
 public:
  LayoutFinder(const ReadRequest& request, const std::vector<Row>& rows, char separator,
               Input& input)
      : request_(request), rows_(rows), separator_(separator), input_(input) {}

  TableLayout find() {
    const std::string_view flag = request_.flags["header"];
    if (const std::optional<int> line = parse_whole_number(flag)) {
      const auto row = std::ranges::find(rows_, *line, &Row::line);
      if (row == rows_.end())
        request_.refuse(fmt::format(
            "--header names line {}, which is empty or not among its first rows", *line));
      header_ = &*row;
    }
    const std::vector<Row> below(header_ != nullptr ? header_ + 1 : rows_.data(),
                                 rows_.data() + rows_.size());
    find_numeric_columns(below);
    find_first_data_row(flag.empty());
    if (first_ == nullptr)
      request_.refuse(rows_.empty() ? "it is empty" : "it has no rows of numbers");
    if (flag.empty()) check_for_numeric_header();
    if (flag.empty() && header_ == nullptr) find_short_header();
    if (header_ != nullptr) take_header();
    if (flag.empty() && header_ == nullptr) take_header_from_comment();
    skip_rows_above_data();
    return std::move(layout_);
  }

 private:
  /// A column is numeric if it has at least as many numbers as words below its first number.
  void find_numeric_columns(const std::vector<Row>& rows) {
    const std::size_t width = usual_width(rows);
    const bool ignore_marked = has_unmarked_numbers(rows);
    layout_.numeric.resize(width);
    for (std::size_t column = 0; column < width; ++column) {
      int numbers = 0;
      int words = 0;
      for (const Row& row : rows) {
        if (row.fields.size() != width || (ignore_marked && row.has_comment_mark)) continue;
        if (is_number(row.fields[column])) {
          ++numbers;
        } else if (numbers > 0 && !is_missing(row.fields[column])) {
          ++words;
        }
      }
      layout_.numeric[column] = numbers > 0 && numbers >= words;
    }
  }

  /// The numbers and the words that a row has in the numeric columns.
  std::pair<int, int> count_fields(const Row& row) const {
    int numbers = 0;
    int words = 0;
    for (std::size_t column = 0; column < std::min(layout_.width(), row.fields.size()); ++column) {
      if (layout_.numeric[column] && !is_missing(row.fields[column]))
        ++(is_number(row.fields[column]) ? numbers : words);
    }
    return {numbers, words};
  }

  bool is_count(const Row& row) const {
    return layout_.width() > 1 && row.fields.size() == 1 && parse_whole_number(row.fields[0]);
  }

  /// A row with a comment mark or an unusual width begins the data only if no header follows it.
  void find_first_data_row(bool find_header) {
    const std::size_t width = layout_.width();
    for (const Row& row : rows_) {
      if ((header_ != nullptr && row.line <= header_->line) || is_count(row)) continue;
      if (row.has_comment_mark && !layout_.fits(row)) continue;
      const auto [numbers, words] = count_fields(row);
      const bool is_usual = row.fields.size() == width && !row.has_comment_mark;
      // Below a header, a row with enough numbers is data, and a word in it is an error.
      const bool has_header = !find_header || (header_ != nullptr && !is_padded_title(*header_));
      if (row.has_comment_mark ||
          (numbers > 0 && (words == 0 || (has_header && is_usual && numbers >= words)))) {
        if (first_ == nullptr) first_ = &row;
        if (is_usual) return;
      } else if (find_header && row.fields.size() >= width && words > 0 &&
                 (header_ == nullptr || width == 1 || is_better_header(row, *header_))) {
        header_ = &row;
        first_ = nullptr;
      }
    }
  }

  bool is_padded_title(const Row& row) const {
    return layout_.width() > 1 && count_distinct_names(row) == 1 && !row.fields[0].empty();
  }

  /// A title may have more words than the table has columns. Units below the names, and group names
  /// above them, have fewer distinct names than the header.
  bool is_better_header(const Row& row, const Row& earlier) const {
    const std::size_t names = count_distinct_names(row);
    const std::size_t earlier_names = count_distinct_names(earlier);
    return earlier_names > layout_.width()
               ? names == layout_.width()
               : names > earlier_names &&
                     (names <= layout_.width() || earlier_names < layout_.width());
  }

  /// The first row of numbers may be a header of years, or the column numbers that pandas writes.
  void check_for_numeric_header() {
    if ((header_ != nullptr && !is_padded_title(*header_)) || layout_.width() < 2 ||
        first_->fields.size() != layout_.width() || first_ == &rows_.back())
      return;
    const NumericHeader kind = classify_first_row({first_, &rows_.back() + 1}, layout_.numeric);
    const bool years = kind == NumericHeader::years;
    const bool indices = kind == NumericHeader::column_numbers;
    if (first_->fields[0].empty() && (years || indices) && !first_[1].fields[0].empty()) {
      header_ = first_++;
    } else if (years) {
      request_.refuse(fmt::format(
          "line {0} looks like a header of years: '{1:.60}'. Use --header {0} if it is the header, "
          "or --header no if it is data",
          first_->line, first_->text));
    } else if (indices && std::ranges::count(layout_.numeric, true) > 1 &&
               first_[1].text.find('.') != std::string_view::npos && separator_ == ',') {
      request_.add_note(
          input_,
          fmt::format("reading line {0} as data. If it numbers the columns, use --header {0}",
                      first_->line));
    }
  }

  /// Whether the first column counts the rows, from 0 or 1.
  bool has_row_numbers() const {
    const std::optional<int> start = parse_whole_number(first_->fields[0]);
    if (!start || *start > 1 || first_ == &rows_.back()) return false;
    int expected = *start;
    return std::all_of(first_, &rows_.back() + 1, [&](const Row& row) {
      return row.has_comment_mark || parse_whole_number(row.fields[0]) == expected++;
    });
  }

  /// R writes no name above the row names. A separator after each data row also adds a column.
  void find_short_header() {
    if (first_ == rows_.data()) return;
    const Row& above = first_[-1];
    if (above.has_comment_mark || above.fields.size() + 1 != layout_.width() ||
        above.count_numbers() > 0)
      return;
    const bool is_clear =
        !layout_.numeric[0] || first_->text.starts_with('"') || ends_with_separator();
    if (!is_clear && !has_row_numbers()) {
      if (above.fields.size() > 1)
        request_.add_note(input_, fmt::format("reading line {0} as a title. If it names all "
                                              "columns but the first, use --header {0}",
                                              above.line));
      return;
    }
    header_ = &above;
    if (!is_clear)
      request_.add_note(input_, fmt::format("line {} has no name for column 1, which is read as "
                                            "row numbers. If that line is a title, use --header no",
                                            above.line));
  }

  bool ends_with_separator() const {
    return std::all_of(first_, &rows_.back() + 1, [](const Row& row) {
      return row.has_comment_mark || row.fields.back().empty();
    });
  }

  void set_names(const std::vector<std::string_view>& names) {
    layout_.names.assign(names.begin(), names.end());
    for (std::string& name : layout_.names) {
      for (std::size_t at = 0; (at = name.find("\"\"", at)) != std::string::npos; ++at)
        name.erase(at, 1);
    }
  }

  void take_header() {
    const std::vector<std::string_view> in_comment =
        header_->has_comment_mark ? names_in_comment(*header_, separator_, layout_.width())
                                  : std::vector<std::string_view>();
    set_names(in_comment.empty() ? header_->fields : in_comment);
    const bool is_short = layout_.names.size() + 1 == layout_.width() && !ends_with_separator();
    if (is_short) layout_.names.insert(layout_.names.begin(), "");
    if (layout_.names[0].empty() && (is_short || has_row_numbers()) &&
        std::ranges::count(layout_.numeric, true) > 1)
      layout_.has_row_names = true;
    // The first row of a table with no header looks like a header if it has a damaged number.
    if (request_.flags["header"].empty() && !header_->fields[0].empty() &&
        (count_fields(*header_).first > 0 ||
         std::ranges::any_of(header_->fields, is_number_with_text)))
      request_.add_note(
          input_,
          fmt::format("reading line {}, '{:.60}', as the header. If it is data, use --header no",
                      header_->line, header_->text));
  }

  void take_header_from_comment() {
    for (const Row* row = first_; row != rows_.data() && layout_.names.empty();) {
      if ((--row)->has_comment_mark) set_names(names_in_comment(*row, separator_, layout_.width()));
    }
    layout_.names_are_in_comment = !layout_.names.empty();
  }

  /// Such as ",m,kg". "Bob,unknown" is data with a wrong value.
  bool is_units(const Row& row) const {
    const auto [numbers, words] = count_fields(row);
    return numbers == 0 && (words > 1 || (words == 1 && row.fields[0].empty())) &&
           std::ranges::none_of(row.fields, is_number_with_text);
  }

  /// Between a header and the first numbers, only a count and a row of units are skipped here. Any
  /// other row there is data with missing or wrong values.
  void skip_rows_above_data() {
    layout_.first_line = first_->line;
    std::int64_t titles = 0;
    for (const Row* row = rows_.data(); row != first_; ++row) {
      if (row == header_) continue;
      const bool below_header = header_ != nullptr && row > header_;
      if (is_count(*row)) {
        if (layout_.declared_rows) ++titles;
        layout_.declared_rows = parse_whole_number(row->fields[0]);
      } else if (row->has_comment_mark) {
        if (row->fields.size() == layout_.width() && row->count_numbers() > 0 && separator_ != ' ')
          ++titles;
      } else if (!below_header || (row == header_ + 1 && is_units(*row))) {
        ++titles;
      } else {
        layout_.first_line = row->line;
        break;
      }
    }
    if (titles > 0)
      request_.add_note(input_, fmt::format("the numbers begin on line {}; skipped {} above them",
                                            layout_.first_line, counted(titles, "line")));
  }

  const ReadRequest& request_;
  const std::vector<Row>& rows_;
  char separator_;
  Input& input_;
  TableLayout layout_;
  const Row* header_ = nullptr;
  const Row* first_ = nullptr;  ///< The first data row that has numbers.
};

}  // namespace

bool TableLayout::fits(const Row& row) const {
  if (row.fields.size() != width() || width() < 2) return false;
  // In "# see 3" the mark is not part of a field. "#3,4" may be a rank, but "# 3,4" is disabled.
  const std::string_view label =
      row.fields[0].substr(std::min(row.fields[0].find_first_not_of("#/%"), row.fields[0].size()));
  if (label.empty() && row.text.substr(row.fields[0].size()).starts_with(' ')) return false;
  if (numeric[0] && !is_number(label)) return false;
  int numbers = 0;
  for (std::size_t column = 1; column < width(); ++column) {
    if (!numeric[column] || is_missing(row.fields[column])) continue;
    if (!is_number(row.fields[column])) return false;
    ++numbers;
  }
  return numbers > 0;
}

TableLayout find_layout(const ReadRequest& request, const std::vector<Row>& sample, char separator,
                        Input& input) {
  return LayoutFinder(request, sample, separator, input).find();
}

}  // namespace warpwalk
