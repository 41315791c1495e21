// What is to be run: a lab, the user's settings, and where the input comes from.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "app/io/load.hpp"
#include "gpu/labs/lab_run.hpp"

namespace warpwalk {

struct Spec {
  const Lab* lab = nullptr;
  Settings given;
  InputSource source;
  std::vector<Edit> edits;
  const Fault* fault = nullptr;
  bool on_cpu = false;  ///< Even beside a GPU, since only the CPU's threads can be put in order.
  bool input_only = false;  ///< A user's code has failed, and only its input is shown.
  int revision = 0;         ///< Raised to have a file read again.

  bool operator==(const Spec&) const = default;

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
  void adopt(const Lab& other);
  void read_from(InputSource from);
  /// Replaces any earlier edit of the same field.
  void edit(const Edit& made);
};

/// How the run beside another differs from it.
struct SecondRun {
  Settings changes;
  bool without_fault = false;
  const Lab* recording = nullptr;  ///< Another one, beside a recording.

  bool operator==(const SecondRun&) const = default;
  /// The other run, on the same input as `spec`.
  Spec applied_to(Spec spec) const;
};

/// A lab's name, a recording, or a user's .cu file, which is read and not yet compiled.
const Lab& open_source(const std::string& source);
bool is_source_file(const std::string& path);

/// Keeps the last file that was read or compiled, so that moving a slider does not do that again.
class InputCache {
 public:
  LabConfig config_for(const Spec& spec, Progress& progress);

 private:
  std::shared_ptr<const Input> input_for(const Spec& spec, Progress& progress);

  const Lab* lab_ = nullptr;
  std::shared_ptr<Program> program_;
  std::shared_ptr<const SavedRun> saved_;
  InputSource source_;
  InputKind kind_ = InputKind::numbers;
  int revision_ = 0;
  std::shared_ptr<const Input> input_;
};

}  // namespace warpwalk
