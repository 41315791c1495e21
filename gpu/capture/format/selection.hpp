// What `warpwalk record` tells the recorder in each process, and which launches that keeps.
#pragma once

#include <regex.h>

#include <cstdint>
#include <limits>
#include <string>

namespace warpwalk::format {

/// The names of environment variables.
namespace record_variable {
constexpr const char* file = "WARPWALK_RECORD_FILE";
constexpr const char* kernels = "WARPWALK_RECORD_KERNELS";
constexpr const char* launches = "WARPWALK_RECORD_LAUNCHES";
constexpr const char* most_bytes = "WARPWALK_RECORD_BYTES";
constexpr const char* cupti = "WARPWALK_RECORD_CUPTI";
}  // namespace record_variable

class Selection {
 public:
  /// Takes the texts of --kernels and --launches. An empty one keeps all. Throws `BadInput`.
  Selection(const std::string& kernels, const std::string& launches);
  Selection(const Selection&) = delete;
  Selection& operator=(const Selection&) = delete;
  ~Selection();

  bool has_pattern() const { return has_pattern_; }
  /// Whether the pattern is found in a kernel's mangled name, its declaration, or its bare name.
  bool matches(const std::string& mangled) const;
  /// Counts a launch of a kernel that matches, and says whether it is kept.
  bool keep_next();
  /// Copies are kept from after the launch before the first kept one, to the one after the last.
  bool keeps_copies() const { return count_ + 1 >= first_ && !is_over(); }
  bool is_over() const { return count_ > last_; }

 private:
  bool has_pattern_;
  regex_t pattern_{};
  std::int64_t first_ = 1;
  std::int64_t last_ = std::numeric_limits<int>::max();
  std::int64_t count_ = 0;
};

}  // namespace warpwalk::format
