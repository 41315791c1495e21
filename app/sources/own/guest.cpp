// Loads the library, forwards its host function's calls, and runs the launches that the app sends.
#include "app/sources/own/guest.hpp"

#include <fmt/core.h>

#include <dlfcn.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <csignal>
#include <deque>
#include <thread>

#include "app/sources/own/compiler.hpp"
#include "app/sources/own/serialization.hpp"

namespace warpwalk {
namespace {

/// Thrown to abort a host function. It is not a `std::exception`, which a user's code might catch.
struct Restart {};

void limit_resources(Backend backend) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const auto limit = [](auto resource, rlim_t bytes) {
    const rlimit both{bytes, bytes};
    setrlimit(resource, &both);
  };
  limit(RLIMIT_CORE, 0);
  // The GPU driver reserves far more memory, and the code has already run on the CPU.
  if (backend == Backend::cuda) return;
  limit(RLIMIT_FSIZE, rlim_t{16} << 20);
#ifndef WARPWALK_SANITIZE
  limit(RLIMIT_DATA, (rlim_t{4} << 30) + std::thread::hardware_concurrency() * (rlim_t{80} << 20));
#endif
}

class Guest final : public Recorder {
 public:
  Guest(const Channel& channel, Device& device, std::string library)
      : channel_(channel), device_(device), library_(std::move(library)) {}

  [[noreturn]] void serve() {
    for (bool wanted = false;;) {
      try {
        if (!std::exchange(wanted, false)) await_answer();
        texts_.clear();
        host_(*this);
        channel_.send(Message(Topic::recorded));
      } catch (const Restart&) {
        wanted = true;
      }
    }
  }

  double number(const char* setting, int index) const override {
    return ask(Topic::number, setting, index).take<double>();
  }
  const char* text(const char* setting) const override {
    return texts_.emplace_back(ask(Topic::text, setting).take_text()).c_str();
  }
  int find(const char* name, const ElementType& type) const override {
    return ask_about(Message(Topic::find, name), type);
  }
  int declare(const char* name, const ElementType& type, Role role, bool shared) override {
    return ask_about(Message(Topic::declare, name, role, shared), type);
  }
  int length(int buffer) const override { return ask(Topic::length, buffer).take<int>(); }
  int width(int buffer) const override { return ask(Topic::width, buffer).take<int>(); }
  void set_width(int buffer, int cells) override { ask(Topic::set_width, buffer, cells); }
  void name_values(int buffer, const char* names) override {
    ask(Topic::name_values, buffer, names);
  }
  void resize(int buffer, int length) override { ask(Topic::resize, buffer, length); }
  void release(int buffer) override { ask(Topic::release, buffer); }
  void swap_buffers(int first, int second) override { ask(Topic::swap, first, second); }
  void read(int buffer, int cell, void* value) override {
    const std::string bytes = ask(Topic::read, buffer, cell).take_text();
    bytes.copy(static_cast<char*>(value), bytes.size());
  }
  void phase(const char* title, long long number) override { ask(Topic::phase, title, number); }
  void annotate(const char* name, int value) override { ask(Topic::annotate, name, value); }
  void next_is_unordered() override { ask(Topic::unordered); }
  void launch(const char* name, KernelCode code, Shape shape, const Argument* arguments,
              int count) override {
    ask(Topic::launch, name, std::vector(arguments, arguments + count),
        KernelCode{relocated(code.plain, -1), relocated(code.traced, -1)}, shape);
  }
  void call(const char* name, LibraryCall library, Place place, const Argument* arguments,
            int count) override {
    ask(Topic::call, name, std::vector(arguments, arguments + count),
        reinterpret_cast<std::uintptr_t>(relocated(library, -1)), place);
  }

 private:
  /// A code address is sent as an offset from the host function, which is valid in any guest.
  template <class Pointer>
  Pointer relocated(Pointer code, int direction) const {
    if (code == nullptr) return code;
    return reinterpret_cast<Pointer>(reinterpret_cast<std::uintptr_t>(code) +
                                     direction * reinterpret_cast<std::uintptr_t>(host_));
  }

  template <class... Values>
  Message ask(Topic topic, const Values&... values) const {
    channel_.send(Message(topic, values...));
    return await_answer();
  }

  int ask_about(Message request, const ElementType& type) const {
    put_type(request, type);
    channel_.send(request);
    return await_answer().take<int>();
  }

  void load() const {
    if (host_ != nullptr) return;
    void* library = dlopen(library_.c_str(), RTLD_NOW);
    if (library != nullptr) host_ = reinterpret_cast<HostFunction>(dlsym(library, host_symbol));
    if (host_ == nullptr)
      throw BadInput(
          fmt::format("A function or a variable is declared, and never defined ({}).", dlerror()));
    if (void* launcher = dlsym(library, launcher_symbol))
      device_.launch_with(reinterpret_cast<CudaLauncher>(launcher));
  }

  Message await_answer() const {
    for (;;) {
      Message message = channel_.receive();
      load();
      const auto topic = message.take<Topic>();
      if (topic == Topic::record) throw Restart();
      if (topic == Topic::answer) return message;
      execute(message);
    }
  }

  void execute(Message& launch) const {
    Timeline timeline;
    NativeCall call;
    Probe probe;
    Store store(device_, timeline, 0);
    take_launch(launch, device_, timeline, call, probe, store);
    call.code = {relocated(call.code.plain, 1), relocated(call.code.traced, 1)};
    call.library = relocated(call.library, 1);
    const Progress unwatched;
    Observation seen;
    Message outcome(Topic::executed, device_.time([&] {
      seen = Executor(device_, timeline, store, unwatched).run(call, probe);
    }));
    put_outcome(outcome, device_, timeline, call, seen, store);
    channel_.send(outcome);
  }

  const Channel& channel_;
  Device& device_;
  std::string library_;
  mutable HostFunction host_ = nullptr;
  mutable std::deque<std::string> texts_;
};

}  // namespace

int serve_as_guest(const std::string& backend, const std::string& library) {
  const Channel channel(Child::channel_descriptor);
  limit_resources(backend == "cuda" ? Backend::cuda : Backend::cpu);
  std::unique_ptr<Device> device;
  try {
    device = backend == "cuda" ? open_cuda_device() : open_cpu_device();
    Guest(channel, *device, library).serve();
  } catch (const Disconnected&) {
    return 0;
  } catch (const std::bad_alloc&) {
    channel.send(Message(Topic::failed, false, "It exceeds its memory limit."));
  } catch (const Error& error) {
    channel.send(Message(Topic::failed, device == nullptr, error.what()));
  } catch (const std::exception& error) {
    channel.send(
        Message(Topic::failed, false, fmt::format("It throws an exception: {}", error.what())));
  }
  return 1;
}

}  // namespace warpwalk
