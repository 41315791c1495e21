// Reads a lesson a line at a time, and writes a page.
#include "app/lessons/lesson.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/io/files.hpp"
#include "app/io/text.hpp"
#include "app/state/step_name.hpp"
#include "gpu/base/embedded.hpp"

namespace warpwalk {

std::span<const EmbeddedFile> embedded_lessons();

namespace {

constexpr int lesson_version = 1;
constexpr std::string_view version_mark = "<!-- warpwalk lesson ";

/// These directives carry over to the next page, unless that page sets `lab`.
bool carries_over(const Directive& directive) {
  static const std::set<std::string> names = {"lab",     "device",    "set",  "break", "input",
                                              "columns", "values",    "edit", "view",  "against",
                                              "step",    "tolerance", "gpu"};
  return names.contains(directive.name) || is_read_flag(directive.name);
}

class LessonReader {
 public:
  explicit LessonReader(const std::filesystem::path& path)
      : path_(path), lesson_{path.stem(), std::filesystem::absolute(path)} {}

  void read(std::string_view line) {
    ++number_;
    if (fenced_) {
      fenced_ = line != "```";
      if (fenced_ && !line.empty() && !line.starts_with('#')) read_directive(line);
    } else if (line.starts_with(version_mark)) {
      const std::string_view version = split(line.substr(version_mark.size()), ' ').front();
      if (parse_index(version) != lesson_version)
        refuse(
            fmt::format("This lesson has format {}, and this Warpwalk reads {}. Update Warpwalk.",
                        version, lesson_version));
    } else if (line.starts_with("## ")) {
      close_page();
      lesson_.pages.push_back({std::string(trim(line.substr(3))), where()});
    } else if (line.starts_with("# ") && lesson_.pages.empty()) {
      lesson_.title = trim(line.substr(2));
    } else if (line.starts_with("```")) {
      if (line != "```warpwalk" || lesson_.pages.empty())
        refuse("A fenced block begins with ```warpwalk, under a page’s ## heading.");
      fenced_ = true;
      fence_line_ = number_;
    } else if (line.starts_with('>')) {
      afterword_.append(line.substr(1)) += '\n';
    } else if (!line.starts_with("<!--")) {
      text_.append(line) += '\n';
    }
  }

  Lesson finish() {
    if (fenced_) number_ = fence_line_;
    if (fenced_) refuse("This block is never closed with ```.");
    if (lesson_.pages.empty()) refuse("A lesson needs a page, which begins with a ## heading.");
    close_page();
    if (lesson_.title.empty()) lesson_.title = lesson_.name;
    return std::move(lesson_);
  }

 private:
  std::string where() const { return fmt::format("{}:{}", path_.string(), number_); }
  [[noreturn]] void refuse(std::string_view why) const {
    throw BadInput(fmt::format("{}: {}", where(), why));
  }

  void read_panels(Page& page, std::string_view names) const {
    const std::map<std::string_view, InspectorTab> tabs = {{"cell", InspectorTab::cell},
                                                           {"buffers", InspectorTab::buffers},
                                                           {"table", InspectorTab::table},
                                                           {"thread", InspectorTab::thread},
                                                           {"findings", InspectorTab::findings}};
    for (const std::string_view name : split(names, ',')) {
      if (name != "source" && !tabs.contains(name))
        refuse(fmt::format(
            "There is no panel '{}'. There are source, cell, buffers, table, thread and findings.",
            name));
      if (name == "source")
        page.shows_source = true;
      else
        page.tab = tabs.at(name);
    }
  }

  void read_directive(std::string_view line) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos)
      refuse(fmt::format("Expected NAME: VALUE, but got '{}'.", line));
    Directive directive{lower_case(trim(line.substr(0, colon))),
                        std::string(trim(line.substr(colon + 1))), where()};
    // Quotes keep the spaces at a value's ends.
    if (directive.value.size() > 1 && directive.value.starts_with('"') &&
        directive.value.ends_with('"'))
      directive.value = directive.value.substr(1, directive.value.size() - 2);
    if (const auto file = file_named_by(directive, path_.parent_path());
        file && directive.value != "none")
      directive.value = file->value_with(path_.parent_path() / file->path);
    Page& page = lesson_.pages.back();
    if (directive.name == "ask" || directive.name == "reveal") {
      (directive.name == "ask" ? page.question : page.reveal) = directive;
    } else if (directive.name == "expect") {
      page.claims.push_back(directive);
    } else if (directive.name == "panel") {
      read_panels(page, directive.value);
    } else if (directive.name == "cover") {
      lesson_.cover = static_cast<int>(lesson_.pages.size()) - 1;
    } else {
      page.arguments.push_back(directive);
    }
  }

  /// Settings add up, and so do the inputs of different buffers.
  bool is_replaced(const Directive& earlier, const ViewArguments& own) const {
    const auto buffer_of = [&](const Directive& input) {
      const std::string buffer = file_named_by(input)->buffer;
      return buffer.empty()
                 ? open_source(lesson_.pages.end()[-2].arguments.front().value).main_input
                 : buffer;
    };
    return earlier.name != "set" && std::ranges::any_of(own, [&](const Directive& later) {
             return later.name == earlier.name && (later.name != "input" || later.value == "none" ||
                                                   buffer_of(later) == buffer_of(earlier));
           });
  }

