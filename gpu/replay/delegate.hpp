// Runs code that the app must not run itself, since it may crash or never end.
#pragma once

#include <memory>

#include "gpu/kernel/recorder.hpp"
#include "gpu/replay/executor.hpp"

namespace warpwalk {

/// It serves one run. Whatever befalls the code is thrown as `BadInput`.
class Delegate {
 public:
  virtual ~Delegate() = default;

  /// The variant's host function. Each launch that it records comes back to `run`.
  virtual void host(Recorder& recorder, const Timeline& timeline) = 0;
  /// As `Executor::run`.
  virtual Observation run(const Timeline& timeline, const NativeCall& call, const Probe& probe,
                          Store& store) = 0;
  /// What the last `run` took on the device, without its way there and back.
  virtual double seconds() const = 0;
  /// The end of what the code printed while it was recorded.
  virtual std::string printed() const = 0;
};

/// A user's file.
class Program {
 public:
  virtual ~Program() = default;

  virtual bool runs_on(Backend backend) const = 0;
  /// Throws if the file does not compile. `start` does this too, if it is not yet done.
  virtual void compile(const Device& device, Progress& progress) = 0;
  virtual std::shared_ptr<Delegate> start(Device& device, Progress& progress) = 0;
};

}  // namespace warpwalk
