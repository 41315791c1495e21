// Starts guest processes, enforces their time limits, and explains their failures.
#include "app/sources/own/program.hpp"

#include <fmt/core.h>

#include <sys/socket.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "app/sources/own/compiler.hpp"
#include "app/sources/own/guest.hpp"
#include "app/sources/own/porting.hpp"
#include "app/sources/own/requests.hpp"
#include "app/sources/own/serialization.hpp"

namespace warpwalk {
namespace {

using namespace std::chrono_literals;
using TimePoint = std::chrono::steady_clock::time_point;

TimePoint now() { return std::chrono::steady_clock::now(); }

/// The limit for a launch's first execution, or for the host function between two requests.
constexpr std::chrono::seconds reply_limit = 5s;
/// The limit for a whole run, and for one traced launch.
constexpr std::chrono::seconds run_limit = 30s;
/// Small launches are never replayed, so all their logs and results are kept.
constexpr std::size_t most_kept_bytes = std::size_t{1} << 30;

class GuestProcess {
 public:
  GuestProcess(Backend backend, const std::string& library) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw Unavailable(fmt::format("Cannot open a socket: {}.", std::strerror(errno)));
    channel.emplace(ends[0]);
    const Channel far_end(ends[1]);
    child.emplace(
        std::vector<std::string>{own_program(), guest_flag, backend_name(backend), library},
        Child::Wiring{.channel = ends[1], .disposable = true});
  }

  std::optional<Channel> channel;
  std::optional<Child> child;
  bool has_replied = false;
};

std::string explain_exit(Child& child) {
  for (const TimePoint end = now() + 1s; !child.status() && now() < end;)
    std::this_thread::sleep_for(2ms);
  const std::string log = child.log();
  const std::string_view last = split(trim(log), '\n').back();
  if (constexpr std::string_view mark = "warpwalk: "; last.starts_with(mark))
    return std::string(last.substr(mark.size()));
  switch (child.status().value_or(-1)) {
    case -1:
      return "It has corrupted memory, for example by writing past the end of a local array.";
    case 128 + SIGSEGV:
    case 128 + SIGBUS:
      return "It crashed with a stack overflow or an invalid pointer. Look for infinite recursion, "
             "or a local array that is overrun or larger than a thread’s 64 KiB.";
    case 128 + SIGFPE:
      return "Integer division by zero.";
    case 128 + SIGABRT:
      return fmt::format("It aborted: {:.300}", last);
    default:
      return fmt::format("It ended its process, with status {}.", *child.status());
  }
}

class OwnProgram final : public Program, public std::enable_shared_from_this<OwnProgram> {
 public:
  explicit OwnProgram(const Lab& lab) : lab_(lab) {}

  const Lab& lab() const { return lab_; }
  bool runs_on(Backend backend) const override {
    return backend == Backend::cuda || !is_untraced(lab_);
  }
  std::shared_ptr<Delegate> start(Device& device, Progress& progress) override;

  void compile(const Device& device, Progress& progress) override {
    if (libraries_.contains(device.backend())) return;
    if (!runs_on(device.backend()))
      throw Unavailable(
          lab_.name +
          " works on raw pointers, and so needs a CUDA GPU and nvcc. See warpwalk doctor.");
    if (std::vector<Diagnostic> left = unported_parts(lab_.files);
        !left.empty() && !is_untraced(lab_))
      throw CompileError(lab_.files, std::move(left));
    // Both compilers run in parallel, while a guest initializes the GPU.
    std::map<Backend, Compilation> compilations;
    if (runs_on(Backend::cpu)) compilations.try_emplace(Backend::cpu, lab_, 0);
    if (device.backend() == Backend::cuda) {
      const Compilation& started =
          compilations.try_emplace(Backend::cuda, lab_, device.capability()).first->second;
      keep_idle(Backend::cuda, std::make_unique<GuestProcess>(Backend::cuda, started.library()));
    }
    for (auto& [backend, compilation] : compilations) {
      compilation.finish(progress);
      libraries_[backend] = compilation.library();
    }
  }

  std::unique_ptr<GuestProcess> take_guest(Backend backend) {
    std::unique_ptr<GuestProcess> guest = std::move(idle_[backend]);
    if (guest != nullptr && !guest->child->status()) return guest;
    return std::make_unique<GuestProcess>(backend, libraries_.at(backend));
  }

  void keep_idle(Backend backend, std::unique_ptr<GuestProcess> guest) {
    idle_[backend] = std::move(guest);
  }

