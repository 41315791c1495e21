// What a lab declares: its settings, its inputs, its words and its judge.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "gpu/base/error.hpp"
#include "gpu/labs/input.hpp"
#include "gpu/labs/setting.hpp"
#include "gpu/model/overlays.hpp"
#include "gpu/replay/replay.hpp"

namespace warpwalk {

/// The making of a run's input buffers.
struct InputSetup {
  Device& device;
  const Input* input;     ///< Null if the input is to be generated.
  const Settings& given;  ///< Only those that the user set.
  Settings settings;      ///< All of them. An input's shape or type may overrule some.
  Settings derived;       ///< More for the variant to read, such as a query relative to `origin`.
  std::vector<InputBuffer> buffers;
  std::optional<std::array<double, 3>> origin;
  std::vector<std::string> notes;
  SpatialOverlays overlays;

  /// What the variant and the judge read.
  Settings variant_settings() const;
  unsigned seed() const { return static_cast<unsigned>(settings.number("seed")); }
};

/// What the threads did in a step, where the trace is whole.
struct StepCounts {
  int working = 0;  ///< Threads that read or wrote.
  int writing = 0;
};

/// What a lab has to word a step from.
struct StepFacts {
  const Timeline& timeline;
  const Settings& settings;
  int step;
  const Stage* stage;  ///< Null at step 0.
  /// The comment on the barrier that ends the step, or else the kernel's name; "input" at step 0.
  std::string name;
  int repeat;  ///< How many steps of the launch before this one had the same name.
  std::optional<StepCounts> counts;

  /// The nth plain argument of the launch.
  int number(int nth) const;
  /// The nth buffer among its arguments.
  const BufferUse& array(int nth) const;
  const std::string& array_name(int nth) const { return timeline.buffers[array(nth).buffer].name; }
  int length(std::string_view buffer) const {
    return timeline.length(step, timeline.require(buffer));
  }
};

/// A run ends without a buffer that its reference reads.
struct MissingResult : BadInput {
  using BadInput::BadInput;
};

/// A finished run's first and last buffers, on the host, for its reference to judge.
class RunBuffers {
 public:
  RunBuffers(RunSource& source, const Settings& settings) : source_(source), settings_(settings) {}

  const Settings& settings() const { return settings_; }
  const BufferInfo& info(const char* name) const { return timeline().buffers[find(name)]; }
  Scalar scalar(const char* name) const { return info(name).type.fields[0].scalar; }

  template <class T>
  std::vector<T> input(const char* name) const {
    return fetch<T>(0, name);
  }

  template <class T>
  std::vector<T> result(const char* name) const {
    return fetch<T>(timeline().steps(), name);
  }

  /// Call this in every long loop: it reports progress now and then, and may throw `Cancelled`.
  void pace(std::size_t done, std::size_t total) const {
    if (done % 0x10000 == 0) {
      source_.progress().report("Checking the result",
                                static_cast<double>(done) / static_cast<double>(total));
    }
  }

 private:
  const Timeline& timeline() const { return source_.timeline(); }
  int find(const char* name) const;
  void download(const BufferView& view, void* to) const;

  template <class T>
  std::vector<T> fetch(int step, const char* name) const {
    const BufferView view = source_.view(step, find(name));
    std::vector<T> values((view.bytes() + sizeof(T) - 1) / sizeof(T));
    download(view, values.data());
    return values;
  }

  RunSource& source_;
  const Settings& settings_;
};

struct Variant {
  std::string name;
  std::string summary;
  bool uses_warps = false;  ///< Its blocks are whole warps.
  Settings defaults;        ///< Where those of the lab would hide what it is about.
  bool tuned = false;       ///< It needs CUDA, leaves no trace, and chooses its own blocks.
};

inline Variant tuned_variant(std::string name, const std::string& summary) {
  return {std::move(name), summary + " It needs CUDA.", false, {{"size", "1048576"}}, true};
}

struct Lab {
  std::string name;
  std::string title;
  std::vector<Variant> variants;
  std::vector<Setting> settings;
  std::vector<std::string> results;  ///< The buffers that scripts can rely on.

  InputKind (*wants)(const Settings&) = [](const Settings&) { return InputKind::numbers; };
  /// The most device memory that one element of the input leads to, scratch included.
  int (*bytes_per_element)(const Settings&) = nullptr;
  std::function<void(InputSetup&)> prepare;
  StepText (*describe)(const StepFacts&) = nullptr;
  std::function<Mismatch(const RunBuffers&)> check_result;  ///< Empty if there is no reference.

  /// A sentence on the final result, for the last caption. It reads only a few cells.
  std::string (*summarize)(RunSource&, const Settings&) = nullptr;

  // A built-in lab has neither of these.
  std::vector<const SourceFile*> files;  ///< The user's file, and then its headers.
  std::string reference;                 ///< The built-in lab that checks its result, if any.

  const Setting* find_setting(std::string_view setting) const;
  /// Throws `BadInput`, listing the settings, if there is none.
  const Setting& require_setting(std::string_view setting) const;
  int smallest_block(std::string_view variant) const;
  /// The defaults, overlaid with `given`. Throws `BadInput` for an unknown or invalid setting.
  Settings resolve(const Settings& given) const;
};

/// The settings that every lab has, followed by its own.
std::vector<Setting> lab_settings(const std::vector<Variant>& variants, int size, int block,
                                  std::vector<std::string> distributions,
                                  const std::vector<Setting>& more);

}  // namespace warpwalk
