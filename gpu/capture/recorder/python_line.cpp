// Reads the traceback that `faulthandler` would print. That needs no interpreter lock, which a
// framework releases before it launches, and for which the recorder must not wait.
#include "gpu/capture/recorder/python_line.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "gpu/base/text.hpp"
#include "gpu/ptx/module.hpp"

namespace warpwalk::recorder {
namespace {

/// Empty if this is no Python process, or its release does not export the function.
std::string python_traceback() {
  static const auto thread_state =
      reinterpret_cast<void* (*)()>(dlsym(RTLD_DEFAULT, "PyGILState_GetThisThreadState"));
  static const auto dump =
      reinterpret_cast<void (*)(int, void*)>(dlsym(RTLD_DEFAULT, "_Py_DumpTraceback"));
  void* const state = thread_state != nullptr && dump != nullptr ? thread_state() : nullptr;
  const int file = state != nullptr ? memfd_create("traceback", MFD_CLOEXEC) : -1;
  if (file < 0) return "";
  dump(file, state);
  std::string text(std::max<off_t>(lseek(file, 0, SEEK_CUR), 0), '\0');
  text.resize(std::max<ssize_t>(pread(file, text.data(), text.size(), 0), 0));
  close(file);
  return text;
}

}  // namespace

std::optional<PythonLine> users_python_line() {
  constexpr std::string_view before = "File \"";
  constexpr std::string_view between = "\", line ";
  const std::string traceback = python_traceback();
  for (const std::string_view frame : split(traceback, '\n')) {
    const std::size_t end = frame.rfind(between);
    if (!frame.starts_with(before) || end == frame.npos) continue;
    const std::string path(frame.substr(before.size(), end - before.size()));
    const auto line = static_cast<int>(std::strtol(&frame[end + between.size()], nullptr, 10));
    if (line > 0 && path.find("/lib/python3") == path.npos && !ptx::is_system_file(path) &&
        access(path.c_str(), R_OK) == 0)
      return PythonLine{path, line};
  }
  return std::nullopt;
}

}  // namespace warpwalk::recorder
