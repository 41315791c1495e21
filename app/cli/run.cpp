// warpwalk run: runs a lab to a step, checks its result, and saves buffers.
#include <fmt/core.h>

#include "app/cli/headless_run.hpp"
#include "app/cli/json.hpp"
#include "app/io/dump.hpp"
#include "app/sources/recordings/recording.hpp"
#include "gpu/analysis/difference.hpp"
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

void print(const Findings& findings) {
  for (const Finding& finding : findings.all) {
    fmt::print("{}, step {}: {}{}\n", bug_name(finding.kind), finding.step, finding.message,
               finding.count > 1 ? fmt::format(" ({} in all)", format_count(finding.count)) : "");
  }
  if (findings.all.empty()) fmt::print("The checker finds nothing.\n");
}

bool is_checked(const HeadlessRun& run) {
  return run.step == run.analysis.timeline().steps() && run.analysis.run_info().can.reference;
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
    json["errors"] = Json::array();
    for (const Finding& error : run_info.errors)
      json["errors"].push_back(finding_json(run_info, error));
  }
  json["step"] = run.step;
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
  }
  json["findings"] = Json::array();
  for (const Finding& finding : findings.all)
    json["findings"].push_back(finding_json(run_info, finding));
  if (findings.unchecked_launches > 0) json["unchecked_launches"] = findings.unchecked_launches;
  if (run_info.fault != nullptr) json["fault"] = run_info.fault->name;
  if (run_info.origin) json["origin"] = *run_info.origin;
  return json;
}

/// `nullopt` if no other recording is named, and null if the two agree.
std::optional<Json> difference_of(HeadlessRun& run) {
  if (!run.state.against) return std::nullopt;
  const Source* other = run.state.against->other;
  if (other == nullptr)
    throw BadInput("run --against compares two recordings. Save each with run --record.");
  const auto second = start_run({other}, *run.chosen.device, run.progress);
  const std::optional<FirstDifference> first = find_difference(run.analysis.source(), *second);
  if (!first) return Json();
  return Json{{"step", first->step},
              {"buffer", run.analysis.run_info().buffer(first->cell.buffer).name},
              {"cell", first->cell.index},
              {"message", first->how}};
}

void print_difference(const Json& difference) {
  if (difference.is_null())
    return fmt::print("The two runs are equal in every step and buffer that both have.\n");
  fmt::print("They first differ at step {}, where {}.\n", difference["step"].dump(),
             difference["message"].get<std::string>());
}

std::string first_values(HeadlessRun& run, int buffer) {
  const BufferInfo& info = run.analysis.run_info().buffer(buffer);
  constexpr int most = 16;
  constexpr std::size_t room = 48;
  std::string text;
  int shown = 0;
  for (const Value& value : run.analysis.source().read(run.step, buffer, 0, most)) {
    if (text.size() >= room) break;
    text += " " + info.text(value);
    ++shown;
  }
  return shown < run.analysis.timeline().length(run.step, buffer) ? text + " …" : text;
}

void print(HeadlessRun& run) {
  const RunInfo& run_info = run.analysis.run_info();
  fmt::print("{}{}, step {} of {}\n{}\n", run_info.full_name(),
             run_info.ran_on ? "" : " on " + run.chosen.device->name(), run.step, run_info.steps(),
             plain_caption(run_info.describe(run.step, nullptr).caption));
  for (const int buffer : run_info.timeline->buffers_at(run.step)) {
    const BufferInfo& info = run_info.buffer(buffer);
    fmt::print("  {:<12}{:<12}{:>11} {}\n", info.name, info.type.name,
               format_count(run_info.timeline->length(run.step, buffer)),
               first_values(run, buffer));
  }
  if (is_checked(run) && !run.analysis.check_result()) fmt::print("The result is correct.\n");
}

}  // namespace

int run_command(const Options& options) {
  std::vector<Dump> dumps;
  for (const std::string& text : options.dumps) dumps.push_back(parse_dump(text));
  if (!options.record.empty()) check_recording_name(options.record);
  HeadlessRun run(options);
  const Timeline& timeline = run.analysis.timeline();
  // Every name is checked before any file is written.
  for (const Dump& dump : dumps) timeline.require(dump.buffer, run.step);
  for (const Dump& dump : dumps) {
    dump_buffer(run.analysis.source(), run.step, timeline.find(dump.buffer), dump.path);
  }
  if (!options.record.empty()) write_recording(run.analysis, options.record);
  const std::optional<Json> difference = difference_of(run);
  const bool checks = options.check || run.state.spec.fault != nullptr;
  const Findings findings = checks ? examine(run.analysis) : Findings();
  if (is_checked(run)) run.analysis.check_result();
  run.progress.clear();
  if (options.json) {
    Json json = report(run, findings);
    if (difference) json["difference"] = *difference;
    print_json(json);
  } else {
    print(run);
    if (checks && (run.analysis.run_info().can.trace || !findings.all.empty())) print(findings);
    if (difference) print_difference(*difference);
  }
  for (const Finding& error : checks ? std::vector<Finding>() : run.analysis.run_info().errors)
    fmt::print(stderr, "warpwalk: At step {}: {}\n", error.step, error.message);
  if (findings.unchecked_launches > 0) fmt::print(stderr, "warpwalk: {}\n", findings.caveat);
  if (!findings.all.empty() || (difference && !difference->is_null())) return 1;
  if (!is_checked(run) || !run.analysis.check_result()) return 0;
  fmt::print(stderr, "warpwalk: The result is wrong. {}\n", *run.analysis.check_result());
  return 1;
}

}  // namespace warpwalk
