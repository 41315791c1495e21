// Appends to the recording, and reads the files that the program's output goes to.
#include "gpu/capture/standin/recording.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "gpu/base/format.hpp"
#include "gpu/base/text.hpp"

namespace warpwalk::standin {
namespace {

constexpr std::uint64_t most_output_bytes = 16 << 20;
constexpr int most_repeated_failures = 100;

/// Never waits: after a crash, the thread that has locked the stream will not go on.
void flush_standard_output() {
  if (ftrylockfile(stdout) != 0) return;
  std::fflush(stdout);
  funlockfile(stdout);
}

}

std::optional<std::string> take_variable(const char* name) {
  const char* found = std::getenv(name);
  if (found == nullptr) return std::nullopt;
  std::string value = found;
  unsetenv(name);
  return value;
}

void print_as_program(int descriptor, std::string_view text) {
  flush_standard_output();
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written <= 0) return;
    text.remove_prefix(written);
  }
}

Recording::Recording() {
  const std::optional<std::string> path = take_variable("WARPWALK_RECORDING");
  if (!path) return;
  sites_.emplace(writer_.emplace(*path, most_bytes));
  const std::string descriptors = take_variable("WARPWALK_OUTPUT").value_or("");
  const std::vector<std::string_view> numbers = split(descriptors, ',');
  if (numbers.size() != outputs_.size()) return;
  for (std::size_t at = 0; at < outputs_.size(); ++at) {
    outputs_[at].descriptor = parse_index(numbers[at]).value_or(-1);
    fcntl(outputs_[at].descriptor, F_SETFD, FD_CLOEXEC);
  }
  // As on a terminal, so that a crash loses no line.
  setvbuf(stdout, nullptr, _IOLBF, 0);
}

Place Recording::place_of(const host::Stack& stack) {
  return is_open() ? sites_->place_of(stack) : Place{};
}

host::PointerVariable Recording::variable_at(const void* address) {
  return is_open() ? sites_->variable_at(host::Stack::capture(), address) : host::PointerVariable{};
}

void Recording::take_output(OutputFile& file, bool is_error) {
  if (file.descriptor < 0) return;
  std::array<char, 1 << 14> text;
  while (file.taken < most_output_bytes) {
    const ssize_t size = read(file.descriptor, text.data(), text.size());
    if (size <= 0) return;
    writer_->add(format::Output{std::string(text.data(), size), is_error});
    file.taken += size;
    if (file.taken >= most_output_bytes) {
      writer_->add(format::Note{
          fmt::format("The program printed more than {}, and part of the rest is left out.",
                      format_bytes(most_output_bytes))});
    }
  }
  lseek(file.descriptor, 0, SEEK_END);
}

void Recording::add(const format::Call& call) {
  if (!is_open()) return;
  flush_standard_output();
  take_output(outputs_[0], false);
  take_output(outputs_[1], true);
  writer_->add(call);
}

void Recording::fail(const format::Failure& failure) {
  int& count = failure_counts_[{failure.kind, failure.place.file, failure.place.line}];
  if (count == most_repeated_failures) return;
  ++count;
  if (is_open()) {
    add(failure);
  } else {
    print_as_program(STDERR_FILENO, fmt::format("warpwalk: {}\n", failure.message));
  }
}

int Recording::allocate(const format::Allocate& allocation) {
  return keeps_steps() ? writer_->allocate(allocation) : -1;
}

int Recording::add_module(const ptx::Module& module) {
  if (!is_open()) return -1;
  for (const auto& [number, path] : module.files()) sites_->add_file(path);
  return keeps_steps() ? writer_->add_module(module.text()) : -1;
}

void Recording::save(int allocation, std::span<const std::byte> bytes, std::uint64_t begin,
                     std::uint64_t end, std::vector<format::Piece>& pieces) {
  if (!keeps_steps()) return;
  constexpr std::uint64_t page = format::Writer::page_bytes;
  begin = begin / page * page;
  end = std::min<std::uint64_t>((end + page - 1) / page * page, bytes.size());
  writer_->save(allocation, begin, bytes.subspan(begin, end - begin), pieces);
}

}
