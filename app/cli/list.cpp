// warpwalk list: the labs, with their settings, result buffers and faults; and the lessons.
#include <fmt/core.h>

#include "app/cli/json.hpp"
#include "app/cli/options.hpp"
#include "app/lessons/lesson.hpp"
#include "app/sources/own/own_lab.hpp"
#include "app/sources/programs/examples.hpp"
#include "app/views/registry.hpp"
#include "gpu/analysis/gpu_models.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/catalogue.hpp"

namespace warpwalk {
namespace {

Json describe(const Setting& setting) {
  Json entry = {{"name", setting.name}, {"default", setting_json(setting, setting.fallback)}};
  if (setting.kind == Setting::Kind::choice) entry["choices"] = setting.choices;
  if (setting.is_number() && setting.max > setting.min) {
    entry["min"] = setting_json(setting, fmt::format("{}", setting.min));
    entry["max"] = setting_json(setting, fmt::format("{}", setting.max));
  }
  entry["help"] = setting.help;
  return entry;
}

Json describe(const Lab& lab) {
  Json entry = {{"name", lab.name}, {"title", lab.title}};
  for (const Setting& setting : lab.settings) entry["settings"].push_back(describe(setting));
  entry["buffers"] = lab.results;
  for (const Fault* fault : faults_of(lab)) {
    entry["faults"].push_back({{"name", fault->name},
                               {"kind", bug_name(fault->kind)},
                               {"summary", fault->summary},
                               {"variant", fault->variant()},
                               {"story", fault->explanation}});
  }
  return entry;
}

void print(const Lab& lab) {
  fmt::print("{}: {}\n", lab.name, lab.title);
  for (const Setting& setting : lab.settings) {
    const std::string assigned = setting.name + "=" + setting.fallback;
    fmt::print("  {:<26}{}\n  {:<26}It takes {}.\n", assigned,
               setting.help.substr(0, setting.help.find('\n')), "", setting.wanted());
  }
  for (const Fault* fault : faults_of(lab))
    fmt::print("  --break {:<22}{}.\n", fault->name, fault->summary);
  fmt::print("  Results: {}.\n\n", listed(lab.results));
}

/// For shell completion: prints one line per word, with its context and then the word.
void print_words() {
  for (const Lab& lab : all_labs()) {
    fmt::print("lab {}\n", lab.name);
    for (const Setting& setting : lab.settings) {
      fmt::print("--set/{} {}=\n", lab.name, setting.name);
      for (const std::string& value : setting.choices)
        fmt::print("{}=/{} {}\n", setting.name, lab.name, value);
    }
    for (const Fault* fault : faults_of(lab)) fmt::print("--break/{} {}\n", lab.name, fault->name);
  }
  for (const Example& example : all_examples()) fmt::print("lab {}\n", example.name);
  for (const Lesson& lesson : shipped_lessons()) fmt::print("lesson {}\n", lesson.name);
  for (const ViewType& view : view_types()) fmt::print("--view {}\n", view.name);
  fmt::print("--view image\n");
  for (const Gpu& gpu : gpu_models()) fmt::print("--gpu {}\n", gpu.model);
  for (const std::string& name : exercise_names()) fmt::print("--exercise {}\n", name);
}

}  // namespace

int list_command(const Options& options) {
  if (options.words) {
    print_words();
    return 0;
  }
  if (!options.json) {
    for (const Lab& lab : all_labs()) print(lab);
    fmt::print("Example programs\n");
    for (const Example& example : all_examples())
      fmt::print("  {:<26}{}: {}\n", example.name, example.title, example.summary);
    fmt::print("\nLessons\n");
    for (const Lesson& lesson : shipped_lessons())
      fmt::print("  {:<26}{}\n", lesson.name, lesson.title);
    return 0;
  }
  Json lessons = Json::array();
  for (const Lesson& lesson : shipped_lessons())
    lessons.push_back({{"name", lesson.name},
                       {"title", lesson.title},
                       {"summary", plain_text(lesson.summary)},
                       {"pages", lesson.pages.size()}});
  Json labs;
  for (const Lab& lab : all_labs()) labs.push_back(describe(lab));
  Json examples = Json::array();
  for (const Example& example : all_examples())
    examples.push_back(
        {{"name", example.name}, {"title", example.title}, {"summary", example.summary}});
  print_json({{"labs", labs}, {"examples", examples}, {"lessons", lessons}});
  return 0;
}

}  // namespace warpwalk
