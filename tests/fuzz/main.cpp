// libFuzzer's way in. WARPWALK_FUZZ names the reader, and the last argument is its corpus's folder.
#include <fmt/core.h>

#include <cstdint>

#include "app/io/files.hpp"
#include "gpu/runtime/error.hpp"
#include "tests/fuzz/readers.hpp"

namespace {

warpwalk::Reader* reader = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)

extern "C" int LLVMFuzzerInitialize(const int* count, char*** words) {
  const char* name = std::getenv("WARPWALK_FUZZ");
  if (name == nullptr) {
    for (const std::string& known : warpwalk::reader_names()) fmt::print("{}\n", known);
    std::exit(0);
  }
  reader = new warpwalk::Reader(warpwalk::reader_named(name));
  const std::filesystem::path corpus = (*words)[*count - 1];
  for (std::size_t at = 0; is_directory(corpus) && at < reader->samples.size(); ++at)
    warpwalk::write_file(corpus / fmt::format("sample-{}", at), reader->samples[at]);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    reader->feed({bytes, bytes + size});
  } catch (const warpwalk::Error&) {
    // A refusal is a right answer.
  }
  return 0;
}

// NOLINTEND(readability-identifier-naming)
