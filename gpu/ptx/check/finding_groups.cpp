// Groups repeats of a finding, and names each of their lines.
#include "gpu/ptx/check/finding_groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <tuple>

#include "gpu/base/format.hpp"

namespace warpwalk::ptx::check {
namespace {

bool has_place(const std::vector<Place>& places, Place place) {
  return std::ranges::find(places, place) != places.end();
}

/// Returns whether the place is known, and was not there yet.
bool add_place(std::vector<Place>& places, Place place) {
  if (place.line == 0 || has_place(places, place)) return false;
  places.push_back(place);
  return true;
}

}  // namespace

std::size_t FindingGroups::TopicHash::operator()(const Topic& topic) const {
  return ((topic.subject * 31 + topic.place.line) * 1021 + topic.other.line) * 31 +
         static_cast<std::size_t>(topic.kind);
}

FindingGroups::Group& FindingGroups::group_of(const Topic& topic) {
  if (const auto known = indices_.find(topic); known != indices_.end())
    return groups_[known->second];
  // One missing barrier makes many pairs of lines race.
  auto group = std::ranges::find_if(groups_, [&](const Group& known) {
    return known.topic.kind == topic.kind && known.topic.subject == topic.subject &&
           (has_place(known.places, topic.place) || has_place(known.places, topic.other));
  });
  if (group == groups_.end()) group = groups_.insert(group, {topic});
  add_place(group->places, topic.place);
  add_place(group->places, topic.other);
  indices_.emplace(topic, group - groups_.begin());
  return *group;
}

bool FindingGroups::is_part_of_race(const Group& group) const {
  const Topic& topic = group.topic;
  return std::ranges::any_of(groups_, [&](const Group& race) {
    if (race.topic.kind != BugKind::race || race.topic.subject != topic.subject ||
        !has_place(race.places, topic.place))
      return false;
    // A read that comes before the other line's write, with which it races, finds nothing written.
    return topic.kind == BugKind::same_value_race ||
           (topic.kind == BugKind::uninitialized && race.topic.place != topic.place);
  });
}

std::vector<Finding> FindingGroups::findings() const {
  std::vector<Finding> all;
  for (const Group& group : groups_) {
    if (is_part_of_race(group)) continue;
    Finding& finding = all.emplace_back(group.example);
    finding.kind = group.topic.kind;
    finding.count = group.count;
    if (!finding.message.empty()) finding.message[0] = std::toupper(finding.message[0]);
    std::erase_if(finding.places, [](Place place) { return place.line == 0; });

    std::vector<Place> places = group.places;
    std::ranges::sort(places, {}, [](Place place) { return std::tuple(place.file, place.line); });
    std::vector<std::string> others;
    for (const Place place : places) {
      if (add_place(finding.places, place)) others.push_back(line_name(place));
    }
    if (!others.empty()) finding.message += fmt::format(" It also happens on {}.", listed(others));
  }
  // A race or a wrong index is often why a value is not written yet.
  std::ranges::stable_sort(all, {}, [](const Finding& finding) {
    return std::pair(finding.step, finding.kind == BugKind::uninitialized);
  });
  return all;
}

}  // namespace warpwalk::ptx::check
