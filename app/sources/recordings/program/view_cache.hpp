// The versions of buffers that were lately put on the device.
#pragma once

#include <cstddef>
#include <list>
#include <map>
#include <utility>

#include "gpu/device/memory.hpp"

namespace warpwalk {

class ViewCache {
 public:
  /// A buffer, and a number that is equal only for equal bytes.
  using Key = std::pair<int, int>;

  /// Null if it is not held. Otherwise it stays valid until another step is asked for.
  const Memory* find(Key key, int step) {
    const auto found = index_.find(key);
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    found->second->step = step;
    return &found->second->memory;
  }

  /// Drops the least recently used of other steps, until `bytes` more are within the limits.
  void make_room(std::size_t bytes, int step) {
    while (!entries_.empty() && entries_.back().step != step &&
           (bytes_ + bytes > most_bytes || entries_.size() >= most_entries)) {
      bytes_ -= entries_.back().memory.bytes();
      index_.erase(entries_.back().key);
      entries_.pop_back();
    }
  }

  const Memory& add(Key key, int step, Memory memory) {
    if (const Memory* held = find(key, step)) return *held;
    bytes_ += memory.bytes();
    entries_.push_front({key, step, std::move(memory)});
    index_[key] = entries_.begin();
    return entries_.front().memory;
  }

 private:
  static constexpr std::size_t most_bytes = 512 << 20;
  static constexpr std::size_t most_entries = 4096;

  struct Entry {
    Key key;
    int step;
    Memory memory;
  };

  std::list<Entry> entries_;
  std::map<Key, std::list<Entry>::iterator> index_;
  std::size_t bytes_ = 0;
};

}  // namespace warpwalk
