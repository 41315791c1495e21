// warpwalk run: runs a lab to a step, has its result judged, and saves buffers.
#include <fmt/core.h>

#include "app/cli/json.hpp"
#include "app/cli/request.hpp"
#include "app/io/dump.hpp"
#include "app/recordings/recording.hpp"
#include "gpu/labs/departure.hpp"
#include "gpu/labs/findings.hpp"
#include "gpu/runtime/error.hpp"
#include "gpu/runtime/format.hpp"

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

Json finding_json(const Outline& outline, const Finding& finding) {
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
        {{"buffer", outline.buffer(finding.cell->buffer).name}, {"cell", finding.cell->index}});
  if (!finding.places.empty()) json["line"] = finding.places.front().line;
  for (const Place place : finding.places)
    json["places"].push_back({{"file", outline.source(place).path}, {"line", place.line}});
  return json;
}

void print(const Findings& findings) {
  for (const Finding& finding : findings.all) {
    fmt::print("{}, step {}: {}{}\n", bug_name(finding.kind), finding.step, finding.message,
               finding.count > 1 ? fmt::format(" ({} in all)", format_count(finding.count)) : "");
  }
  if (findings.all.empty()) fmt::print("The checker finds nothing.\n");
}

bool is_judged(const Errand& errand) {
  return errand.step == errand.experiment.script().steps() &&
         errand.experiment.outline().has_reference();
}

Json report(Errand& errand, const Findings& findings) {
  const Outline& outline = errand.experiment.outline();
  Json json = {{"lab", outline.lab->name},
               {"device", backend_name(errand.chosen.device->backend())}};
  json["settings"] = Json::object();
  if (const SavedRun* saved = outline.saved.get()) {
    for (const auto& [name, text] : saved->settings.all())
      json["settings"][name] = number_json(text);
    if (!saved->lab.empty()) json.update({{"lab", saved->lab}, {"recorded_on", saved->device}});
    json["errors"] = Json::array();
    for (const Finding& error : saved->errors)
      json["errors"].push_back(finding_json(outline, error));
  }
  for (const Setting& setting : outline.lab->settings) {
    json["settings"][setting.name] = setting_json(setting, outline.settings.text(setting.name));
  }
  json["step"] = errand.step;
  json["steps"] = outline.steps();
  json["name"] = outline.labels[errand.step];
  json["correct"] = is_judged(errand) ? Json(!errand.experiment.judge()) : Json();
  json["buffers"] = Json::array();
  for (const int buffer : outline.script->buffers_at(errand.step)) {
    const BufferInfo& info = outline.buffer(buffer);
    json["buffers"].push_back({{"name", info.name},
                               {"type", base_type_name(info.type)},
                               {"shape", shape_of(*outline.script, errand.step, buffer)},
                               {"memory", info.memory_name()}});
  }
  json["findings"] = Json::array();
  for (const Finding& finding : findings.all)
    json["findings"].push_back(finding_json(outline, finding));
  if (findings.unchecked_launches > 0) json["unchecked_launches"] = findings.unchecked_launches;
  if (outline.fault != nullptr) json["fault"] = outline.fault->name;
  if (outline.origin) json["origin"] = *outline.origin;
  return json;
}

/// Nothing if no other recording is named, and null if the two agree.
std::optional<Json> difference_of(Errand& errand) {
  if (!errand.state.against) return std::nullopt;
  const Lab* other = errand.state.against->recording;
  if (other == nullptr)
    throw BadInput("run --against compares two recordings. Save each with run --record.");
  Experiment second(*errand.chosen.device, errand.progress,
                    InputCache().recipe_for({other}, errand.progress));
  const std::optional<Departure> first = find_difference(errand.experiment, second);
  if (!first) return Json();
  return Json{{"step", first->step},
              {"buffer", errand.experiment.outline().buffer(first->cell.buffer).name},
              {"cell", first->cell.index},
              {"message", first->how}};
}

void print_difference(const Json& difference) {
  if (difference.is_null())
    return fmt::print("The two agree, in every step and buffer that both have.\n");
  fmt::print("They first differ at step {}, where {}.\n", difference["step"].dump(),
             difference["message"].get<std::string>());
}

std::string first_values(Errand& errand, int buffer) {
  const BufferInfo& info = errand.experiment.outline().buffer(buffer);
  constexpr int most = 16;
  constexpr std::size_t room = 48;
  std::string text;
  int shown = 0;
  for (const Value& value : errand.experiment.timeline().read(errand.step, buffer, 0, most)) {
    if (text.size() >= room) break;
    text += " " + info.text(value);
    ++shown;
  }
  return shown < errand.experiment.script().length(errand.step, buffer) ? text + " …" : text;
}

void print(Errand& errand) {
  const Outline& outline = errand.experiment.outline();
  fmt::print("{}{}, step {} of {}\n{}\n", outline.title(),
             outline.saved != nullptr ? "" : " on " + errand.chosen.device->name(), errand.step,
             outline.steps(), plain_caption(outline.word(errand.step, nullptr).caption));
  for (const int buffer : outline.script->buffers_at(errand.step)) {
    const BufferInfo& info = outline.buffer(buffer);
    fmt::print("  {:<12}{:<12}{:>11} {}\n", info.name, info.type.name,
               format_count(outline.script->length(errand.step, buffer)),
               first_values(errand, buffer));
  }
  if (is_judged(errand) && !errand.experiment.judge()) fmt::print("The result is correct.\n");
}

}  // namespace

int run_command(const Options& options) {
  std::vector<Dump> dumps;
  for (const std::string& text : options.dumps) dumps.push_back(parse_dump(text));
  if (!options.record.empty()) check_recording_name(options.record);
  Errand errand(options);
  const Script& script = errand.experiment.script();
  // Every name is checked before any file is written.
  for (const Dump& dump : dumps) script.require(dump.buffer, errand.step);
  for (const Dump& dump : dumps) {
    dump_buffer(errand.experiment.timeline(), errand.step, script.find(dump.buffer), dump.path);
  }
  if (!options.record.empty()) write_recording(errand.experiment, options.record);
  const std::optional<Json> difference = difference_of(errand);
  const bool checks = options.check || errand.state.spec.fault != nullptr;
  const Findings findings = checks ? examine(errand.experiment) : Findings();
  if (is_judged(errand)) errand.experiment.judge();
  errand.progress.clear();
  if (options.json) {
    Json json = report(errand, findings);
    if (difference) json["difference"] = *difference;
    print_json(json);
  } else {
    print(errand);
    if (checks && (!script.saved || !findings.all.empty())) print(findings);
    if (difference) print_difference(*difference);
  }
  for (const Finding& error :
       script.saved && !checks ? errand.experiment.outline().saved->errors : std::vector<Finding>())
    fmt::print(stderr, "warpwalk: At step {}: {}\n", error.step, error.message);
  if (findings.unchecked_launches > 0) fmt::print(stderr, "warpwalk: {}\n", findings.caveat());
  if (!findings.all.empty() || (difference && !difference->is_null())) return 1;
  if (!is_judged(errand) || !errand.experiment.judge()) return 0;
  fmt::print(stderr, "warpwalk: The result is wrong. {}\n", *errand.experiment.judge());
  return 1;
}

}  // namespace warpwalk
