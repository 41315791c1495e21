// A recorded launch in the form that the interpreter takes, on copies of the live buffers.
#pragma once

#include <map>
#include <vector>

#include "gpu/ptx/buffer_map.hpp"
#include "gpu/ptx/interpreter.hpp"
#include "gpu/replay/call.hpp"
#include "gpu/replay/host_copy.hpp"
#include "gpu/replay/ptx_code.hpp"
#include "gpu/replay/store.hpp"

namespace warpwalk {

/// It serves one execution. The store must hold the state before the launch, and keep it meanwhile.
class InterpretedLaunch {
 public:
  /// The id of the allocation with the module's variables. A buffer's id is its index plus 1.
  static constexpr int variables_id = 0;
  static constexpr int id_of(int buffer) { return buffer + 1; }
  /// Buffers lie so far apart that no index leads from one into another.
  static constexpr std::uint64_t address_of(int id) {
    return PtxCode::variables_address * (id + 1);
  }

  InterpretedLaunch(Device& device, const Timeline& timeline, Store& store, const NativeCall& call);
  InterpretedLaunch(const InterpretedLaunch&) = delete;
  InterpretedLaunch& operator=(const InterpretedLaunch&) = delete;

  const ptx::KernelLaunch& launch() const { return launch_; }
  const ptx::BufferMap& buffers() const { return buffers_; }
  /// For an unordered launch, they repeat the execution that its steps show.
  ptx::RunOptions options(Progress& progress, const char* task) const;

  /// Downloads the buffers at once, for an execution of every block.
  void fetch_all();
  /// Runs every block, to the end or to the barrier `stop`. Throws if it does not get there.
  Outcome run(Progress& progress, int stop = 0, ptx::Observer* observer = nullptr);
  /// Copies what the execution wrote into the store.
  void upload() const;
  bool has_same_memory(const InterpretedLaunch& other) const { return copies_ == other.copies_; }

 private:
  ArrayArgument map_array(const Argument& argument, int shared_offset);

  Device& device_;
  const Timeline& timeline_;
  Store& store_;
  const NativeCall& call_;
  std::vector<std::byte> variables_;
  std::vector<std::byte> arguments_;
  std::map<int, HostCopy> copies_;  ///< By buffer.
  ptx::AddressSpace memory_;
  ptx::BufferMap buffers_;
  ptx::KernelLaunch launch_;
};

}  // namespace warpwalk
