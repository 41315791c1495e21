// Makes the folder, and starts a shell that removes it if this program ends without doing so.
#include "app/io/temporary_folder.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "gpu/base/error.hpp"

namespace warpwalk {

TemporaryFolder::TemporaryFolder() {
  const char* parent = std::getenv("TMPDIR");
  if (parent == nullptr || *parent == '\0') parent = "/tmp";
  std::string name = std::filesystem::absolute(parent) / "warpwalk-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw Unavailable(fmt::format(
        "Cannot make a temporary folder in {}: {}. Set TMPDIR to a folder that you can write.",
        parent, std::strerror(errno)));
  path_ = name;
  // The shell's input ends when this program does. As a disposable child it has its own process
  // group, so Ctrl+C does not reach it.
  constexpr const char* script =
      R"(group=; while read -r next; do group=$next; done; [ -z "$group" ] || kill -s KILL -- "-$group"; rm -rf -- "$0")";
  cleaner_.emplace(std::vector<std::string>{"/bin/sh", "-c", script, name},
                   Child::Wiring{.disposable = true});
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void TemporaryFolder::set_writer(const Child& writer) const {
  cleaner_->feed(fmt::format("{}\n", writer.id()));
}

}  // namespace warpwalk
