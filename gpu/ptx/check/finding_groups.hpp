// Collects findings, and groups their repeats.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

#include "gpu/model/finding.hpp"

namespace warpwalk::ptx::check {

/// Occurrences with the same topic are one finding.
struct Topic {
  BugKind kind;
  Place place;
  Place other;              ///< The second line, of a bug that takes two.
  std::size_t subject = 0;  ///< Tells apart the buffers, or the causes, on one line.

  bool operator==(const Topic&) const = default;
};

class FindingGroups {
 public:
  using LineName = std::function<std::string(Place)>;

  explicit FindingGroups(LineName name) : line_name(std::move(name)) {}

  const LineName line_name;

  /// Counts occurrences. `describe` is called only for the first, and for one of a higher rank,
  /// which then stands for the group.
  template <class Describe>
  void add(const Topic& topic, int count, int rank, Describe describe) {
    Group& group = group_of(topic);
    group.count += count;
    if (rank <= group.rank) return;
    group.rank = rank;
    group.example = describe();
  }

  /// Sorted by step.
  std::vector<Finding> findings() const;

 private:
  struct Group {
    Topic topic;
    std::vector<Place> places;
    Finding example{};
    int rank = -1;
    std::int64_t count = 0;
  };
  struct TopicHash {
    std::size_t operator()(const Topic& topic) const;
  };

  Group& group_of(const Topic& topic);
  bool is_part_of_race(const Group& group) const;

  std::vector<Group> groups_;
  std::unordered_map<Topic, std::size_t, TopicHash> indices_;
};

}  // namespace warpwalk::ptx::check
