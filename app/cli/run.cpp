// warpwalk run: runs a source to a step, checks its result, and saves buffers.
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "app/cli/headless_run.hpp"
#include "app/cli/json.hpp"
#include "app/cli/run_comparison.hpp"
#include "app/cli/run_occupancy.hpp"
#include "app/io/dump.hpp"
#include "app/sources/recordings/program/recorded_program.hpp"
#include "app/sources/recordings/recording.hpp"
#include "gpu/analysis/findings.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

struct Dump {
  std::string buffer;
  std::string path;
};

Dump parse_dump(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    throw BadInput(fmt::format("--dump takes BUFFER=FILE, and got '{}'.", text));
  Dump dump{text.substr(0, equals), text.substr(equals + 1)};
  check_dump_name(dump.path);
  return dump;
}

Json finding_json(const RunInfo& run_info, const Finding& finding) {
  Json json = {{"kind", bug_name(finding.kind)},
               {"step", finding.step},
               {"buffer", nullptr},
               {"cell", nullptr},
               {"threads", finding.threads},
               {"line", nullptr},
               {"message", finding.message},
               {"count", finding.count},
               {"places", Json::array()}};
  if (finding.cell)
    json.update(
        {{"buffer", run_info.buffer(finding.cell->buffer).name}, {"cell", finding.cell->index}});
  if (!finding.places.empty()) json["line"] = finding.places.front().line;
  for (const Place place : finding.places)
    json["places"].push_back({{"file", run_info.file_of(place).path}, {"line", place.line}});
  return json;
}

Json findings_json(const RunInfo& run_info, const std::vector<Finding>& findings) {
  Json list = Json::array();
  for (const Finding& finding : findings) list.push_back(finding_json(run_info, finding));
  return list;
}

/// Its message, after its line if the message does not name that.
std::string finding_text(const RunInfo& run_info, const Finding& finding) {
  const std::string line = finding.places.empty() ? "" : run_info.line_name(finding.places.front());
  const bool names_line = finding.message.find(line) != std::string::npos;
  return fmt::format(
      "step {}{}: {}{}", finding.step, names_line ? "" : ", " + line, printable(finding.message),
      finding.count > 1 ? fmt::format(" ({} in all)", format_count(finding.count)) : "");
}

void print(const RunInfo& run_info, const Findings& findings) {
  for (const Finding& finding : findings.all)
    fmt::print("{}, {}\n", bug_name(finding.kind), finding_text(run_info, finding));
  for (const Finding& warning : findings.warnings)
    fmt::print("warning: {}, {}\n", bug_name(warning.kind), finding_text(run_info, warning));
  if (!findings.caveat.empty()) {
    fmt::print("Not all was checked{}. {}\n",
               findings.all.empty() ? ", and what was has no finding" : "",
               printable(findings.caveat));
  } else if (findings.all.empty()) {
    fmt::print("The checker finds {}.\n", findings.warnings.empty() ? "nothing" : "no error");
  }
}

const char* kind_of_step(const Timeline& timeline, int step) {
  const Stage& stage = timeline.stage_of(step);
  switch (stage.kind) {
    case Stage::Kind::kernel:
      return timeline.ends_at_barrier(step) ? "barrier" : "launch";
    case Stage::Kind::copy:
      return stage.annotation(host_write_annotation) != 0 ? "host" : "copy";
    case Stage::Kind::set:
      return "set";
    case Stage::Kind::host:
      return "host";
    default:
      return "library";
  }
}

Json timeline_json(const Timeline& timeline) {
  Json steps = Json::array();
  for (int step = 1; step <= timeline.steps(); ++step) {
    steps.push_back({{"step", step},
                     {"kind", kind_of_step(timeline, step)},
                     {"name", timeline.stage_of(step).name}});
  }
  return steps;
}

std::string output_of(const ProgramInfo& program, bool is_error) {
  std::string text;
  for (const ProgramInfo::Output& output : program.output) {
    if (output.is_error == is_error) text += output.text;
  }
  return text;
}

void print_output(const ProgramInfo& program) {
  for (const bool is_error : {false, true}) {
    const std::string text = printable(output_of(program, is_error));
    if (!text.empty())
      fmt::print(is_error ? stderr : stdout, "{}{}", text, text.ends_with('\n') ? "" : "\n");
  }
}

bool is_checked(const HeadlessRun& run) {
  return run.position == run.analysis.timeline().steps() && run.analysis.run_info().can.reference;
}

