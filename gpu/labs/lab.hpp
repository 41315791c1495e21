// What a lab declares: its settings, inputs, captions and reference.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/base/error.hpp"
#include "gpu/labs/input.hpp"
#include "gpu/labs/setting.hpp"
#include "gpu/model/overlays.hpp"
#include "gpu/replay/replay.hpp"

namespace warpwalk {

/// By buffer: the data for a lab's inputs after the first.
using OtherInputs = std::map<std::string, std::shared_ptr<const Input>>;

/// What a lab uses to create a run's input buffers.
struct InputSetup {
  Device& device;
  const Input* input;     ///< Null if the input is to be generated.
  const Settings& given;  ///< Only the settings that the user set.
  Settings settings;      ///< All settings. An input's shape or type may override some.
  Settings derived;       ///< Extra values for the variant, such as a query relative to `origin`.
  std::vector<InputBuffer> buffers;
  std::optional<std::array<double, 3>> origin;
  std::vector<std::string> notes;
  SpatialOverlays overlays;
  OtherInputs other_inputs;

  /// The settings that the variant and the reference read.
  Settings variant_settings() const;
  unsigned seed() const { return static_cast<unsigned>(settings.number("seed")); }
};

/// What the threads did in a step. It needs a complete trace.
struct StepCounts {
  int working = 0;  ///< Threads that read or wrote.
  int writing = 0;
};

/// The facts from which a lab writes a step's caption.
struct StepFacts {
  const Timeline& timeline;
  const Settings& settings;
  int step;
  const Stage* stage;  ///< Null at step 0.
  /// The comment on the barrier that ends the step, or else the kernel's name; "input" at step 0.
  std::string name;
  int repeat;  ///< How many steps of the launch before this one had the same name.
  std::optional<StepCounts> counts;

  /// The launch's nth argument that is not a buffer.
  int number(int nth) const;
  /// The launch's nth buffer argument.
  const BufferUse& array(int nth) const;
  const std::string& array_name(int nth) const { return timeline.buffers[array(nth).buffer].name; }
  int length(std::string_view buffer) const {
    return timeline.length(step, timeline.require(buffer));
  }
};

/// A run has ended without a buffer that its reference needs.
struct MissingResult : BadInput {
  using BadInput::BadInput;
};

/// A finished run's input and result buffers, copied to the host for the reference check.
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

  /// A cell of the result for a message: its number, or "unwritten".
  std::string text(const char* name, std::int64_t cell) const;
  /// Call this in every long loop. It reports progress at intervals, and may throw `Cancelled`.
  void pace(std::size_t done, std::size_t total) const {
    if (done % 0x10000 == 0) {
      source_.progress().report("Checking the result",
                                static_cast<double>(done) / static_cast<double>(total));
    }
  }

 private:
  const Timeline& timeline() const { return source_.timeline(); }
  int find(const char* name) const;
  /// `grow_to` makes room for that many bytes, and returns where they begin.
  void download(const BufferView& view, const std::function<void*(std::size_t)>& grow_to) const;

  template <class T>
  std::vector<T> fetch(int step, const char* name) const {
    const BufferView view = source_.view(step, find(name));
    std::vector<T> values;
    values.reserve(view.bytes() / sizeof(T) + 1);
    download(view, [&values](std::size_t bytes) {
      values.resize((bytes + sizeof(T) - 1) / sizeof(T));
      return values.data();
    });
    return values;
  }

  RunSource& source_;
  const Settings& settings_;
};

struct Variant {
  std::string name;
  std::string summary;
  bool uses_warps = false;  ///< Its block size must be a multiple of the warp size.
  Settings defaults;        ///< They replace lab defaults that would hide the point of the variant.
  bool tuned = false;       ///< It needs CUDA, leaves no trace, and chooses its own blocks.
  /// The kernels and library steps that write every cell of each buffer that they may write, and
  /// read none of those. A whole launch of one needs no copy or fill first. A test checks each.
  std::vector<std::string> overwriting;
};

inline Variant overwriting(Variant variant, std::vector<std::string> kernels) {
  variant.overwriting = std::move(kernels);
  return variant;
}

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
  /// The most device memory needed per input element, including scratch space.
  int (*bytes_per_element)(const Settings&) = nullptr;
  std::function<void(InputSetup&)> prepare;
  StepText (*describe)(const StepFacts&) = nullptr;
  std::function<Mismatch(const RunBuffers&)> check_result;  ///< Empty if there is no reference.

  /// Returns a sentence about the final result, for the last caption. It reads only a few cells.
  std::string (*summarize)(RunSource&, const Settings&) = nullptr;

  // These two are set only for a user's own lab.
  std::vector<const SourceFile*> files;  ///< The user's file, and then its headers.
  std::string reference;                 ///< The built-in lab that checks its result, if any.

  /// The names of its inputs, if they are square matrices whose side is `size`.
  std::vector<std::string> square_inputs;

  /// How many elements an input of that `size` has, and the largest size with at most `elements`.
  std::int64_t elements_of(std::int64_t size) const;
  std::int64_t size_of(std::int64_t elements) const;
  const Setting* find_setting(std::string_view setting) const;
  /// Throws `BadInput`, listing the settings, if there is none.
  const Setting& require_setting(std::string_view setting) const;
  int smallest_block(std::string_view variant) const;
  /// The defaults, overridden by `given`. Throws `BadInput` for an unknown or invalid setting.
  Settings resolve(const Settings& given) const;
};

/// The settings that every lab has, followed by its own.
std::vector<Setting> lab_settings(const std::vector<Variant>& variants, int size, int block,
                                  std::vector<std::string> distributions,
                                  const std::vector<Setting>& more);

}  // namespace warpwalk
