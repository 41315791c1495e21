// A lesson: pages of Markdown, each with what it shows. docs/lessons.md has the format.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "app/lessons/prose.hpp"
#include "app/views/view_arguments.hpp"

namespace warpwalk {

struct Page {
  std::string title;
  std::string where;  ///< "FILE:LINE" of its heading.
  Prose text;
  Prose afterword;  ///< Hidden until the page's question is answered.
  ViewArguments arguments;
  std::optional<Directive> question;
  std::optional<Directive> reveal;  ///< The step that answers it; the next one if not given.
  std::vector<Directive> claims;    ///< What the text says about the run, for `verify`.
  bool shows_source = false;
  std::optional<InspectorTab> tab;  ///< `nullopt` if the inspector is not shown.
};

struct Lesson {
  std::string name;
  std::string source;  ///< The argument of `open_lesson` that opens it.
  std::string title;
  Prose summary;
  std::vector<Page> pages;
  int cover = 0;         ///< The index of the page that is its cover picture.
  std::string markdown;  ///< The text that it was read from.
};

/// Throws `BadInput`, naming the line. A page's input file is relative to the folder of `path`.
Lesson parse_lesson(std::string_view text, const std::filesystem::path& path);

/// In course order, without the tour.
const std::vector<Lesson>& shipped_lessons();
/// A PNG file's bytes; empty for a lesson that is not shipped.
std::string_view cover_of(const Lesson& lesson);

/// A shipped lesson by its name, the tour, or else a file.
Lesson open_lesson(const std::string& name);

/// Adds a page to a lesson's file, and creates the file if needed.
void append_page(const std::filesystem::path& path, std::string_view title, std::string_view text,
                 const ViewArguments& arguments);

}  // namespace warpwalk