Json report(HeadlessRun& run, const Findings& findings) {
  const RunInfo& run_info = run.analysis.run_info();
  Json json = {{"lab", run_info.algorithm}, {"device", backend_name(run.chosen.device->backend())}};
  json["settings"] = Json::object();
  for (const Setting& setting : run.state.spec.source->settings())
    json["settings"][setting.name] = setting_json(setting, run_info.settings.text(setting.name));
  if (run_info.ran_on) {
    for (const auto& [name, text] : run_info.settings.all())
      json["settings"][name] = number_json(text);
    if (run_info.can.launches) json["recorded_on"] = *run_info.ran_on;
    json["errors"] = findings_json(run_info, run_info.errors);
  }
  json["step"] = run.step;
  if (run.position.line) json["line"] = run.position.line->line;
  json["steps"] = run_info.steps();
  json["name"] = run_info.labels[run.step];
  json["correct"] = is_checked(run) ? Json(!run.analysis.check_result()) : Json();
  json["buffers"] = Json::array();
  for (const int buffer : run_info.timeline->buffers_at(run.step)) {
    const BufferInfo& info = run_info.buffer(buffer);
    json["buffers"].push_back({{"name", info.name},
                               {"type", base_type_name(info.type)},
                               {"shape", shape_of(*run_info.timeline, run.step, buffer)},
                               {"memory", info.memory_name()}});
    if (!info.note.empty()) json["buffers"].back()["note"] = info.note;
  }
  json["timeline"] = timeline_json(*run_info.timeline);
  if (const std::optional<ProgramInfo>& program = run_info.program) {
    json["output"] = output_of(*program, false);
    json["error_output"] = output_of(*program, true);
    json["status"] = program->status ? Json(*program->status) : Json();
  }
  json["findings"] = findings_json(run_info, findings.all);
  json["warnings"] = findings_json(run_info, findings.warnings);
  if (!findings.caveat.empty()) json["caveat"] = findings.caveat;
  if (findings.unchecked_launches > 0) json["unchecked_launches"] = findings.unchecked_launches;
  if (run_info.fault != nullptr) json["fault"] = run_info.fault->name;
  if (run_info.origin) json["origin"] = *run_info.origin;
  return json;
}

std::string first_values(HeadlessRun& run, int buffer) {
  const BufferInfo& info = run.analysis.run_info().buffer(buffer);
  constexpr int most = 16;
  constexpr std::size_t room = 48;
  std::string text;
  int shown = 0;
  for (const Value& value : run.analysis.source().read(run.position, buffer, 0, most)) {
    if (text.size() >= room) break;
    text += " " + info.text(value);
    ++shown;
  }
  return shown < run.analysis.timeline().length(run.step, buffer) ? text + " …" : text;
}

void print(HeadlessRun& run) {
  const RunInfo& run_info = run.analysis.run_info();
  if (run_info.program) print_output(*run_info.program);
  fmt::print("{}{}, step {} of {}\n{}\n", run_info.full_name(),
             run_info.ran_on ? "" : " on " + run.chosen.device->name(), run.step, run_info.steps(),
             printable(plain_caption(run_info.describe(run.step, nullptr).caption)));
  if (const std::optional<WarpLine>& line = run.position.line)
    fmt::print("Warp {} of block {} has run {} of it.\n", line->warp, format_count(line->block),
               counted(line->line, "line"));
  constexpr std::size_t most_listed = 256;
  const std::vector<int> buffers = run_info.timeline->buffers_at(run.step);
  for (const int buffer : std::span(buffers).first(std::min(buffers.size(), most_listed))) {
    const BufferInfo& info = run_info.buffer(buffer);
    fmt::print("  {:<11} {:<11} {:>11} {}{}\n", info.name, printable(info.type.name),
               format_count(run_info.timeline->length(run.step, buffer)), first_values(run, buffer),
               info.note.empty() ? "" : " (" + info.note + ")");
  }
  if (buffers.size() > most_listed)
    fmt::print("  and {} more, which --json lists\n", format_count(buffers.size() - most_listed));
  if (is_checked(run) && !run.analysis.check_result()) fmt::print("The result is correct.\n");
}

}  // namespace

int run_command(const Options& options) {
  std::vector<Dump> dumps;
  for (const std::string& text : options.dumps) dumps.push_back(parse_dump(text));
  if (!options.record.empty()) check_recording_name(options.record);
  HeadlessRun run(options);
  const RunInfo& run_info = run.analysis.run_info();
  const Timeline& timeline = run.analysis.timeline();
  // Every name is checked before any file is written.
  for (const Dump& dump : dumps) timeline.require(dump.buffer, run.step);
  for (const Dump& dump : dumps) {
    dump_buffer(run.analysis.source(), run.position, timeline.find(dump.buffer), dump.path);
  }
  if (!options.record.empty()) write_recording(run.analysis, options.record);
  const RunComparisons comparisons(run);
  const bool checks = options.check || run.state.spec.fault != nullptr;
  Findings findings = checks ? examine(run.analysis) : Findings();
  std::ranges::copy(comparisons.findings(), std::back_inserter(findings.all));
  if (is_checked(run)) run.analysis.check_result();
  const RunOccupancy occupancy(run, options.json);
  run.progress.clear();
  if (options.json) {
    Json json = report(run, findings);
    occupancy.add_to(json);
    comparisons.add_to(json);
    print_json(json);
  } else {
    print(run);
    occupancy.print();
    if ((checks && run_info.can.trace) || !findings.all.empty()) print(run_info, findings);
    comparisons.print();
  }
  for (const Finding& error : checks ? std::vector<Finding>() : run_info.errors)
    fmt::print(stderr, "warpwalk: At {}\n", finding_text(run_info, error));
  if (options.json && !findings.caveat.empty())
    fmt::print(stderr, "warpwalk: {}\n", printable(findings.caveat));
  const int status = run_info.program ? run_info.program->status.value_or(0) : 0;
  if (status != 0) fmt::print(stderr, "warpwalk: The program ended with status {}.\n", status);
  if (status != 0 || !findings.all.empty() || comparisons.differ()) return 1;
  if (!is_checked(run) || !run.analysis.check_result()) return 0;
  fmt::print(stderr, "warpwalk: The result is wrong. {}\n", *run.analysis.check_result());
  return 1;
}

}  // namespace warpwalk
