// The writer of version 2 recordings, and the JSON of their calls.
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>

#include "gpu/base/error.hpp"
#include "gpu/capture/format/writer.hpp"
#include "gpu/capture/warpwalk/capture.hpp"

namespace warpwalk::format {
namespace {

constexpr std::uint64_t page_size = Writer::page_bytes;

class ProgramFormat : public testing::Test {
 protected:
  ProgramFormat() { Writer::create(path, {.program = "a.cu"}); }
  ~ProgramFormat() override { std::filesystem::remove(path); }

  std::string contents() const {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
  }

  /// Walks the file as its documentation says, with the version 1 header's CRC-32.
  std::vector<Call> calls() const {
    const std::string file = contents();
    std::vector<Call> all;
    std::size_t at = 12;
    for (std::uint64_t size = 0; at < file.size(); at += 20 + size) {
      std::memcpy(&size, &file[at + 4], 8);
      const std::string body = file.substr(at + 16, size);
      EXPECT_EQ(file.substr(at + 12, 4), wwk::little_endian(wwk::crc32(0, &file[at], 12), 4));
      EXPECT_EQ(file.substr(at + 16 + size, 4),
                wwk::little_endian(wwk::crc32(0, body.data(), size), 4));
      if (file.substr(at, 4) == "CALL") all.push_back(call_from(body).value_or(Note{}));
    }
    EXPECT_EQ(at, file.size());
    return all;
  }

  static std::string noise(std::size_t size, unsigned seed) {
    std::minstd_rand random(seed);
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    return bytes;
  }

  static std::vector<Piece> save(Writer& writer, int allocation, const std::string& bytes) {
    std::vector<Piece> pieces;
    writer.save(allocation, 0, std::as_bytes(std::span(bytes)), pieces);
    return pieces;
  }

