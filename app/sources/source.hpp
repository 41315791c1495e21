// What the user can open: a built-in lab, a lab or a program of their own, or a recording.
#pragma once

#include <any>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpu/labs/fault.hpp"

namespace warpwalk {

class InputViewer;
struct Benchmark;
struct Spec;

/// What one thread keeps between runs, so that a new setting does not read or compile a file again.
struct LoadedFiles {
  std::any of_source;     ///< Empty at first, and whenever the spec names another source.
  bool outdated = false;  ///< The source's file may have changed since it was loaded.
  std::shared_ptr<const Input> input;  ///< Null if the input is generated.
  OtherInputs other_inputs;
  InputViewer* viewer = nullptr;  ///< Null if nothing is shown before the whole run is recorded.
};

using StartRun = std::function<std::unique_ptr<RunSource>()>;

/// A source lives until the program ends, and never changes. The default implementations are for a
/// source with no settings.
class Source {
 public:
  /// What is known before there is a run. `Capabilities` describes the run.
  struct Abilities {
    /// Also the input. If false, it can be compared only with another file.
    bool change_settings = false;
    bool edit_code = false;       ///< Its file is code, which may fail to compile.
    bool take_arguments = false;  ///< It is a program, which `Spec::program` builds and runs.
    bool retype_buffers = false;  ///< `Spec::shown_as` applies.
  };

  virtual ~Source() = default;

  std::string name;
  std::string title;
  std::string path;  ///< Empty if it is built in.
  /// The buffer that `Spec::input` fills. Empty unless `Spec::other_inputs` can fill others.
  std::string main_input;
  Abilities can;

  /// Its name on the command line.
  const std::string& argument() const { return path.empty() ? name : path; }

  virtual std::span<const Setting> settings() const { return {}; }
  const Setting* find_setting(std::string_view setting) const;
  /// Throws `BadInput` if there is none.
  virtual const Setting& require_setting(std::string_view setting) const = 0;
  /// The defaults, overridden by `given`. Throws `BadInput` for an unknown or invalid setting.
  virtual Settings resolve(const Settings& given) const = 0;
  /// What one of `Spec::other_inputs` is read as. Throws `BadInput` if there is no such input.
  virtual InputKind other_input_kind(const std::string& /*buffer*/) const {
    return InputKind::numbers;
  }
  /// The `size` of an input with this many elements.
  virtual int size_of(int elements) const { return elements; }
  virtual int smallest_block(std::string_view /*variant*/) const { return 1; }
  virtual bool needs_gpu(std::string_view /*variant*/) const { return false; }
  /// Why it runs on the CPU even if there is a GPU. Null if it can use the GPU.
  virtual const char* why_cpu_only() const { return nullptr; }
  /// `nullopt` if it takes no input.
  virtual std::optional<InputKind> input_kind(const Settings& /*given*/) const { return {}; }
  virtual std::vector<const Fault*> faults() const { return {}; }
  /// Throws `BadInput`, listing the faults, if none has this name.
  const Fault& require_fault(std::string_view fault) const;
  /// Null if it has none.
  virtual const Benchmark* benchmark() const { return nullptr; }

  /// The files that loading it would read now.
  virtual std::vector<std::string> files(const Spec& /*spec*/) const { return {path}; }

  /// Reads and compiles, and returns the function that runs. An invalid file is thus detected
  /// before the previous run's memory is freed.
  virtual StartRun load(const Spec& spec, LoadedFiles& loaded, Device& device,
                        Progress& progress) const = 0;
};

/// A lab's name, a recording, or a user's .cu file, which is read and not yet compiled. The same
/// name, or the same file with the same code, gives the same object.
const Source& open_source(const std::string& argument);
bool is_source_file(const std::string& path);

/// In the order of the window's tabs.
const std::vector<const Source*>& built_in_sources();

}  // namespace warpwalk
