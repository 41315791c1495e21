// An own lab's machine on a GPU. It records each launch with the PTX that the interpreter takes.
#include <cuda_runtime_api.h>
#include <cxxabi.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <map>
#include <optional>

#include "gpu/base/error.hpp"
#include "gpu/capture/format/writer.hpp"
#include "gpu/capture/lab/entry.hpp"
#include "gpu/capture/lab/machine.hpp"
#include "gpu/device/memory.hpp"
#include "gpu/ptx/address.hpp"

namespace warpwalk::lab {
namespace {

/// What the lab's runtime has registered, most of it before main().
struct Registry {
  std::map<const void*, std::string> kernels;
  std::map<const void*, const void*> aliases;
  std::map<const void*, std::string> variables;
};

Registry& registry() {
  static Registry only;
  return only;
}

/// The two builds of a lab mangle an unnamed namespace differently.
std::string demangled(std::string_view name) {
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(std::string(name).c_str(), nullptr, nullptr, nullptr), std::free);
  return text != nullptr ? text.get() : std::string(name);
}

template <class Declared>
const Declared* find_alike(const std::vector<Declared>& all, std::string_view name) {
  auto found = std::ranges::find(all, name, &Declared::name);
  if (found == all.end())
    found = std::ranges::find(all, demangled(name),
                              [](const Declared& each) { return demangled(each.name); });
  return found != all.end() ? &*found : nullptr;
}

class GpuMachine final : public Machine {
 public:
  GpuMachine(format::Writer& writer, const format::LabJob& job, const CudaCalls& calls)
      : writer_(writer), calls_(calls) {
    if (job.ptx.empty()) return;
    writer_.add_module(module_.emplace(job.ptx).text());
    for (const auto& [shadow, name] : registry().variables) {
      const ptx::Variable* variable = find_alike(module_->variables(), name);
      void* address = nullptr;
      if (variable == nullptr || calls_.find_variable(&address, shadow) != 0) continue;
      using Kind = format::Allocate::Kind;
      adopt({.kind = variable->space == ptx::Space::constant ? Kind::constant : Kind::variable,
             .address = reinterpret_cast<std::uintptr_t>(address),
             .size = variable->size,
             .name = std::string(variable->name),
             .module = 0});
    }
  }

  /// Memory that is not one of `Run`'s buffers. The next launch finds what it holds.
  void adopt(format::Allocate allocation) {
    allocation.is_written = true;
    live_[allocation.address] = {
        {writer_.allocate(allocation), allocation.address, allocation.size}, {}, true};
    has_foreign_memory_ = true;
  }

  void forget(std::uint64_t address) {
    if (const auto node = live_.extract(address))
      writer_.add(format::Free{node.mapped().storage.allocation});
  }

  void add(const format::LabEvent& event) override {
    if (std::holds_alternative<format::LabEnd>(event)) record_host_changes(nullptr);
    writer_.add_text(format::lab_chunk, format::to_bytes(event));
  }
  bool is_full() const override { return writer_.is_full(); }

  [[noreturn]] void stop(const format::Failure& failure) override {
    writer_.add(failure);
    std::fflush(nullptr);
    _exit(1);
  }

  Storage allocate(std::uint64_t bytes) override {
    // A span may name the cell just past its end, and the interpreter must not find a neighbour.
    constexpr std::uint64_t margin = 4096;
    Memory memory = Memory::filled(*device_, bytes + margin, 0);
    device_->fill(memory.data(), unwritten_byte, bytes);
    device_->synchronize();
    const auto address = reinterpret_cast<std::uintptr_t>(memory.data());
    const Storage made{writer_.allocate({.kind = format::Allocate::Kind::internal,
                                         .address = address,
                                         .size = bytes,
                                         .fill = unwritten_byte}),
                       address, bytes};
    live_[address] = {made, std::move(memory)};
    return made;
  }

  void release(const Storage& storage) override { forget(storage.address); }

  void upload(const Storage& to, std::string_view bytes) override {
    device_->upload(to.pointer(), bytes.data(), bytes.size());
    record(to, own_transfer(to, bytes.size()));
  }

  void copy(const Storage& to, const Storage& from, std::uint64_t bytes) override {
    record_host_changes(nullptr);
    device_->copy(to.pointer(), from.pointer(), bytes);
    record(to, own_transfer(to, bytes, from));
  }

  void download(void* host, const Storage& from, std::uint64_t offset, int bytes) override {
    cudaDeviceSynchronize();
    device_->download(host, static_cast<char*>(from.pointer()) + offset, bytes);
  }

