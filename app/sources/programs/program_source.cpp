// Builds a program, runs it into a temporary recording, and opens that.
#include "app/sources/programs/program_source.hpp"

#include <fmt/core.h>

#include "app/io/files.hpp"
#include "app/io/readers.hpp"
#include "app/sources/code/bare_code.hpp"
#include "app/sources/code/compile_error.hpp"
#include "app/sources/code/declarations.hpp"
#include "app/sources/programs/execute.hpp"
#include "app/sources/programs/record.hpp"
#include "app/sources/recordings/program/recorded_program.hpp"
#include "gpu/base/format.hpp"
#include "gpu/capture/format/writer.hpp"

namespace warpwalk {
namespace {

/// The latest run, and what it was made from.
struct LastRun {
  ProgramOptions options;
  Settings macros;
  bool is_empty;
  std::shared_ptr<const ProgramRecording> recording;
};

Setting macro_setting(std::string_view declaration) {
  if (const std::string_view what = next_word(declaration); what != "setting")
    throw BadInput(fmt::format(
        "A program can declare only a setting, and not '{}'. A lab of your own needs a function "
        "void start(Run& run).",
        what));
  Setting setting = declared_setting(declaration);
  if (!std::ranges::all_of(setting.name, is_name_letter) || std::isdigit(setting.name[0]) != 0)
    throw BadInput(
        fmt::format("A program’s setting is a macro, which cannot be called {}.", setting.name));
  setting.title = setting.name;
  return setting;
}

/// The line that would replace the setting's value, or 0. A default inside #ifndef does not.
int line_that_defines(const SourceFile& file, std::string_view macro) {
  const std::string code = bare_code(file);
  const std::vector<std::string_view> words = words_of(code);
  for (std::size_t at = 2; at < words.size(); ++at) {
    if (words[at] != macro) continue;
    if (words[at - 1] == "ifndef" || words[at - 1] == "ifdef" || words[at - 1] == "defined" ||
        words[at - 2] == "defined")
      return 0;
    if (words[at - 1] == "define") return line_of(code, words[at]);
  }
  return 0;
}

void record_on_gpu(const Executable& executable, const ProgramOptions& options,
                   const format::Head& head, const std::string& path, Progress& progress) {
  std::vector<std::string> command = options.arguments;
  command.insert(command.begin(), executable.path);
  run_recorded({.path = path, .command = command, .head = head, .time_limit = options.time_limit},
               [&](const RecordProgress& /*so_far*/) { progress.report("Recording", -1); });
}

/// With `is_empty`, it runs nothing, and the recording has no steps.
std::shared_ptr<const ProgramRecording> run_program(const BuildRequest& request, bool is_empty,
                                                    Progress& progress) {
  const Executable executable = is_empty ? Executable() : build_program(request, progress);
  const bool on_gpu = request.capability > 0 && !is_empty;
  const format::Head head{request.main_file, request.options.arguments, on_gpu ? "cuda" : "cpu", "",
                          executable.compiler};
  const TemporaryFolder folder;
  const std::string path = folder.path() / "run.wwk";
  if (on_gpu) {
    record_on_gpu(executable, request.options, head, path, progress);
  } else {
    format::Writer::create(path, head);
    if (!is_empty) execute(executable, request, folder, path, progress);
  }
  // The runtime has added only the files that a step names, which may be none.
  format::Writer(path, UINT64_MAX).add_file(head.program, read_file(request.main_file, progress));
  if (is_empty) format::Writer(path, UINT64_MAX).add(format::End{0});
  return open_program_recording(path, progress);
}

}  // namespace

ProgramSource::ProgramSource(const std::vector<const SourceFile*>& code) {
  name = title = code.front()->name();
  path = code.front()->path;
  can = {.edit_code = true, .take_arguments = true, .retype_buffers = true};
  for (const SourceFile* file : code) {
    for (int line = 1; line <= std::ssize(file->lines); ++line) {
      const std::string_view declaration = declaration_in(file->line(line));
      if (declaration.empty()) continue;
      try {
        Setting setting = macro_setting(declaration);
        if (find_setting(setting.name) != nullptr)
          throw BadInput(fmt::format("The setting {} already exists.", setting.name));
        settings_.push_back(std::move(setting));
      } catch (const BadInput& error) {
        throw CompileError(code, {{file, line, error.what()}});
      }
    }
  }
  for (const Setting& setting : settings_) {
    for (const SourceFile* file : code) {
      if (const int line = line_that_defines(*file, setting.name); line > 0)
        throw CompileError(
            code, {{file, line,
                    fmt::format("This would replace the value of the setting {0}. Put it between "
                                "#ifndef {0} and #endif.",
                                setting.name)}});
    }
  }
}

const Setting& ProgramSource::require_setting(std::string_view setting) const {
  if (const Setting* found = find_setting(setting)) return *found;
  std::vector<std::string> names(settings_.size());
  std::ranges::transform(settings_, names.begin(), &Setting::name);
  throw BadInput(fmt::format(
      "{} has no setting called '{}'. {}", name, setting,
      names.empty()
          ? "Declare one with a `// warpwalk: setting` comment, or define a macro with -D."
          : fmt::format("It has {}.", listed(names))));
}

Settings ProgramSource::resolve(const Settings& given) const {
  Settings resolved;
  for (const Setting& setting : settings_) resolved.set(setting.name, setting.fallback);
  for (const auto& [key, text] : given.all())
    resolved.set(key, require_setting(key).validate(text));
  return resolved;
}

std::vector<std::string> ProgramSource::files(const Spec& spec) const {
  std::vector<std::string> paths = spec.program.other_files;
  for (const SourceFile* file : program_files(path, spec.program)) paths.emplace_back(file->path);
  return paths;
}

StartRun ProgramSource::load(const Spec& spec, LoadedFiles& loaded, Device& device,
                             Progress& progress) const {
  const BuildRequest request{path, spec.program, resolve(spec.given),
                             spec.program.on_gpu ? device.capability() : 0};
  for (const std::string& definition : spec.program.definitions) {
    if (const std::string_view macro = split(definition, '=').front(); request.macros.has(macro))
      throw BadInput(fmt::format("{0} is a setting, so use --set {0}=VALUE and not -D.", macro));
  }
  const auto* last = std::any_cast<LastRun>(&loaded.of_source);
  if (last == nullptr || loaded.outdated || last->options != request.options ||
      last->macros != request.macros || last->is_empty != spec.input_only) {
    loaded.of_source = LastRun{request.options, request.macros, spec.input_only,
                               run_program(request, spec.input_only, progress)};
  }
  const ProgramDisplay display{
      .name = name,
      .shown_as = spec.input_only ? decltype(spec.shown_as)() : spec.shown_as,
      .amend =
          [macros = request.macros, has_run = !spec.input_only](RunInfo& run_info) {
            run_info.settings = macros;
            if (has_run) return;
            run_info.program->status.reset();
            run_info.describer = [](const RunInfo& /*run*/, int /*step*/, const Trace* /*trace*/) {
              return StepText{"start", "The program has not run.", "Start"};
            };
          },
      .report_usage =
          [request](int capability, Progress& compiling) {
            BuildRequest optimized = request;
            optimized.capability = capability;
            return report_usage(optimized, compiling);
          }};
  return [recording = std::any_cast<LastRun>(loaded.of_source).recording, display, &device,
          &progress] { return replay_program(recording, display, device, progress); };
}

}  // namespace warpwalk
