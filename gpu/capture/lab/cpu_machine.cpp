// An own lab's machine with no GPU: the stand-in runtime, with the standard library's algorithms.
#include <sys/resource.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "gpu/base/cores.hpp"
#include "gpu/capture/lab/entry.hpp"
#include "gpu/capture/lab/interpreted_launches.hpp"
#include "gpu/capture/lab/machine.hpp"
#include "gpu/capture/standin/launch.hpp"
#include "gpu/ptx/address.hpp"

namespace warpwalk::lab {
namespace {

template <class Key>
void sort_by_low_bits(Key* keys, int* values, int count, int bits) {
  const std::uint64_t mask = bits < 64 ? (std::uint64_t{1} << bits) - 1 : ~std::uint64_t{0};
  std::vector<std::pair<Key, int>> pairs(count);
  for (int at = 0; at < count; ++at) pairs[at] = {keys[at], values[at]};
  std::ranges::stable_sort(pairs, {}, [mask](const auto& pair) { return pair.first & mask; });
  for (int at = 0; at < count; ++at) std::tie(keys[at], values[at]) = pairs[at];
}

class CpuMachine final : public Machine {
 public:
  explicit CpuMachine(const format::LabJob& job) : launches_(runtime_, job) {
    runtime_.memory.set_tolerance(format::lab_tolerance);
    runtime_.run_launch = std::bind_front(&InterpretedLaunches::run, &launches_);
  }
  CpuMachine(const CpuMachine&) = delete;
  CpuMachine& operator=(const CpuMachine&) = delete;
  ~CpuMachine() override { runtime_.run_launch = nullptr; }

  void add(const format::LabEvent& event) override {
    const std::lock_guard lock(runtime_.mutex);
    runtime_.recording.add(event);
  }
  bool is_full() const override { return !runtime_.recording.keeps_steps(); }
  [[noreturn]] void stop(const format::Failure& failure) override { runtime_.stop(failure, 1); }

  Storage allocate(std::uint64_t bytes) override {
    const std::lock_guard lock(runtime_.mutex);
    standin::Allocation wanted;
    wanted.kind = standin::MemoryKind::internal;
    wanted.size = bytes;
    wanted.fill = unwritten_byte;
    const standin::Allocation& made = runtime_.memory.allocate(std::move(wanted));
    allocations_[made.address] = made.id;
    return {made.number, made.address, bytes};
  }

  void release(const Storage& storage) override {
    const std::lock_guard lock(runtime_.mutex);
    runtime_.memory.release(allocation_of(storage), {});
    allocations_.erase(storage.address);
  }

  void upload(const Storage& to, std::string_view bytes) override {
    std::memcpy(cells(to), bytes.data(), bytes.size());
    record(to, own_transfer(to, bytes.size()));
  }

  void copy(const Storage& to, const Storage& from, std::uint64_t bytes) override {
    std::memcpy(cells(to), cells(from), bytes);
    record(to, own_transfer(to, bytes, from));
  }

  void download(void* host, const Storage& from, std::uint64_t offset, int bytes) override {
    std::memcpy(host, cells(from) + offset, bytes);
  }

  void launch(KernelCall call) override {
    standin::serve("The launch", standin::Needs::nothing, [&](standin::Runtime& runtime) {
      const int fixed = runtime.modules.kernel(call.kernel).decoded->static_shared_bytes;
      const int raw = call.shape.shared_bytes;
      const int start = format::shared_arrays_start(fixed + raw);
      const int dynamic = call.array_bytes > 0 ? start - fixed + call.array_bytes : raw;
      const auto sides = [](Extent extent) { return dim3{extent.x, extent.y, extent.z}; };
      standin::launch_kernel(
          runtime, call.kernel,
          {sides(call.shape.grid), sides(call.shape.block), static_cast<std::size_t>(dynamic)},
          call.place_shared_arrays(ptx::shared_base + start).data(), call.shape.place);
      runtime.flush_printed();
      // The fault is in the recording, and the later launches still run.
      runtime.context.fault = cudaSuccess;
    });
  }

  void sort_pairs(const Storage& keys, int key_bytes, const Storage& values, int count,
                  int bits) override {
    const standin::Clock::time_point start = standin::Clock::now();
    if (key_bytes == 8) {
      sort_by_low_bits(cells<std::uint64_t>(keys), cells<int>(values), count, bits);
    } else {
      sort_by_low_bits(cells<unsigned>(keys), cells<int>(values), count, bits);
    }
    record(keys, own_transfer(keys, std::uint64_t{1} * count * key_bytes), start);
    record(values, own_transfer(values, count * sizeof(int)));
  }

  void exclusive_scan(const Storage& input, const Storage& output, int count) override {
    const standin::Clock::time_point start = standin::Clock::now();
    const unsigned* terms = cells<unsigned>(input);
    std::vector<unsigned> sums(count);
    std::exclusive_scan(terms, terms + count, sums.begin(), 0U);
    std::ranges::copy(sums, cells<unsigned>(output));
    record(output, own_transfer(output, count * sizeof(int)), start);
  }

 private:
  standin::Allocation& allocation_of(const Storage& storage) {
    return runtime_.memory.with_id(allocations_.at(storage.address));
  }

  template <class T = std::byte>
  T* cells(const Storage& storage) {
    if (allocation_of(storage).is_freed())
      throw BadInput("A buffer was given to cudaFree. Use run.release.");
    return reinterpret_cast<T*>(allocation_of(storage).bytes);
  }

  void record(const Storage& to, format::Transfer transfer,
              std::optional<standin::Clock::time_point> start = {}) {
    if (start)
      transfer.nanoseconds = std::chrono::nanoseconds(standin::Clock::now() - *start).count();
    const std::lock_guard lock(runtime_.mutex);
    runtime_.memory.save(allocation_of(to), 0, transfer.to.size, transfer.pieces);
    runtime_.recording.add(transfer);
  }

  standin::Runtime& runtime_ = standin::runtime();
  InterpretedLaunches launches_;
  std::map<std::uint64_t, int> allocations_;  ///< By address, since an empty one holds no byte.
};

void limit_memory() {
  const rlim_t most = (rlim_t{4} << 30) + usable_cores() * (rlim_t{80} << 20);
  const rlimit both{most, most};
  setrlimit(RLIMIT_DATA, &both);
}

}  // namespace
}  // namespace warpwalk::lab

int warpwalk_lab_main(const char* job_path, void (*host)(warpwalk::Recorder&),
                      const warpwalk::lab::CudaCalls* /*calls*/) {
  using namespace warpwalk::lab;
  limit_memory();
  const warpwalk::format::LabJob job = read_job(job_path);
  CpuMachine machine(job);
  run_lab(machine, job, host);
  warpwalk::standin::runtime().flush_printed();
  return 0;
}
