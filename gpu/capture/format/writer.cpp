// Numbers allocations and modules, and stores each page of bytes once.
#include "gpu/capture/format/writer.hpp"

#include <fmt/core.h>
#include <xxhash.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>  // Makes XXH3 use the widest vectors that the CPU has.
#endif

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <map>
#include <mutex>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/capture/format/chunk_appender.hpp"

namespace warpwalk::format {
namespace {

constexpr std::string_view signature{"WARPWALK\2\0\0\0", 12};
static_assert(signature[8] == version);

/// Bounds the writer's memory. Beyond it, bytes that were stored long ago may be stored again.
constexpr std::size_t most_remembered_pages = 1 << 18;

constexpr std::string_view launch_start = R"({"call":"launch","process":)";

int launch_process(std::string_view start) {
  int process = 0;
  if (start.starts_with(launch_start))
    std::from_chars(start.begin() + launch_start.size(), start.end(), process);
  return process;
}

/// The 128-bit hash of a page.
struct Digest {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const Digest&) const = default;
};

struct DigestHash {
  std::size_t operator()(const Digest& digest) const { return digest.low; }
};

Digest digest_of(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return {hash.low64, hash.high64};
}

bool is_filled_with(std::string_view page, std::uint8_t fill) {
  return static_cast<std::uint8_t>(page[0]) == fill &&
         std::memcmp(page.data(), page.data() + 1, page.size() - 1) == 0;
}

/// What a reader knows of an allocation so far.
struct KnownPages {
  std::optional<std::uint8_t> fill;
  std::vector<Digest> digests;  ///< Zero for a page that no piece has given.
};

void append_piece(std::vector<Piece>& pieces, const Piece& piece) {
  if (!pieces.empty()) {
    Piece& last = pieces.back();
    if (last.allocation == piece.allocation && last.offset + last.size == piece.offset &&
        last.at + last.size == piece.at) {
      last.size += piece.size;
      return;
    }
  }
  pieces.push_back(piece);
}

}  // namespace

struct Writer::State {
  State(const std::string& path, std::uint64_t most)
      : file(path, signature, [this](auto... chunk) { count(chunk...); }), most_bytes(most) {}

  void count(std::string_view kind, std::string_view start, ChunkAppender::Contents contents) {
    modules += kind == "PTX ";
    if (kind == "NEXT") unfinished[launch_process(start)] = contents;
    if (kind != "CALL") return;
    allocations += start.starts_with(R"({"call":"allocate")");
    if (start.starts_with(R"({"call":"note")")) notes.push_back(contents);
    if (!start.starts_with(launch_start)) return;
    ++launches;
    unfinished.erase(launch_process(start));
  }

  void stop(const std::string& cause) {
    if (std::exchange(is_full, true)) return;
    file.append("CALL",
                to_text(Note{fmt::format(
                    "The recording stops here, and lacks what the program did next: {}.", cause)}));
  }

  /// Needs the file's lock.
  std::optional<std::uint64_t> write(std::string_view kind, std::string_view contents,
                                     bool ignores_limit = false) {
    if (!ignores_limit && file.size() + contents.size() > most_bytes)
      stop(fmt::format("it reached its size limit of {}", format_bytes(most_bytes)));
    if (!ignores_limit && is_full) return std::nullopt;
    const std::optional<std::uint64_t> at = file.append(kind, contents);
    if (!at) stop(fmt::format("it could not be written ({})", std::strerror(errno)));
    return at;
  }

  ChunkAppender file;
  std::uint64_t most_bytes;
  bool is_full = false;
  int allocations = 0;
  int modules = 0;
  std::int64_t launches = 0;
  std::map<int, ChunkAppender::Contents> unfinished;  ///< By process.
  std::vector<ChunkAppender::Contents> notes;
  std::unordered_map<int, KnownPages> known;
  std::unordered_map<Digest, std::uint64_t, DigestHash> stored_at;
  std::unordered_set<std::string> source_files;
};

void Writer::create(const std::string& path, const Head& head) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  if (exists(status) && !is_regular_file(status))
    throw BadInput(fmt::format("Cannot write {}: it is not a plain file.", path));
  // A window that has the old file open keeps its contents.
  if (exists(status)) std::filesystem::remove(std::filesystem::canonical(path, ignored), ignored);
  const std::string bytes = std::string(signature) + chunk_bytes("HEAD", to_text(head));
  std::FILE* const file = std::fopen(path.c_str(), "wbe");
  const bool written = file != nullptr && std::fwrite(bytes.data(), bytes.size(), 1, file) == 1;
  if (file == nullptr || std::fclose(file) != 0 || !written)
    throw BadInput(fmt::format("Cannot write {}: {}.", path, std::strerror(errno)));
}

Writer::Writer(const std::string& path, std::uint64_t most_bytes)
    : state_(std::make_unique<State>(path, most_bytes)) {}