  void launch(KernelCall call) override {
    const int raw = call.shape.shared_bytes;
    const ptx::Kernel* code = code_of(call.kernel);
    const int fixed = code != nullptr ? code->static_shared_bytes : 0;
    const int start = format::shared_arrays_start(fixed + raw);
    format::Launch step =
        step_of(call.kernel, call.shape,
                KernelCall(call).place_shared_arrays(ptx::shared_base + start).data());
    if (call.array_bytes > 0) {
      step.shape.dynamic_shared_bytes = start - fixed + call.array_bytes;
      call.shape.shared_bytes = format::shared_arrays_start(raw) + call.array_bytes;
    }
    std::map<std::uint64_t, bool> written;
    for (const Argument& argument : call.arguments) {
      std::uint64_t address = 0;
      std::memcpy(&address, argument.bytes, sizeof address);
      if (argument.kind == Argument::Kind::input || argument.kind == Argument::Kind::output)
        written[address] |= argument.kind == Argument::Kind::output;
    }
    // See gpu/kernel/checked_span.cuh for what a shared array's address is here.
    run(call.kernel, call.shape, call.place_shared_arrays(format::shared_arrays_start(raw)).data(),
        std::move(step), std::move(written));
  }

  /// A launch with <<< and >>>.
  int launch_directly(const void* kernel, const Shape& shape, void** arguments) {
    has_foreign_memory_ = true;
    return run(kernel, shape, arguments, step_of(kernel, shape, arguments), {});
  }

  void sort_pairs(const Storage& keys, int key_bytes, const Storage& values, int count,
                  int bits) override {
    record_host_changes(nullptr);
    auto* const indices = static_cast<int*>(values.pointer());
    const double seconds = device_->time([&] {
      if (key_bytes == 8) {
        device_->sort_pairs(static_cast<std::uint64_t*>(keys.pointer()), indices, count, bits);
      } else {
        device_->sort_pairs(static_cast<unsigned*>(keys.pointer()), indices, count, bits);
      }
    });
    record(keys, own_transfer(keys, std::uint64_t{1} * count * key_bytes), seconds);
    record(values, own_transfer(values, count * sizeof(int)));
  }

  void exclusive_scan(const Storage& input, const Storage& output, int count) override {
    record_host_changes(nullptr);
    const double seconds = device_->time([&] {
      device_->exclusive_scan(static_cast<const int*>(input.pointer()),
                              static_cast<int*>(output.pointer()), count);
    });
    record(output, own_transfer(output, count * sizeof(int)), seconds);
  }

 private:
  struct Live {
    Storage storage;
    Memory memory;  ///< Empty if the lab's own code holds it.
    bool is_new = false;
  };

  bool may_reach_anything() const { return has_foreign_memory_ || has_given_pointer(); }

  void save(const Storage& storage, std::vector<format::Piece>& pieces) {
    bytes_.resize(storage.bytes);
    device_->download(bytes_.data(), storage.pointer(), bytes_.size());
    writer_.save(storage.allocation, 0, bytes_, pieces);
  }

  void record(const Storage& to, format::Transfer transfer, double seconds = 0) {
    transfer.nanoseconds = std::llround(seconds * 1e9);
    save(to, transfer.pieces);
    writer_.add(transfer);
  }

  /// What cudaMemcpy and the like have changed is a step. Memory that is new goes to `first_sight`.
  void record_host_changes(std::vector<format::Piece>* first_sight) {
    if (!may_reach_anything()) return;
    cudaDeviceSynchronize();
    format::Transfer changes{.kind = format::Transfer::Kind::other};
    for (auto& [address, live] : live_) {
      if (!live.is_new) {
        save(live.storage, changes.pieces);
      } else if (first_sight != nullptr) {
        save(live.storage, *first_sight);
        live.is_new = false;
      }
    }
    if (!changes.pieces.empty()) writer_.add(changes);
  }

  /// Null if the PTX lacks it.
  const ptx::Kernel* code_of(const void* kernel) {
    const auto [entry, is_new] = kernels_.try_emplace(kernel);
    const ptx::Function* function =
        is_new && module_ ? find_alike(module_->functions(), registry().kernels[kernel]) : nullptr;
    if (function != nullptr) {
      entry->second = ptx::decode_kernel(*module_, function->name,
                                         [](const ptx::Variable&) { return std::uint64_t{0}; });
    }
    return entry->second ? &*entry->second : nullptr;
  }

