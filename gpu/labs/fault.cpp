// Parses the header of each embedded patch.
#include "gpu/labs/fault.hpp"

#include <fmt/core.h>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/generated.hpp"

namespace warpwalk {
namespace {

void read_field(Fault& fault, std::string_view name, const std::string& text) {
  if (name == "Summary") fault.summary = text;
  if (name.starts_with("Caption of ")) fault.captions[std::string(name.substr(11))] = text;
  for (int kind = 0; name == "Finding" && kind <= static_cast<int>(BugKind::wrong_result); ++kind) {
    if (text == bug_name(static_cast<BugKind>(kind))) fault.kind = static_cast<BugKind>(kind);
  }
  if (name != "Settings") return;
  for (const std::string_view setting : split(text, ' ')) {
    const std::vector<std::string_view> sides = split(setting, '=');
    fault.settings.set(std::string(sides.at(0)), std::string(sides.at(1)));
  }
}

Fault read_fault(const EmbeddedFile& file) {
  const std::vector<std::string_view> path = split(file.path, '/');
  Fault fault{{std::string(path.back().substr(0, path.back().find('.')))},
              std::string(path.front())};
  bool in_head = true;
  for (const std::string_view line : split(file.text.substr(0, file.text.find("\n--- ")), '\n')) {
    if (line.empty()) {
      in_head = false;
    } else if (in_head) {
      read_field(fault, line.substr(0, line.find(':')),
                 std::string(trim(line.substr(line.find(':') + 1))));
    } else {
      fault.explanation += fmt::format("{}{}", fault.explanation.empty() ? "" : " ", line);
    }
  }
  return fault;
}

}  // namespace

Settings Fault::overlaid(const Settings& given) const {
  if (given.has("variant") && given.text("variant") != variant()) {
    throw BadInput(fmt::format(
        "The fault {} is a patch to the variant {}, and not to {}. Leave the variant unset.", name,
        variant(), given.text("variant")));
  }
  Settings all = settings;
  for (const auto& [setting, text] : given.all()) all.set(setting, text);
  return all;
}

std::vector<const Fault*> faults_of(const Lab& lab) {
  static const std::vector<Fault> all = [] {
    std::vector<Fault> faults;
    for (const EmbeddedFile& file : embedded_faults()) faults.push_back(read_fault(file));
    return faults;
  }();
  std::vector<const Fault*> own;
  for (const Fault& fault : all) {
    if (fault.lab == lab.name) own.push_back(&fault);
  }
  return own;
}

const Fault& find_fault(const std::string& lab, const std::vector<const Fault*>& faults,
                        std::string_view name) {
  std::vector<std::string> names;
  for (const Fault* fault : faults) {
    if (fault->name == name) return *fault;
    names.push_back(fault->name);
  }
  if (names.empty()) throw BadInput(lab + " has no faults. Only the built-in labs have them.");
  throw BadInput(fmt::format("{} has no fault called '{}'. It has {}.", lab, name, listed(names)));
}

}  // namespace warpwalk
