// Takes the lines that the source panel would scroll to.
#include "app/export/source_excerpt.hpp"

#include <algorithm>

#include "app/views/line_highlights.hpp"

namespace warpwalk {

SourceExcerpt source_excerpt(const Frame& frame, int most_rows) {
  if (frame.run_info.files.empty()) return {};
  const LineHighlights highlights = highlights_of(frame);
  const SourceFocus focus = focus_of(frame, highlights);
  SourceExcerpt made{std::string(focus.file->short_path())};
  const int first = std::max(focus.first - 3, 0);
  // A kernel's signature alone says little.
  const int wanted = focus.is_highlighted ? focus.last + 2 : first + most_rows;
  const int end = std::min({wanted, first + most_rows, static_cast<int>(focus.file->rows.size())});
  for (int index = first; index < end; ++index) {
    const SourceFile::Row& row = focus.file->rows[index];
    const auto found = highlights.find({focus.file->place(0).file, row.number});
    made.rows.push_back({row.number, std::string(row.text),
                         row.added || row.number == 0 ? theme::finding
                         : found != highlights.end()  ? found->second
                                                      : 0});
  }
  return made;
}

}  // namespace warpwalk