  format::Launch step_of(const void* kernel, const Shape& shape, void* const* arguments) {
    format::Launch step{.kernel = registry().kernels[kernel],
                        .shape = {shape.grid, shape.block, shape.shared_bytes},
                        .place = shape.place};
    const ptx::Kernel* code = code_of(kernel);
    if (code == nullptr) return step;
    step.kernel = code->function().name;
    step.module = 0;
    step.arguments.resize(code->parameter_bytes);
    for (const ptx::Parameter& parameter : code->parameters) {
      std::memcpy(step.arguments.data() + parameter.offset, *arguments++, parameter.size);
      step.argument_offsets.push_back(parameter.offset);
    }
    return step;
  }

  int refuse(const void* kernel, format::Launch step, int error) {
    const ptx::Kernel* code = code_of(kernel);
    if (code != nullptr) step.refusal = ptx::refusal_of(*code, step.shape);
    if (step.refusal.empty())
      step.refusal = fmt::format("CUDA says: {}.", cudaGetErrorString(cudaError_t(error)));
    writer_.add(step);
    writer_.add(format::Failure{BugKind::bad_launch, step.refusal, step.place});
    return error;
  }

  /// `reached` says for each allocation's address whether the launch may write it.
  int run(const void* kernel, const Shape& shape, void** arguments, format::Launch step,
          std::map<std::uint64_t, bool> reached) {
    record_host_changes(&step.before);
    step.capability = device_->capability();
    int error =
        calls_.prepare(kernel, shape.shared_bytes, &step.registers, &step.static_shared_bytes);
    try {
      const double seconds = device_->time([&] {
        if (error == 0) error = calls_.launch(kernel, shape, arguments, device_->stream());
      });
      step.nanoseconds = std::llround(seconds * 1e9);
    } catch (const Error&) {
      stop({BugKind::cuda_error,
            fmt::format("It failed: {}. Find the cause with --device cpu --check.",
                        cudaGetErrorString(cudaDeviceSynchronize())),
            shape.place});
    }
    if (error != 0) return refuse(kernel, std::move(step), error);
    for (const auto& [address, live] : live_) {
      if (!may_reach_anything() && !reached.contains(address)) continue;
      const bool is_written = may_reach_anything() || reached[address];
      step.reach.push_back({live.storage.allocation, is_written});
      if (is_written) save(live.storage, step.after);
    }
    writer_.add(step);
    return 0;
  }

  format::Writer& writer_;
  const CudaCalls& calls_;
  std::unique_ptr<Device> device_ = open_cuda_device();
  std::optional<ptx::Module> module_;
  std::map<const void*, std::optional<ptx::Kernel>> kernels_;
  std::map<std::uint64_t, Live> live_;  ///< By address.
  std::vector<std::byte> bytes_;
  bool has_foreign_memory_ = false;
};

GpuMachine* running_machine = nullptr;

}  // namespace
}  // namespace warpwalk::lab

using namespace warpwalk;
using namespace warpwalk::lab;

int warpwalk_lab_main(const char* job_path, void (*host)(Recorder&), const CudaCalls* calls) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  format::Writer writer(std::getenv("WARPWALK_RECORDING"), std::uint64_t{8} << 30);
  try {
    const format::LabJob job = read_job(job_path);
    GpuMachine machine(writer, job, *calls);
    running_machine = &machine;
    run_lab(machine, job, host);
    running_machine = nullptr;
    return 0;
  } catch (const Error& error) {
    writer.add(format::Failure{BugKind::exception, error.what()});
    return 1;
  }
}

void warpwalk_lab_kernel(const void* kernel, const char* name) {
  registry().kernels[kernel] = name;
}

void warpwalk_lab_alias(const void* handle, const void* kernel) {
  registry().aliases[handle] = kernel;
}

void warpwalk_lab_variable(const void* shadow, const char* name) {
  registry().variables[shadow] = name;
}

void warpwalk_lab_allocated(void* address, std::size_t bytes) {
  if (running_machine != nullptr && bytes > 0)
    running_machine->adopt({.address = reinterpret_cast<std::uintptr_t>(address), .size = bytes});
}

void warpwalk_lab_freed(void* address) {
  if (running_machine != nullptr)
    running_machine->forget(reinterpret_cast<std::uintptr_t>(address));
}

int warpwalk_lab_launch(const void* handle, const Shape& shape, void** arguments) {
  if (running_machine == nullptr) return cudaErrorNotPermitted;
  const auto alias = registry().aliases.find(handle);
  return running_machine->launch_directly(
      alias != registry().aliases.end() ? alias->second : handle, shape, arguments);
}
