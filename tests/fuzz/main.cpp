// The libFuzzer entry points. WARPWALK_FUZZ names the reader, and the last argument is the corpus
// folder.
#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <random>

#include "app/io/files.hpp"
#include "gpu/base/error.hpp"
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

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t most);

/// Most mutations of a text only break its syntax, so half of them replace a number with a boundary
/// value.
extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t most, unsigned seed) {
  constexpr std::array edges = {"0",    "1",     "2",         "3",          "-1",         "33",
                                "1025", "65536", "268435456", "2147483647", "4294967295", "1e-38",
                                "3e38", "-3e38", "1e308",     "nan"};
  std::minstd_rand random(seed);
  std::string text(bytes, bytes + size);
  const std::size_t begin = text.find_first_of("0123456789", random() % (size + 1));
  if (begin == std::string::npos || random() % 2 == 0) return LLVMFuzzerMutate(bytes, size, most);
  text.replace(begin, text.find_first_not_of("0123456789.e-", begin) - begin,
               edges[random() % edges.size()]);
  return text.copy(reinterpret_cast<char*>(bytes), most);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  try {
    reader->feed({bytes, bytes + size});
  } catch (const warpwalk::Error&) {
    // Rejecting the input is a correct result.
  }
  return 0;
}

// NOLINTEND(readability-identifier-naming)
