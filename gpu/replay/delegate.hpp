// Runs a user's code outside the app's process, because it may crash or never end.
#pragma once

#include <memory>

#include "gpu/kernel/recorder.hpp"
#include "gpu/replay/executor.hpp"

namespace warpwalk {

/// A delegate serves one run. Any failure of the user's code is thrown as `BadInput`.
class Delegate {
 public:
  virtual ~Delegate() = default;

  /// Runs the variant's host function. Each launch that it records is then passed to `run`.
  virtual void host(Recorder& recorder, const Timeline& timeline) = 0;
  /// Like `Executor::run`.
  virtual Observation run(const Timeline& timeline, const NativeCall& call, const Probe& probe,
                          Store& store) = 0;
  /// The device time of the last `run`, without the transfers between processes.
  virtual double seconds() const = 0;
  /// The last part of what the code printed during the first run.
  virtual std::string printed() const = 0;
};

/// A user's file.
class Program {
 public:
  virtual ~Program() = default;

  virtual bool runs_on(Backend backend) const = 0;
  /// Throws if the file does not compile. `start` also compiles, if that has not been done.
  virtual void compile(const Device& device, Progress& progress) = 0;
  virtual std::shared_ptr<Delegate> start(Device& device, Progress& progress) = 0;
};

}  // namespace warpwalk
