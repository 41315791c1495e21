// Writes the copies from what the window holds in memory or has open, and finds them again.
#include "app/export/snapshot.hpp"

#include "app/io/files.hpp"
#include "app/sources/code/source_files.hpp"

namespace warpwalk {
namespace {

bool is_code_unchanged(const RunInfo& run) {
  try {
    return read_sources(run.main_file().path) == run.files;
  } catch (const BadInput&) {
    return false;
  }
}

}  // namespace

std::filesystem::path Snapshot::copy_of(const std::filesystem::path& original) const {
  return folder_ / std::filesystem::absolute(original).lexically_normal().relative_path();
}

bool Snapshot::has(const std::filesystem::path& original) const {
  std::error_code absent;
  return !folder_.empty() && !original.empty() &&
         std::filesystem::is_regular_file(copy_of(original), absent);
}

std::filesystem::path Snapshot::prepare(const std::filesystem::path& original) const {
  std::filesystem::path copy = copy_of(original);
  std::error_code reported_by_write;
  std::filesystem::create_directories(copy.parent_path(), reported_by_write);
  return copy;
}

std::filesystem::path Snapshot::program_folder(bool is_second) const {
  return folder_ / (is_second ? "second program" : "first program");
}

std::string Snapshot::recording_of_program(bool is_second) const {
  std::error_code absent;
  const std::filesystem::directory_iterator first(program_folder(is_second), absent);
  return folder_.empty() || first == end(first) ? "" : first->path().string();
}

void Snapshot::add_run(const RunInfo& run, Progress& progress, bool is_second) const {
  if (run.data_file) {
    std::filesystem::path path = prepare(run.data_file->path);
    if (run.program && extension_of(run.name) == ".cu") {
      path = (program_folder(is_second) / run.name).replace_extension(".wwk");
      std::error_code reported_by_write;
      std::filesystem::create_directory(path.parent_path(), reported_by_write);
    }
    OutputFile copy(path);
    run.data_file->read([&](std::string_view piece) {
      progress.report("Copying the data", -1);
      copy.write(piece);
    });
    copy.commit();
  }
  if (run.program) return;
  // Code at a new path would have to be compiled again, so it is copied only if it has changed.
  if (run.files.empty() || !run.main_file().is_on_disk() || is_code_unchanged(run)) return;
  for (const SourceFile* file : run.files) {
    std::string text;
    for (const std::string_view line : file->lines) text.append(line) += '\n';
    write_file(prepare(file->path), text);
  }
}

void Snapshot::add_lesson(const Lesson& lesson) const {
  // A shipped lesson has a name instead of a path, and cannot change.
  if (lesson.source.starts_with('/')) write_file(prepare(lesson.source), lesson.markdown);
}

ViewArguments Snapshot::redirect(ViewArguments arguments) const {
  for (Directive& directive : arguments) {
    if (const auto file = file_named_by(directive); file && has(file->path))
      directive.value = file->value_with(copy_of(file->path));
  }
  // A lesson's page, which has a place in its file, never names a program.
  if (arguments.empty() || !arguments.front().where.empty()) return arguments;
  if (const std::string first = recording_of_program(false); !first.empty()) {
    std::erase_if(arguments, [](const Directive& directive) { return directive.name == "set"; });
    arguments.front().value = first;
  }
  if (const std::string second = recording_of_program(true); !second.empty()) {
    std::erase_if(arguments,
                  [](const Directive& directive) { return directive.name == "against"; });
    arguments.push_back({"against", second});
  }
  return arguments;
}

Lesson Snapshot::lesson(const std::string& name) const {
  Progress unwatched;
  Lesson opened =
      has(name) ? parse_lesson(read_file(copy_of(name), unwatched), name) : open_lesson(name);
  for (Page& page : opened.pages) page.arguments = redirect(std::move(page.arguments));
  return opened;
}

}  // namespace warpwalk
