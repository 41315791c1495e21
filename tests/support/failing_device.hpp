// A CPU device with a memory limit, which can also be lost like a GPU.
#pragma once

#include <atomic>

#include "gpu/base/error.hpp"
#include "gpu/device/device.hpp"

namespace warpwalk {

class FailingDevice final : public Device {
 public:
  struct Health {
    std::atomic<std::size_t> largest_allocation = SIZE_MAX;
    std::atomic<std::size_t> stated_free = SIZE_MAX;
    std::atomic<int> refusals = 0;
    std::atomic<std::size_t> downloaded = 0;  ///< In bytes.
    std::atomic<bool> lost = false;
  };

  explicit FailingDevice(Health& health) : health_(health) {}

  Backend backend() const override { return Backend::cpu; }
  std::string name() const override { return "failing"; }
  std::size_t free_bytes() const override {
    return std::min(cpu_->free_bytes(), health_.stated_free.load());
  }

  void* allocate(std::size_t bytes) override {
    if (bytes <= health_.largest_allocation) return working().allocate(bytes);
    ++health_.refusals;
    throw OutOfMemory("The failing device is full.");
  }
  void release(void* memory) noexcept override { cpu_->release(memory); }
  void fill(void* to, unsigned char byte, std::size_t bytes) override {
    working().fill(to, byte, bytes);
  }
  void copy(void* to, const void* from, std::size_t bytes) override {
    working().copy(to, from, bytes);
  }
  void upload(void* to, const void* host, std::size_t bytes) override {
    working().upload(to, host, bytes);
  }
  void download(void* host, const void* from, std::size_t bytes) override {
    health_.downloaded += bytes;
    working().download(host, from, bytes);
  }
  void synchronize() override { working().synchronize(); }
  void launch(const Launch& launch, const Progress& progress) override {
    working().launch(launch, progress);
  }
  void sort_pairs(std::uint64_t* keys, int* values, int count, int bits) override {
    working().sort_pairs(keys, values, count, bits);
  }
  void sort_pairs(unsigned* keys, int* values, int count, int bits) override {
    working().sort_pairs(keys, values, count, bits);
  }
  void exclusive_scan(const int* input, int* output, int count) override {
    working().exclusive_scan(input, output, count);
  }
  double time(const std::function<void()>& work) override { return working().time(work); }

 private:
  Device& working() const {
    if (health_.lost) throw DeviceLost("The failing device is lost.");
    return *cpu_;
  }

  Health& health_;
  std::unique_ptr<Device> cpu_ = open_cpu_device();
};

}  // namespace warpwalk
