// Keeps the pages as files, and converts them in one call. Text stays text, in embedded fonts.
#include "app/io/pdf.hpp"

#include <fmt/core.h>

#include "app/io/child.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {

constexpr const char* pdf_converter = "rsvg-convert";

Pdf::Pdf(const std::filesystem::path& path, int pages) : file_(path) {
  if (pages > most_pages)
    throw BadInput(fmt::format(
        "A PDF holds up to {} pages, and this would have {}. Choose fewer with --steps A..B.",
        format_count(most_pages), format_count(pages)));
  if (!find_program(pdf_converter))
    throw Unavailable(fmt::format("A PDF needs {}: sudo apt install librsvg2-bin.", pdf_converter));
}

void Pdf::add_page(std::string_view svg) {
  write_file(pages_.emplace_back(folder_.path() / fmt::format("{}.svg", pages_.size())), svg);
}

void Pdf::finish() {
  std::vector<std::string> words = {pdf_converter, "--format=pdf", "--unlimited"};
  words.insert(words.end(), pages_.begin(), pages_.end());
  Child converter(words, {.output = file_.descriptor()});
  if (converter.finish() != 0)
    throw Unavailable(
        fmt::format("{} could not make the PDF: {}", pdf_converter, trim(converter.log())));
  file_.commit();
}

}  // namespace warpwalk