  void inherit(ViewArguments& own) const {
    const auto says = [&](const std::string& name) {
      return std::ranges::count(own, name, &Directive::name) > 0;
    };
    ViewArguments all;
    if (!says("lab") && lesson_.pages.size() > 1) {
      std::ranges::copy_if(lesson_.pages.end()[-2].arguments, std::back_inserter(all),
                           [&](const Directive& earlier) {
                             return carries_over(earlier) && !is_replaced(earlier, own);
                           });
    }
    std::ranges::copy_if(own, std::back_inserter(all),
                         [](const Directive& directive) { return directive.value != "none"; });
    std::stable_partition(all.begin(), all.end(),
                          [](const Directive& directive) { return directive.name == "lab"; });
    own = std::move(all);
  }

  void close_page() {
    const Prose text = parse_prose(std::exchange(text_, ""));
    if (lesson_.pages.empty()) {
      lesson_.summary = text;
      return;
    }
    Page& page = lesson_.pages.back();
    page.text = text;
    page.afterword = parse_prose(std::exchange(afterword_, ""));
    inherit(page.arguments);
    if (page.arguments.empty() || page.arguments.front().name != "lab")
      throw BadInput(page.where + ": The first page must say which lab to run, as in lab: scan.");
    state_from(page.arguments);
  }

  std::filesystem::path path_;
  Lesson lesson_;
  int number_ = 0;
  int fence_line_ = 0;
  bool fenced_ = false;
  std::string text_;
  std::string afterword_;
};

/// A shipped file is called NUMBER-NAME.md, and the tour has no number.
Lesson read_shipped(const EmbeddedFile& file) {
  Lesson lesson = parse_lesson(file.text, std::filesystem::path(file.path).filename());
  lesson.source = lesson.name = lesson.name.substr(lesson.name.find('-') + 1);
  return lesson;
}

std::string_view shipped_file(const std::string& path) {
  const auto files = embedded_lessons();
  const auto found = std::ranges::find(files, path, &EmbeddedFile::path);
  return found == files.end() ? "" : found->text;
}

}  // namespace

Lesson parse_lesson(std::string_view text, const std::filesystem::path& path) {
  LessonReader reader(path);
  for (const std::string_view line : split(text, '\n')) reader.read(line);
  Lesson lesson = reader.finish();
  lesson.markdown = text;
  return lesson;
}

const std::vector<Lesson>& shipped_lessons() {
  static const std::vector<Lesson> lessons = [] {
    std::vector<Lesson> all;
    for (const EmbeddedFile& file : embedded_lessons()) {
      if (file.path.ends_with(".md") && file.path != "texts/tour.md")
        all.push_back(read_shipped(file));
    }
    return all;
  }();
  return lessons;
}

std::string_view cover_of(const Lesson& lesson) {
  return shipped_file("covers/" + lesson.name + ".png");
}

Lesson open_lesson(const std::string& name) {
  if (name == "tour") return read_shipped({"tour.md", shipped_file("texts/tour.md")});
  const auto shipped = std::ranges::find(shipped_lessons(), name, &Lesson::name);
  if (shipped != shipped_lessons().end()) return *shipped;
  std::error_code ignored;
  if (extension_of(name).empty() && !std::filesystem::exists(name, ignored))
    throw BadInput(
        fmt::format("No lesson or file is called '{}'. warpwalk list names the lessons.", name));
  Progress unwatched;
  return parse_lesson(to_utf8(read_file(name, unwatched)), name);
}

void append_page(const std::filesystem::path& path, std::string_view title, std::string_view text,
                 const ViewArguments& arguments) {
  if (extension_of(path) != ".md")
    throw BadInput(fmt::format("A lesson’s name must end in .md, but got '{}'.", path.string()));
  std::error_code ignored;
  Progress unwatched;
  std::string lesson =
      std::filesystem::exists(path, ignored)
          ? to_utf8(read_file(path, unwatched))
          : fmt::format("{}{} -->\n# {}\n", version_mark, lesson_version, path.stem().string());
  lesson += fmt::format("\n## {}\n\n```warpwalk\n", title);
  for (auto [name, value, where] : arguments) {
    // On a page, "expect" is a claim about a value, and cannot name a file.
    if (name.starts_with("expect")) continue;
    if (const auto file = file_named_by({name, value}))
      value = file->value_with(
          std::filesystem::proximate(file->path, std::filesystem::absolute(path).parent_path()));
    if (value.find('\n') != std::string::npos)
      throw BadInput("A page cannot hold a value with a line break in it.");
    const bool bare = value == trim(value) && !value.starts_with('"');
    lesson += fmt::format("{0}: {2}{1}{2}\n", name, value, bare ? "" : "\"");
  }
  lesson += fmt::format("```\n\n{}\n", text);
  // Parsing first prevents appending to a Markdown file that is not a lesson.
  parse_lesson(lesson, path);
  write_file(path, lesson);
}

}  // namespace warpwalk