  const std::string path = testing::TempDir() + "format-" + std::to_string(getpid()) + ".wwk";
};

TEST_F(ProgramFormat, PiecesRebuildEveryStateOfAnAllocation) {
  Writer writer(path, 1 << 30);
  std::string memory(20 * page_size + 5, '\7');
  std::string rebuilt = memory;
  const int allocation = writer.allocate({.size = memory.size(), .fill = 7});
  EXPECT_TRUE(save(writer, allocation, memory).empty());
  std::minstd_rand random(1);
  for (int round = 0; round < 12; ++round) {
    for (std::size_t at = 0; at < memory.size(); at += page_size) {
      const std::size_t size = std::min(page_size, memory.size() - at);
      const unsigned choice = random() % 8;
      if (choice == 0) memory.replace(at, size, size, '\7');
      if (choice > 4) memory.replace(at, size, noise(size, 1 + random() % 9));
    }
    const std::vector<Piece> pieces = save(writer, allocation, memory);
    const std::string file = contents();
    for (const Piece& piece : pieces)
      rebuilt.replace(piece.offset, piece.size, file, piece.at, piece.size);
    ASSERT_TRUE(rebuilt == memory) << round;
  }
  EXPECT_LT(writer.size(), 11 * page_size);
}

TEST_F(ProgramFormat, AdjacentPagesShareAChunkAndACopyStoresNothing) {
  Writer writer(path, 1 << 30);
  const std::string bytes = noise(Writer::most_data_chunk_bytes + 100, 1);
  const int first = writer.allocate({.size = bytes.size()});
  const int second = writer.allocate({.size = bytes.size()});
  EXPECT_EQ(save(writer, first, bytes).size(), 2);
  const std::uint64_t size = writer.size();
  EXPECT_EQ(save(writer, first, bytes).size(), 0);
  EXPECT_EQ(save(writer, second, bytes).size(), 2);
  EXPECT_EQ(writer.size(), size);
}

TEST_F(ProgramFormat, WritersShareTheNumbersAndDropAnUnfinishedChunk) {
  Writer first(path, 1 << 30);
  Writer second(path, 1 << 30);
  EXPECT_EQ(first.allocate({}), 0);
  EXPECT_EQ(second.allocate({}), 1);
  EXPECT_EQ(second.add_module("a"), 0);
  first.add(Launch{});
  first.add(Note{"cut short"});
  std::filesystem::resize_file(path, first.size() - 3);
  EXPECT_EQ(second.add_module("b"), 1);
  EXPECT_EQ(second.launches(), 1);
  EXPECT_EQ(calls().size(), 3);
}

TEST_F(ProgramFormat, TheSizeLimitLeavesANoteAndTheEnd) {
  Writer writer(path, 2 * page_size);
  const int allocation = writer.allocate({.size = 3 * page_size});
  writer.add(Launch{.after = save(writer, allocation, noise(3 * page_size, 1))});
  writer.add(End{3});
  EXPECT_TRUE(writer.is_full());
  const std::vector<Call> all = calls();
  ASSERT_EQ(all.size(), 3);
  EXPECT_NE(std::get<Note>(all[1]).text.find("size limit of 128"), std::string::npos);
  EXPECT_EQ(std::get<End>(all[2]).status, 3);
}

TEST_F(ProgramFormat, AFailedWriteLeavesWholeChunksAndANote) {
  if (const pid_t child = fork(); child != 0) {
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
    EXPECT_NE(std::get<Note>(calls().back()).text.find("could not be written"), std::string::npos);
    return;
  }
  const rlimit limit{page_size, page_size};
  setrlimit(RLIMIT_FSIZE, &limit);
  Writer writer(path, 1 << 30);
  save(writer, writer.allocate({.size = page_size}), noise(page_size, 1));
  _exit(writer.is_full() ? 0 : 1);
}

TEST(ProgramCalls, KeepTheirFieldsAndAnyBytesOfOutput) {
  const Launch launch{.kernel = "_Z1kPf",
                      .shape = {{3, 2}, {32}, 16},
                      .arguments = {std::byte{0}, std::byte{0xFE}},
                      .reach = {{2, true}},
                      .after = {{2, 0, 8, std::uint64_t{1} << 40}},
                      .barriers = std::vector<Place>{{0xFFFFFFFF, 9}}};
  const Launch read = std::get<Launch>(call_from(to_text(launch)).value_or(Note{}));
  EXPECT_EQ(read.shape.grid.y, 2);
  EXPECT_EQ(read.arguments, launch.arguments);
  EXPECT_EQ(read.barriers, launch.barriers);
  EXPECT_EQ(read.after.at(0).at, launch.after[0].at);
  EXPECT_EQ(to_text(read), to_text(launch));
  for (const std::string& text : {std::string("é\0\n", 4), std::string("\xFF\xC3")})
    EXPECT_EQ(std::get<Output>(call_from(to_text(Output{text})).value_or(Note{})).text, text);
}

TEST(ProgramCalls, RefuseInvalidValuesAndSkipUnknownKinds) {
  EXPECT_FALSE(call_from(R"({"call":"later"})"));
  for (const char* text :
       {"", "[]", "{}", R"({"call":"allocate","size":-1})", R"({"call":"allocate","fill":256})",
        R"({"call":"allocate","size":1.5})", R"({"call":"allocate","kind":"paper"})",
        R"({"call":"free","allocation":-2})", R"({"call":"launch","block":[1024,2,1]})",
        R"({"call":"launch","grid":[0,1,1]})", R"({"call":"launch","arguments":"0g"})",
        R"({"call":"launch","argument-offsets":[1]})", R"({"call":"launch","after":[[0,0,1]]})",
        R"({"call":"transfer","rows":4294967296,"to-pitch":4294967296})"})
    EXPECT_THROW(call_from(text), BadInput) << text;
  EXPECT_THROW(call_from(std::string(100000, '[')), BadInput);
}

}  // namespace
}  // namespace warpwalk::format
