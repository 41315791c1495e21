// Starts the program, watches its time and its output, and finishes its recording.
#include "app/sources/programs/execute.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <thread>

#include "gpu/base/format.hpp"
#include "gpu/capture/format/writer.hpp"

namespace warpwalk {
namespace {

/// Of each stream. The stand-in runtime has the same limit.
constexpr std::int64_t most_kept_output = 16 << 20;
constexpr std::int64_t most_output = 64 << 20;
/// The runtime ends the program at the time limit, and says where it was. This is for when it
/// cannot.
constexpr double seconds_past_limit = 3;

/// An open file whose number is above those that the program gets, so that none replaces another.
class Descriptor {
 public:
  Descriptor(const std::string& path, int flags) {
    const int opened = open(path.c_str(), flags | O_CLOEXEC, 0600);
    if (opened < 0)
      throw Unavailable(fmt::format("Cannot open {}: {}.", path, std::strerror(errno)));
    number_ = fcntl(opened, F_DUPFD_CLOEXEC, 10);
    close(opened);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  int number() const { return number_; }

 private:
  int number_;
};

/// A file that the program writes. The runtime reads it at each step through `reader`, whose
/// offset it shares with this process.
struct Stream {
  explicit Stream(const std::string& path)
      : writer(path, O_WRONLY | O_CREAT | O_APPEND), reader(path, O_RDONLY) {}

  std::int64_t size() const {
    struct stat facts {};
    fstat(reader.number(), &facts);
    return facts.st_size;
  }

  void add_rest(format::Writer& recording, bool is_error) const {
    constexpr std::int64_t piece = 64 << 10;
    const std::int64_t taken = lseek(reader.number(), 0, SEEK_CUR);
    for (std::int64_t at = taken; at < std::min(size(), most_kept_output); at += piece) {
      std::string text(std::min(piece, most_kept_output - at), '\0');
      text.resize(std::max<ssize_t>(pread(reader.number(), text.data(), text.size(), at), 0));
      recording.add(format::Output{std::move(text), is_error});
    }
    if (taken <= most_kept_output && size() > most_kept_output)
      recording.add(format::Note{
          fmt::format("Only the first {} of the output is kept.", format_bytes(most_kept_output))});
  }

  Descriptor writer;
  Descriptor reader;
};

/// The program reads a pipe or a file that Warpwalk was given, and never waits for a terminal.
/// Opening a file anew lets each run read it from its start.
int input_for(std::optional<Descriptor>& opened) {
  struct stat facts {};
  fstat(STDIN_FILENO, &facts);
  if (S_ISFIFO(facts.st_mode)) return STDIN_FILENO;
  return opened.emplace(S_ISREG(facts.st_mode) ? "/proc/self/fd/0" : "/dev/null", O_RDONLY)
      .number();
}

/// Returns why the program must be stopped, or nothing once it has ended.
std::optional<std::string> watch(Child& program, const Stream& output, const Stream& errors,
                                 double time_limit, Progress& progress) {
  const auto started = std::chrono::steady_clock::now();
  while (!program.status()) {
    progress.report("Running the program", -1);
    if (output.size() + errors.size() > most_output)
      return fmt::format(
          "The program printed more than {}, and was stopped. Does a loop that "
          "prints never end?",
          format_bytes(most_output));
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - started;
    if (elapsed.count() > time_limit + seconds_past_limit)
      return fmt::format(
          "The program did not end within {} s, and was stopped. If it needs "
          "longer, raise --time-limit.",
          time_limit);
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
  return std::nullopt;
}

bool is_reported_by_runtime(int signal) {
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL ||
         signal == SIGABRT;
}

}  // namespace

void execute(const Executable& executable, const BuildRequest& request,
             const TemporaryFolder& folder, const std::string& recording, Progress& progress) {
  const Stream output(folder.path() / "output");
  const Stream errors(folder.path() / "errors");
  std::optional<Descriptor> input;
  std::vector<std::string> words = request.options.arguments;
  words.insert(words.begin(), "./" + request.main_file.stem().string());
  Child program(
      words, {.disposable = true,
              .file = executable.path,
              .environment = {"WARPWALK_RECORDING=" + recording, "WARPWALK_OUTPUT=3,4",
                              fmt::format("WARPWALK_TIME_LIMIT={:f}", request.options.time_limit)},
              .descriptors = {input_for(input), output.writer.number(), errors.writer.number(),
                              output.reader.number(), errors.reader.number()}});
  folder.set_writer(program);
  const std::optional<std::string> stopped =
      watch(program, output, errors, request.options.time_limit, progress);
  const int status = program.kill_group();

  format::Writer writer(recording, UINT64_MAX);
  output.add_rest(writer, false);
  errors.add_rest(writer, true);
  if (stopped) {
    writer.add(format::Failure{BugKind::hang, *stopped});
  } else if (const int signal = program.signal(); signal != 0 && !is_reported_by_runtime(signal)) {
    writer.add(
        format::Failure{BugKind::exception,
                        fmt::format("A signal ended the program: {}.{}", strsignal(signal),
                                    signal == SIGKILL ? " It may have run out of memory." : "")});
  }
  writer.add(format::End{status});
}

}  // namespace warpwalk
