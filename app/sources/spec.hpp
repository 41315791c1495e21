// What is to be run: a source, the user's settings, and where the input comes from.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/io/load.hpp"
#include "app/sources/source.hpp"
#include "gpu/labs/lab_run.hpp"

namespace warpwalk {

struct Spec {
  const Source* source = nullptr;
  Settings given;
  InputSource input;
  std::vector<Edit> edits;
  const Fault* fault = nullptr;
  bool on_cpu = false;  ///< Even beside a GPU, since only the CPU's threads can be put in order.
  bool input_only = false;   ///< A user's code has failed, and only its input is shown.
  bool follow_size = false;  ///< Settings that are not given suit the size, as in the window.
  int revision = 0;          ///< Raised to have a file read again.

  bool operator==(const Spec&) const = default;

  Settings settings() const { return source->resolve(given); }
  std::optional<InputKind> input_kind() const { return source->input_kind(given); }

  /// Whether the setting has any effect, given the others and the input.
  bool uses(const Setting& setting) const;
  /// Throws `BadInput` and changes nothing if `text` is not valid. A block that is too small for a
  /// new variant is raised, and a new generated input drops the edits. Another variant has no
  /// fault.
  void change(const std::string& setting, std::string_view text);
  /// Takes the settings at which it shows; null mends the run, and leaves the settings be.
  void set_fault(const Fault* chosen);
  Device& runner(Device& usual) const;
  /// Goes over to another version of its lab, with the settings that this still takes.
  void adopt(const Source& other);
  void read_from(InputSource from);
  /// Replaces any earlier edit of the same field.
  void edit(const Edit& made);
};

/// How the run beside another differs from it.
struct SecondRun {
  Settings changes;
  bool without_fault = false;
  const Source* other = nullptr;  ///< Another file, whose steps are paired with this one's.

  bool operator==(const SecondRun&) const = default;
  /// The other run, on the same input as `spec`.
  Spec applied_to(Spec spec) const;
};

/// Keeps the last files that were read or compiled, so that moving a slider does not do that again.
class RunLoader {
 public:
  StartRun load(const Spec& spec, Device& device, Progress& progress);

 private:
  LoadedFiles loaded_;
  Spec loaded_for_;
};

inline std::unique_ptr<RunSource> start_run(const Spec& spec, Device& device, Progress& progress) {
  return RunLoader().load(spec, device, progress)();
}

}  // namespace warpwalk