Writer::~Writer() = default;

void Writer::add(const Call& call) {
  if (const auto* allocation = std::get_if<Allocate>(&call)) {
    allocate(*allocation);
    return;
  }
  if (const auto* freed = std::get_if<Free>(&call)) state_->known.erase(freed->allocation);
  const bool ignores_limit =
      std::holds_alternative<Output>(call) || std::holds_alternative<Failure>(call) ||
      std::holds_alternative<Note>(call) || std::holds_alternative<End>(call);
  if (state_->is_full && !ignores_limit) return;
  const std::string text = to_text(call);
  const std::lock_guard lock(state_->file);
  state_->write("CALL", text, ignores_limit);
}

void Writer::announce(const Launch& launch) {
  const std::string text = to_text(launch);
  const std::lock_guard lock(state_->file);
  state_->write("NEXT", text);
}

void Writer::add_unfinished_launches() {
  const std::lock_guard lock(state_->file);
  for (const auto& [process, contents] : std::exchange(state_->unfinished, {}))
    state_->write("CALL", state_->file.read(contents), true);
}

int Writer::allocate(const Allocate& allocation) {
  if (state_->is_full) return state_->allocations++;
  const std::string text = to_text(allocation);
  const std::lock_guard lock(state_->file);
  if (!state_->write("CALL", text)) return state_->allocations++;
  state_->known[state_->allocations - 1].fill = allocation.fill;
  return state_->allocations - 1;
}

int Writer::add_module(std::string_view ptx) {
  const std::lock_guard lock(state_->file);
  return state_->write("PTX ", ptx) ? state_->modules - 1 : state_->modules++;
}

void Writer::add_file(std::string_view path, std::string_view text) {
  if (!state_->source_files.emplace(path).second) return;
  const std::lock_guard lock(state_->file);
  state_->write("FILE", std::string(path).append(1, '\0').append(text));
}

void Writer::add_text(std::string_view kind, std::string_view contents) {
  const std::lock_guard lock(state_->file);
  state_->write(kind, contents, true);
}

void Writer::save(int allocation, std::uint64_t offset, std::span<const std::byte> bytes,
                  std::vector<Piece>& pieces) {
  State& state = *state_;
  if (state.is_full) return;
  const std::string_view all(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  KnownPages& known = state.known[allocation];
  const std::size_t pages = (offset + all.size() + page_bytes - 1) / page_bytes;
  if (known.digests.size() < pages) known.digests.resize(pages);
  if (state.stored_at.size() > most_remembered_pages) state.stored_at.clear();

  // Adjacent pages with new contents, which end at `end`, become one chunk.
  std::vector<Digest> run;
  std::uint64_t run_begin = 0;
  const auto write_run = [&](std::uint64_t end) {
    if (run.empty()) return;
    const std::lock_guard lock(state.file);
    if (const auto at = state.write("DATA", all.substr(run_begin, end - run_begin))) {
      for (std::size_t page = 0; page < run.size(); ++page)
        state.stored_at[run[page]] = *at + page * page_bytes;
      append_piece(pieces, {allocation, offset + run_begin, end - run_begin, *at});
    }
    run.clear();
  };

  for (std::uint64_t begin = 0; begin < all.size() && !state.is_full; begin += page_bytes) {
    const std::string_view page = all.substr(begin, page_bytes);
    Digest& current = known.digests[(offset + begin) / page_bytes];
    const bool has_fill = current == Digest{} && known.fill && is_filled_with(page, *known.fill);
    const Digest digest = has_fill ? Digest{} : digest_of(page);
    if (std::exchange(current, digest) == digest) {
      write_run(begin);
      continue;
    }
    if (run.size() == most_data_chunk_bytes / page_bytes || std::ranges::count(run, digest) > 0)
      write_run(begin);
    if (const auto found = state.stored_at.find(digest); found != state.stored_at.end()) {
      const Piece piece{allocation, offset + begin, page.size(), found->second};
      write_run(begin);
      append_piece(pieces, piece);
      continue;
    }
    if (run.empty()) run_begin = begin;
    run.push_back(digest);
  }
  write_run(all.size());
}

bool Writer::is_full() const { return state_->is_full; }

std::uint64_t Writer::size() const {
  const std::lock_guard lock(state_->file);
  return state_->file.size();
}

std::int64_t Writer::launches() const {
  const std::lock_guard lock(state_->file);
  return state_->launches;
}

std::vector<std::string> Writer::notes() const {
  const std::lock_guard lock(state_->file);
  std::vector<std::string> texts;
  for (const ChunkAppender::Contents contents : state_->notes) {
    std::string text = std::get<Note>(call_from(state_->file.read(contents)).value_or(Note{})).text;
    if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
  }
  return texts;
}

}  // namespace warpwalk::format
