// Reads columns of numbers from delimited text, and counts every row that it skips.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/io/column_choice.hpp"
#include "app/io/decimal_marks.hpp"
#include "app/io/files.hpp"
#include "app/io/separator.hpp"
#include "app/io/table_layout.hpp"
#include "app/io/table_rows.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

struct LineCount {
  std::int64_t count = 0;
  std::int64_t first_line = 0;

  void add(std::int64_t line) {
    if (count++ == 0) first_line = line;
  }
};

/// What one pass over the rows found, besides the numbers.
struct RowCounts {
  LineCount missing;
  LineCount comments;
  LineCount marked_data;
  LineCount short_rows;
  std::int64_t empty = 0;
  std::string_view last_label;
};

bool is_total(std::string_view label) {
  constexpr std::array<std::string_view, 6> words = {"total", "totals", "grand total",
                                                     "sum",   "mean",   "average"};
  return label.size() < 12 && std::ranges::count(words, lower_case(label)) > 0;
}

bool is_whole_text(const std::vector<Row>& sample, std::string_view text) {
  return !RowReader({sample.back().text.end(), text.end()}, ',').next();
}

class TableReader {
 public:
  explicit TableReader(const ReadRequest& request)
      : request_(request),
        separator_(find_separator(request, input_)),
        sample_(sample_rows(request.bytes, separator_)),
        layout_(find_layout(request, sample_, separator_, input_)),
        is_list_(is_one_list()) {}

  Input read() {
    if (!is_list_) choose();
    const std::string_view decimal = request_.flags["decimal"];
    evidence_.resize(is_list_ ? 1 : std::max(layout_.width(), layout_.names.size()));
    marks_.assign(evidence_.size(), decimal.empty() ? '\0' : decimal == "point" ? '.' : ',');
    reserve_numbers();
    RowCounts counts = read_rows();
    if (decimal.empty() && find_thousands()) counts = read_rows();
    report(counts);
    return std::move(input_);
  }

 private:
  /// For a lab that reads numbers, a table of one row is a list.
  bool is_one_list() const {
    return !request_.wants_geometry() && request_.columns.empty() &&
           (layout_.names.size() <= 1 || layout_.names_are_in_comment) &&
           std::ranges::count_if(sample_,
                                 [&](const Row& row) {
                                   return row.line >= layout_.first_line && !row.has_comment_mark;
                                 }) == 1 &&
           (layout_.numeric[0] || std::ranges::none_of(sample_, &Row::has_comment_mark)) &&
           is_whole_text(sample_, request_.bytes);
  }

  void choose() {
    request_.check_width(layout_.width());
    std::vector<bool> offered = layout_.numeric;
    if (layout_.has_row_names) offered[0] = false;
    if (request_.columns.empty()) check_columns_with_units();
    columns_ = choose_columns(request_, layout_.names, offered, input_);
  }

  /// Growing the array is slow. A number takes at least two bytes of text.
  void reserve_numbers() {
    const std::string_view text = request_.bytes;
    std::size_t lines = 1;
    for (std::size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos; ++at) ++lines;
    input_.numbers.reserve(std::min(lines * columns_.size(), text.size() / 2 + 1));
  }

  /// A column such as "$5" or "12%" is not chosen, and the user may have expected it to be.
  void check_columns_with_units() {
    for (std::size_t column = 0; column < layout_.width(); ++column) {
      if (layout_.numeric[column]) continue;
      std::vector<const Row*> rows;
      std::size_t words = 0;
      for (const Row& row : sample_) {
        if (row.line < layout_.first_line || row.has_comment_mark ||
            row.fields.size() != layout_.width())
          continue;
        if (is_number_with_text(row.fields[column])) {
          rows.push_back(&row);
        } else if (!is_missing(row.fields[column]) && !parse_any_number(row.fields[column])) {
          ++words;
        }
      }
      if (rows.size() <= words) continue;
      return request_.add_note(
          input_,
          fmt::format("column {} is not used, since '{:.40}' on line {} is not a plain number",
                      column + 1, rows[0]->fields[column], rows[0]->line));
    }
  }

  void read_number(const Row& row, std::string_view field, int column) {
    const std::optional<double> number = marks_[column] != 0
                                             ? parse_with_mark(field, marks_[column])
                                             : evidence_[column].read(field, row.line);
    if (!number)
      request_.refuse(fmt::format(
          "on line {}, '{:.40}' is not a number{}", row.line, field,
          parse_any_number(field) ? fmt::format(" with the decimal mark '{}'", marks_[column])
          : row.count_numbers() == 0 && row.fields.size() > 1
              ? fmt::format(". If that line is the header, use --header {}", row.line)
              : ""));
    if (request_.wants_geometry() && !std::isfinite(*number))
      request_.refuse(
          fmt::format("line {} has the coordinate {}, and points must be finite", row.line, field));
    input_.numbers.push_back(*number);
  }

