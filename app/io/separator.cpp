// Tries each separator, and keeps the one under which the rows and the header have equal widths.
#include "app/io/separator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/io/rows.hpp"

namespace warpwalk {
namespace {

struct Separator {
  char character;
  std::string_view name;
};

/// In order of preference: a cell often holds a comma or a space, and seldom a tab.
constexpr std::array<Separator, 5> all_separators = {
    {{'\t', "tab"}, {';', "semicolon"}, {'|', "bar"}, {',', "comma"}, {' ', "space"}}};

/// How well a separator fits the first rows.
struct SeparatorFit {
  Separator separator;
  std::size_t width = 0;
  int rows = 0;             ///< Those that have `width` fields and a number.
  double number_share = 0;  ///< Of the fields of those rows.
  std::int64_t first_line = 0;
  bool header_fits = false;
};

SeparatorFit measure_fit(Separator separator, const std::vector<Row>& rows) {
  SeparatorFit fit{separator, usual_width(rows)};
  const bool ignore_marked = has_unmarked_numbers(rows);
  for (const Row& row : rows) {
    if (row.fields.size() != fit.width) continue;
    const int numbers = row.count_numbers();
    const bool is_comment = ignore_marked && row.has_comment_mark;
    if (numbers > 0 && !is_comment) {
      if (fit.rows++ == 0) fit.first_line = row.line;
      fit.number_share += static_cast<double>(numbers) / static_cast<double>(fit.width);
    }
  }
  fit.number_share /= std::max(fit.rows, 1);
  // Any comment has spaces, and any comment is one field, so those show nothing.
  const auto first = std::ranges::find(rows, fit.first_line, &Row::line);
  if (fit.rows == 0 || first == rows.begin()) return fit;
  const Row& above = first[-1];
  fit.header_fits = above.fields.size() == fit.width && above.count_numbers() == 0 &&
                    !(above.has_comment_mark && (fit.width == 1 || separator.character == ' '));
  return fit;
}

/// Among all rows of the file, from `first_line` on.
std::int64_t count_uneven_rows(const ReadRequest& request, const SeparatorFit& fit,
                               std::int64_t first_line) {
  std::int64_t uneven = 0;
  RowReader reader(request.bytes, fit.separator.character);
  for (std::size_t count = 0; reader.next(); ++count) {
    const Row& row = reader.row();
    request.report_progress(count, row.text.data());
    if (row.line >= first_line && !row.has_comment_mark && row.fields.size() != fit.width) ++uneven;
  }
  return uneven;
}

/// The separators under which some rows have numbers, in order of preference.
std::vector<SeparatorFit> possible_separators(const ReadRequest& request) {
  std::vector<SeparatorFit> fits;
  std::optional<SeparatorFit> one_column;
  for (const Separator separator : all_separators) {
    const SeparatorFit fit =
        measure_fit(separator, sample_rows(request.bytes, separator.character));
    if (fit.width > 1) fits.push_back(fit);
    if (fit.width == 1 && separator.character == '\t') one_column = fit;
  }
  // "1,5 2,5" is two numbers, not three.
  if (fits.size() >= 2 && fits.back().separator.character == ' ') {
    SeparatorFit& comma = fits.end()[-2];
    if (comma.separator.character == ',' &&
        (fits.back().number_share > comma.number_share || fits.back().number_share == 1))
      std::swap(comma, fits.back());
  }
  // One line such as "100,200,300" is a list, not one large number.
  const bool has_wider_header = std::ranges::any_of(fits, &SeparatorFit::header_fits);
  if (one_column &&
      (fits.empty() || (!request.wants_geometry() && one_column->rows > 1 && !has_wider_header)))
    fits.push_back(*one_column);
  return fits;
}

}  // namespace

char find_separator(const ReadRequest& request, Input& input) {
  const auto* given =
      std::ranges::find(all_separators, request.flags["separator"], &Separator::name);
  if (given != all_separators.end()) return given->character;
  std::vector<SeparatorFit> fits = possible_separators(request);
  if (fits.empty()) return ',';

  const SeparatorFit preferred = fits.front();

  // A title or a damaged row may fit a wrong separator by chance, so a near tie counts as a tie.
  const int most_rows = std::ranges::max(fits, {}, &SeparatorFit::rows).rows;
  std::erase_if(fits, [&](const SeparatorFit& fit) { return fit.rows < 0.8 * most_rows; });
  if (std::ranges::any_of(fits, &SeparatorFit::header_fits))
    std::erase_if(fits, [](const SeparatorFit& fit) { return !fit.header_fits; });

  SeparatorFit best = fits.front();
  if (fits.size() > 1 && best.number_share < 1) {
    std::int64_t fewest = INT64_MAX;
    for (std::size_t at = 0; at < fits.size() && fewest > 0; ++at) {
      const std::int64_t uneven = count_uneven_rows(request, fits[at], fits.front().first_line);
      if (uneven < fewest) best = fits[at];
      fewest = std::min(fewest, uneven);
    }
  } else if (fits.back().width == 1 && fits.back().rows > best.rows) {
    best = fits.back();
  }
  if (best.width == 1 && preferred.width > 1)
    request.add_note(input,
                     fmt::format("reading each line as one number. If it has {} columns, use "
                                 "--separator {}",
                                 preferred.width, preferred.separator.name));
  return best.separator.character;
}

}  // namespace warpwalk
