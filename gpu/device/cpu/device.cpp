// The CPU as a device.
#include "gpu/device/device.hpp"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <memory>
#include <mutex>
#include <vector>

#include "gpu/base/cancel_scope.hpp"
#include "gpu/base/cores.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/device/cpu/library.hpp"
#include "gpu/device/cpu/scheduler.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

/// The number after `key` in a Linux status file, or the first number if `key` is empty.
std::size_t status_number(const char* path, const std::string& key, std::size_t otherwise) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  std::size_t number = 0;
  return file >> number ? number : otherwise;
}

std::size_t headroom(std::size_t limit, std::size_t used) { return limit - std::min(limit, used); }

/// Keeps some freed blocks for the next frame, which would otherwise fault in each page again.
class BlockCache {
 public:
  BlockCache() { blocks_.reserve(most_bytes / least_bytes + 1); }
  BlockCache(const BlockCache&) = delete;
  BlockCache& operator=(const BlockCache&) = delete;
  ~BlockCache() { clear(); }

  /// Null if no block is about that size.
  void* take(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    const auto latest = std::find_if(blocks_.rbegin(), blocks_.rend(), [&](const Block& block) {
      return block.bytes >= bytes && block.bytes <= bytes + bytes / 8;
    });
    if (latest == blocks_.rend()) return nullptr;
    const Block block = *latest;
    blocks_.erase(std::next(latest).base());
    bytes_ -= block.bytes;
    return block.memory;
  }

  void give(void* memory) noexcept {
    const std::size_t bytes = malloc_usable_size(memory);
    if (bytes < least_bytes || bytes > most_bytes / 2) return std::free(memory);
    const std::scoped_lock lock(mutex_);
    blocks_.push_back({memory, bytes});
    bytes_ += bytes;
    shrink_to(most_bytes);
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    shrink_to(0);
  }

 private:
  struct Block {
    void* memory;
    std::size_t bytes;
  };

  static constexpr std::size_t least_bytes = std::size_t{128} << 10;
#ifdef WARPWALK_SANITIZE
  static constexpr std::size_t most_bytes = 0;
#else
  static constexpr std::size_t most_bytes = std::size_t{96} << 20;
#endif

  void shrink_to(std::size_t bytes) {
    for (; bytes_ > bytes; blocks_.erase(blocks_.begin())) {
      std::free(blocks_.front().memory);
      bytes_ -= blocks_.front().bytes;
    }
  }

  std::mutex mutex_;
  std::vector<Block> blocks_;  ///< The oldest first.
  std::size_t bytes_ = 0;
};

/// Huge pages take far fewer faults to fill. The kernel may ignore the advice.
void ask_for_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr)
    madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
}

class CpuDevice final : public Device {
 public:
  Backend backend() const override { return Backend::cpu; }

  std::string name() const override {
    return fmt::format("CPU, {}", counted(usable_cores(), "core"));
  }

  /// Linux overcommits memory and kills the program later, so check the limits first.
  std::size_t free_bytes() const override {
    std::size_t bytes = status_number("/proc/meminfo", "MemAvailable:", unlimited / 1024) * 1024;
    const std::size_t used = status_number("/proc/self/status", "VmData:", 0) * 1024;
    const std::size_t resident = status_number("/proc/self/status", "VmRSS:", 0) * 1024;
    bytes = std::min(bytes,
                     headroom(status_number("/sys/fs/cgroup/memory.max", "", unlimited), resident));
    for (const auto resource : {RLIMIT_DATA, RLIMIT_AS}) {
      rlimit limit{};
      if (getrlimit(resource, &limit) == 0) bytes = std::min(bytes, headroom(limit.rlim_cur, used));
    }
    return bytes;
  }

  void* allocate(std::size_t bytes) override {
    constexpr std::size_t worth_asking = std::size_t{64} << 20;
    if (void* kept = cache_.take(bytes)) return kept;
    if (bytes >= worth_asking) cache_.clear();
    void* memory = bytes < worth_asking || bytes < free_bytes() ? std::malloc(bytes) : nullptr;
    if (memory == nullptr) {
      throw OutOfMemory(
          fmt::format("This needs {} more memory, and {} is free. Use a smaller size.",
                      format_bytes(bytes), format_bytes(free_bytes())));
    }
    ask_for_huge_pages(memory, bytes);
    return memory;
  }

  void release(void* memory) noexcept override { cache_.give(memory); }

  void fill(void* to, unsigned char byte, std::size_t bytes) override {
    cpu::fill(to, byte, bytes);
  }

  void copy(void* to, const void* from, std::size_t bytes) override { cpu::copy(to, from, bytes); }

  void upload(void* to, const void* host, std::size_t bytes) override { copy(to, host, bytes); }
  void download(void* host, const void* from, std::size_t bytes) override {
    copy(host, from, bytes);
  }
  void synchronize() override {}

  void launch(const Launch& launch, const Progress& progress) override {
    cpu::run_grid(launch, CancelScope::progress_or(progress));
  }

  void sort_pairs(std::uint64_t* keys, int* values, int count, int bits) override {
    cpu::sort_pairs(*this, keys, values, count, bits);
  }
  void sort_pairs(unsigned* keys, int* values, int count, int bits) override {
    cpu::sort_pairs(*this, keys, values, count, bits);
  }

  void exclusive_scan(const int* input, int* output, int count) override {
    cpu::exclusive_scan(input, output, count);
  }

  double time(const std::function<void()>& work) override {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }

 private:
  BlockCache cache_;
};

}  // namespace

const char* backend_name(Backend backend) { return backend == Backend::cuda ? "cuda" : "cpu"; }

std::unique_ptr<Device> open_cpu_device() { return std::make_unique<CpuDevice>(); }

}  // namespace warpwalk
