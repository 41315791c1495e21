// Records what the threads of a launch learn from each other, so that the launch can be repeated.
#pragma once

#include <memory>
#include <vector>

#include "gpu/device/supervisor.hpp"
#include "gpu/ptx/interpreter.hpp"
#include "gpu/ptx/observer.hpp"
#include "gpu/replay/call.hpp"

namespace warpwalk {

/// `results` are in the order of time.
std::shared_ptr<const ptx::RecordedExecution> execution_of(
    const NativeCall& call, const std::vector<Supervisor::Result>& results);

/// Logs in the interpreter what a supervised kernel logs on a GPU.
struct ResultLog final : ptx::Observer {
  void access(const ptx::Executed& done, const ptx::MemoryAccess& access) override;

  std::vector<Supervisor::Result> results;
};

}  // namespace warpwalk
