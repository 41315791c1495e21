// What is to be run: a source, the user's settings, and where the input comes from.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/io/load.hpp"
#include "app/sources/source.hpp"
#include "gpu/labs/lab_run.hpp"

namespace warpwalk {

enum class CompilerChoice : std::uint8_t { automatic, nvcc, clang };

/// How a program is built and run.
struct ProgramOptions {
  std::vector<std::string> arguments;
  std::vector<std::string> other_files;  ///< --with
  std::vector<std::string> include_folders;
  std::vector<std::string> definitions;  ///< "NAME" or "NAME=VALUE"
  CompilerChoice compiler = CompilerChoice::automatic;
  double time_limit = 60;  ///< In seconds.
  bool on_gpu = false;     ///< With --device cuda it is built for the GPU, and recorded there.

  bool operator==(const ProgramOptions&) const = default;
};

struct Spec {
  const Source* source = nullptr;
  Settings given;
  InputSource input;
  std::map<std::string, std::string> other_inputs;  ///< By buffer: the file that fills it.
  std::vector<Edit> edits;
  const Fault* fault = nullptr;
  /// Even if there is a GPU, because only the CPU can choose the thread order.
  bool on_cpu = false;
  bool input_only = false;  ///< A user's code has failed, and only its input is shown, if any.
  /// Settings that are not given are adapted to the size, as in the window.
  bool follow_size = false;
  int revision = 0;  ///< Increment it to read the files again, and to run a program again.
  ProgramOptions program;
  /// By buffer: the "TYPE[:SHAPE]" in which to show its bytes.
  std::map<std::string, std::string> shown_as;

  bool operator==(const Spec&) const = default;

  Settings settings() const { return source->resolve(given); }
  std::optional<InputKind> input_kind() const { return source->input_kind(given); }

  /// Whether the setting has any effect, given the others and the input.
  bool uses(const Setting& setting) const;
  /// Throws `BadInput` and changes nothing if `text` is not valid. Changing the variant removes the
  /// fault, and raises the block size if needed. Changing a generated input drops the edits.
  void change(const std::string& setting, std::string_view text);
  /// Also applies the settings that make the bug appear. Null removes the fault, and keeps the
  /// settings.
  void set_fault(const Fault* chosen);
  Device& runner(Device& usual) const;
  /// Switches to another version of the lab, and keeps the settings that are still valid.
  void adopt(const Source& other);
  void read_from(InputSource from);
  /// Replaces any earlier edit of the same field.
  void edit(const Edit& made);
};

/// How the second run of a comparison differs from the first.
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
  StartRun load(const Spec& spec, Device& device, Progress& progress,
                InputViewer* viewer = nullptr);

 private:
  LoadedFiles loaded_;
  Spec loaded_for_;
};

inline std::unique_ptr<RunSource> start_run(const Spec& spec, Device& device, Progress& progress) {
  return RunLoader().load(spec, device, progress)();
}

}  // namespace warpwalk