 private:
  const Lab& lab_;
  std::map<Backend, std::string> libraries_;
  std::map<Backend, std::unique_ptr<GuestProcess>> idle_;
};

class GuestDelegate final : public Delegate {
 public:
  GuestDelegate(std::shared_ptr<OwnProgram> program, Device& device, Progress& progress)
      : program_(std::move(program)), device_(device), progress_(progress) {}
  ~GuestDelegate() override {
    if (guest_ != nullptr) program_->keep_idle(device_.backend(), std::move(guest_));
  }

  double seconds() const override { return seconds_; }
  std::string printed() const override { return printed_; }

  void host(Recorder& recorder, const Timeline& timeline) override {
    guest().child->clear_log();
    recording_since_ = now();
    for (Message next(Topic::record);;) {
      const bool done = exchange(next, "start", [&](Topic topic, Message& request) {
        if (topic != Topic::recorded) next = handle_request(topic, request, recorder, timeline);
        return topic == Topic::recorded;
      });
      if (done) break;
      progress_.check();
      if (now() - *recording_since_ > run_limit)
        refuse("start",
               fmt::format(
                   "The run takes more than {} s. Look for an endless loop, or use a smaller size.",
                   run_limit.count()));
    }
    recording_since_.reset();
    printed_ = guest().child->log();
  }

  Observation run(const Timeline& timeline, const NativeCall& call, const Probe& probe,
                  Store& store) override {
    Message launch(Topic::execute);
    put_launch(launch, device_, timeline, call, probe, store);
    return exchange(launch, call.name, [&](Topic topic, Message& outcome) {
      if (topic != Topic::executed) throw Disconnected();
      if (recording_since_ && call.unordered &&
          (kept_bytes_ += outcome.bytes.size()) > most_kept_bytes)
        refuse("start",
               "The logs and results of its launches exceed 1 GiB. Look for an endless loop, or "
               "use a smaller size.");
      seconds_ = outcome.take<double>();
      return take_outcome(outcome, device_, timeline, call, probe, store);
    });
  }

 private:
  /// A failure of the user's code. Its message already names the file.
  struct CodeFailure : BadInput {
    using BadInput::BadInput;
  };

  [[noreturn]] void refuse(std::string_view function, std::string_view cause) const {
    throw CodeFailure(fmt::format("{}, in {} on the {}: {}", program_->lab().name, function,
                                  device_.backend() == Backend::cuda ? "GPU" : "CPU", cause));
  }

  GuestProcess& guest() {
    if (guest_ == nullptr) guest_ = program_->take_guest(device_.backend());
    return *guest_;
  }

  /// Sends a message and waits for the reply. A guest that is interrupted cannot be reused.
  Message send_and_receive(const Message& message, std::string_view function) {
    Channel& channel = *guest().channel;
    // Initializing a GPU may take a while.
    const auto limit =
        recording_since_ && (guest_->has_replied || device_.backend() == Backend::cpu) ? reply_limit
                                                                                       : run_limit;
    channel.while_waiting = [&, since = now()] {
      if (now() - since > 300ms) progress_.check();
      if (now() - since > limit)
        refuse(function, fmt::format("It has run for {} s, and was stopped. Look for an endless "
                                     "loop, or use a smaller size.",
                                     limit.count()));
    };
    try {
      channel.send(message);
      Message reply = channel.receive();
      guest_->has_replied = true;
      return reply;
    } catch (const Disconnected&) {
      throw;
    } catch (...) {
      guest_.reset();
      throw;
    }
  }

  template <class Use>
  std::invoke_result_t<Use, Topic, Message&> exchange(const Message& message,
                                                      std::string_view function, Use use) {
    try {
      Message reply = send_and_receive(message, function);
      const auto topic = reply.take<Topic>();
      if (topic != Topic::failed) return use(topic, reply);
      guest_.reset();
      const bool is_machine_error = reply.take<unsigned char>() != 0;
      if (is_machine_error) throw Unavailable(reply.take_text());
      refuse(function, reply.take_text());
    } catch (const Disconnected&) {
      refuse(function, guest_ != nullptr ? explain_exit(*std::exchange(guest_, nullptr)->child)
                                         : "It crashed.");
    } catch (const CodeFailure&) {
      throw;
    } catch (const BadInput& mistake) {
      refuse(function, mistake.what());
    }
  }

  std::shared_ptr<OwnProgram> program_;
  Device& device_;
  Progress& progress_;
  std::unique_ptr<GuestProcess> guest_;
  std::optional<TimePoint> recording_since_;
  std::size_t kept_bytes_ = 0;
  double seconds_ = 0;
  std::string printed_;
};

std::shared_ptr<Delegate> OwnProgram::start(Device& device, Progress& progress) {
  compile(device, progress);
  return std::make_shared<GuestDelegate>(shared_from_this(), device, progress);
}

}  // namespace

std::shared_ptr<Program> program_of(const Lab& lab) { return std::make_shared<OwnProgram>(lab); }

}  // namespace warpwalk
