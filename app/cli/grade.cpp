// warpwalk grade: marks each file. A failure in one does not stop the others.
#include "app/cli/json.hpp"

#include <fmt/core.h>
#include "app/cli/options.hpp"
#include "app/grading/grading.hpp"
#include "app/sources/code/compile_error.hpp"
#include "app/sources/own/own_lab.hpp"
#include "app/views/program_arguments.hpp"
#include "app/views/view_arguments.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

Json failure_json(const std::string& file, const Lab& lab, const ProgramOptions& options,
                  const Grade::Failure& failure) {
  Json json;
  ViewArguments opening = {{"lab", file}, {"device", "cpu"}};
  for (const auto& [name, text] : failure.settings.all()) {
    json[name] = setting_json(lab.require_setting(name), text);
    opening.push_back({"set", fmt::format("{}={}", name, text)});
  }
  if (!failure.values.empty()) {
    json["values"] = failure.values;
    opening.push_back({"values", failure.values});
  }
  std::ranges::copy(program_directives(options), std::back_inserter(opening));
  opening.push_back({"step", std::to_string(failure.step)});
  json.update(
      {{"kind", failure.kind}, {"message", failure.message}, {"command", as_command(opening)}});
  return json;
}

/// Throws `BadInput` for a file that is not an exercise, or does not compile.
void mark_file(const std::string& file, const std::vector<std::string>& compilers, Json& mark) {
  const Lab& lab = own_lab(file);
  if (lab.reference.empty())
    throw BadInput(file +
                   " names no reference. It needs a line such as: // warpwalk: exercise scan");
  mark["exercise"] = lab.reference;
  Progress unwatched;
  Spec spec{&open_source(file)};
  for (const std::string& compiler : compilers)
    read_program_directive(spec, {"compiler", compiler});
  const Grade given = grade(lab, spec.program.compiler, unwatched);
  mark.update({{"passed", !given.failure}, {"cases", given.cases}});
  if (given.failure)
    mark["smallest_failure"] = failure_json(file, lab, spec.program, *given.failure);
  if (!given.caveat.empty()) mark["caveat"] = given.caveat;
  if (given.effort)
    mark.update({{"work", given.effort->work},
                 {"depth", given.effort->depth},
                 {"uses_library", given.effort->partial}});
}

void print(const Json& mark) {
  const auto text = [](const Json& value) { return value.get<std::string>(); };
  if (mark.contains("error"))
    return fmt::print("{}: not marked.\n{}\n\n", text(mark["file"]), text(mark["error"]));
  if (const Json& failure = mark["smallest_failure"]; !failure.is_null()) {
    fmt::print("{}: fails {} at size {} ({}).\n  {}\n  {}\n", text(mark["file"]),
               text(mark["exercise"]), failure["size"].dump(), text(failure["kind"]),
               text(failure["message"]), text(failure["command"]));
  } else {
    fmt::print("{}: passes {}, in all {} cases.\n", text(mark["file"]), text(mark["exercise"]),
               mark["cases"].dump());
  }
  if (mark.contains("caveat")) fmt::print("  Not all was checked. {}\n", text(mark["caveat"]));
  if (!mark["work"].is_null()) {
    fmt::print("  Work {} and depth {}, at size {} in blocks of {}.{}\n",
               format_count(mark["work"]), mark["depth"].dump(), effort_settings.text("size"),
               effort_settings.text("block"),
               mark["uses_library"] ? " It calls a library step, whose work is not counted." : "");
  }
  fmt::print("\n");
  std::fflush(stdout);
}

}  // namespace

int grade_command(const Options& options) {
  Json marks = Json::array();
  int status = 0;
  for (const std::string& file : options.files) {
    Json mark = {{"file", file},    {"exercise", nullptr},
                 {"passed", false}, {"smallest_failure", nullptr},
                 {"work", nullptr}, {"depth", nullptr}};
    try {
      mark_file(file, options.directives.at("compiler"), mark);
    } catch (const BadInput& error) {
      mark["error"] = error.what();
      // Code that does not compile fails. A file that is not an exercise is a usage error.
      if (dynamic_cast<const CompileError*>(&error) == nullptr) status = 2;
      if (options.json) fmt::print(stderr, "warpwalk: {}\n", error.what());
    }
    if (mark["passed"] == false) status = std::max(status, 1);
    if (!options.json) print(mark);
    marks.push_back(std::move(mark));
  }
  if (options.json) print_json(marks);
  return status;
}

}  // namespace warpwalk
