// Starts the command that the arguments name, and turns its failure into a message and a status.
#include <csignal>
#include <cstdio>
#include <exception>
#include <new>

#include "app/cli/options.hpp"
#include "app/io/files.hpp"
#include "gpu/base/error.hpp"

namespace {

int fail(const char* message, int status) {
  std::fprintf(stderr, "warpwalk: %s\n", message);
  return status;
}

}  // namespace

int main(int count, char** words) {
  // Past a limit on file size, a write then fails and is reported, instead of killing the program.
  std::signal(SIGXFSZ, SIG_IGN);
  // The same for a write to a pipe whose reader has ended.
  std::signal(SIGPIPE, SIG_IGN);
  warpwalk::clean_up_on_signals();
  try {
    return warpwalk::run_command_line(count, words);
  } catch (const warpwalk::BadInput& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail(warpwalk::out_of_host_memory, 3);
  } catch (const std::exception& error) {
    return fail(error.what(), 3);
  }
}