  /// Extra fields must be empty, or a comment.
  void check_extra_fields(const Row& row) const {
    const std::size_t width = std::max(layout_.width(), layout_.names.size());
    for (std::size_t column = width; column < row.fields.size(); ++column) {
      const std::string_view field = row.fields[column];
      if (field.starts_with('#') || field.starts_with("//")) return;
      if (!field.empty())
        request_.refuse(fmt::format(
            "line {} has {} fields, where the others have {}. Put quotes around a value that holds "
            "the separator, or name another separator with --separator",
            row.line, row.fields.size(), layout_.width()));
    }
  }

  void read_row(const Row& row, RowCounts& counts) {
    const std::vector<std::string_view>& fields = row.fields;
    if (row.has_comment_mark) {
      const bool is_data = layout_.fits(row) && !is_list_ && std::ranges::count(columns_, 0) == 0;
      (is_data ? counts.marked_data : counts.comments).add(row.line);
      if (!is_data) return;
    }
    if (is_list_) return read_list(row, counts);
    if (fields.size() > layout_.width()) check_extra_fields(row);
    if (std::ranges::any_of(columns_, [&](int column) {
          return column >= std::ssize(fields) || is_missing(fields[column]);
        }))
      return counts.missing.add(row.line);
    if (fields.size() < layout_.width()) counts.short_rows.add(row.line);
    for (const int column : columns_) read_number(row, fields[column], column);
    counts.last_label = fields[0];
  }

  void read_list(const Row& row, RowCounts& counts) {
    for (const std::string_view& field : row.fields) {
      if (!is_missing(field)) {
        read_number(row, field, 0);
      } else if (!field.empty() || &field != &row.fields.back()) {
        counts.missing.add(row.line);
      }
    }
  }

  RowCounts read_rows() {
    input_.numbers.clear();
    RowCounts counts;
    std::int64_t empty_above = 0;
    for_each_row(request_, separator_, [&](const RowReader& reader) {
      const Row& row = reader.row();
      if (row.line <= layout_.first_line) empty_above = reader.empty_rows();
      if (row.line >= layout_.first_line) read_row(row, counts);
      counts.empty = reader.empty_rows() - empty_above;
    });
    return counts;
  }

  /// The first pass reads "1,200" as 1.2. If that was wrong, this sets the marks for a second pass.
  bool find_thousands() {
    for (const Row& row : sample_) {
      if (is_list_ || row.line < layout_.first_line || row.has_comment_mark) continue;
      for (std::size_t column = 0; column < std::min(row.fields.size(), layout_.width());
           ++column) {
        if (layout_.numeric[column]) evidence_[column].read(row.fields[column], row.line);
      }
    }
    for (const int column : is_list_ ? std::vector{0} : columns_)
      marks_[column] =
          mark_for_thousands(request_, evidence_[column], evidence_, separator_, input_);
    return std::ranges::any_of(marks_, [](char mark) { return mark != 0; });
  }

  void report(const RowCounts& counts) {
    const auto note = [&](const LineCount& lines, const char* verb, const char* noun,
                          const char* rest) {
      if (lines.count > 0)
        request_.add_note(
            input_, fmt::format("{} {}{} ({} line {})", verb, counted(lines.count, noun), rest,
                                lines.count > 1 ? "the first on" : "on", lines.first_line));
    };
    if (is_total(counts.last_label))
      request_.add_note(input_,
                        fmt::format("its last row, '{}', is read as data too", counts.last_label));
    note(counts.comments, "skipped", "comment", "");
    note(counts.marked_data, "read", "row", " with a comment mark as data");
    note(counts.short_rows, "read", "row", " with fewer fields than the others");
    if (counts.empty > 0)
      request_.add_note(input_, "skipped " + counted(counts.empty, "empty row"));
    note(counts.missing, "skipped", is_list_ ? "field" : "row", " with a missing value");
    const std::int64_t rows = static_cast<std::int64_t>(input_.count()) + counts.missing.count;
    if (layout_.declared_rows && *layout_.declared_rows != rows)
      request_.add_note(input_, fmt::format("skipped the single number {} above the data, though "
                                            "it is not the number of rows ({})",
                                            *layout_.declared_rows, rows));
  }

  const ReadRequest& request_;
  Input input_;
  char separator_;
  std::vector<Row> sample_;
  TableLayout layout_;
  bool is_list_;
  std::vector<int> columns_;
  std::vector<DecimalEvidence> evidence_;  ///< For each column.
  std::vector<char> marks_;                ///< The decimal mark of each column; 0 for either.
};

}  // namespace

Input read_table(const ReadRequest& request) {
  std::string storage;
  const ReadRequest text = request.as_text(storage);
  if (text.bytes.substr(0, 4096).find('\0') != std::string_view::npos)
    request.refuse(
        "it has NUL bytes, so it is neither text nor a known format. Save a spreadsheet as CSV. "
        "For "
        "UTF-16 with no byte order mark, use --encoding UTF-16LE");
  return TableReader(text).read();
}

}  // namespace warpwalk
