// The device that a lab's `Run` works on. It adds all that it does to the recording.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "gpu/capture/format/calls.hpp"
#include "gpu/capture/format/lab_events.hpp"
#include "gpu/kernel/recorder.hpp"

namespace warpwalk::lab {

struct Storage {
  int allocation = -1;  ///< Its number in the recording.
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;

  void* pointer() const { return reinterpret_cast<void*>(address); }
};

struct KernelCall {
  const void* kernel;
  Shape shape;
  /// The bytes of a span or a pointer are an `ArrayArgument`. So are those of a shared array, whose
  /// `shared_offset` is within `array_bytes`.
  std::vector<Argument> arguments;
  int array_bytes = 0;

  /// Gives each shared array the address `base` plus its offset. Returns each argument's address.
  std::vector<void*> place_shared_arrays(std::uint64_t base);
};

class Machine {
 public:
  virtual ~Machine() = default;

  virtual void add(const format::LabEvent& event) = 0;
  /// Whether the recording has reached its limit, or the disk is full.
  virtual bool is_full() const = 0;
  [[noreturn]] virtual void stop(const format::Failure& failure) = 0;

  /// Its bytes are unwritten.
  virtual Storage allocate(std::uint64_t bytes) = 0;
  virtual void release(const Storage& storage) = 0;
  virtual void upload(const Storage& to, std::string_view bytes) = 0;
  virtual void copy(const Storage& to, const Storage& from, std::uint64_t bytes) = 0;
  virtual void download(void* host, const Storage& from, std::uint64_t offset, int bytes) = 0;

  virtual void launch(KernelCall call) = 0;
  /// A key has 4 or 8 bytes.
  virtual void sort_pairs(const Storage& keys, int key_bytes, const Storage& values, int count,
                          int bits) = 0;
  virtual void exclusive_scan(const Storage& input, const Storage& output, int count) = 0;
};

/// A write by `Run` to the first bytes of `to`, with no pieces yet.
format::Transfer own_transfer(const Storage& to, std::uint64_t bytes, const Storage& from = {});

format::LabJob read_job(const char* path);

/// Whether the host code has asked for a buffer's address, and so may reach it in any way.
bool has_given_pointer();

/// Runs the lab's host function. If that fails, it records why and ends the process.
void run_lab(Machine& machine, const format::LabJob& job, void (*host)(Recorder&));

}  // namespace warpwalk::lab
