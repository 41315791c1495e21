// Reads a recording's chunks up to the first that is incomplete or invalid.
#include "app/sources/recordings/program/program_recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "app/sources/recordings/program/recorded_program.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/catalogue.hpp"

namespace warpwalk {
namespace {

constexpr std::uint64_t most_text_chunk_bytes = 1 << 26;
constexpr std::uint64_t most_source_bytes = 1 << 26;
constexpr std::size_t most_source_files = 4096;

class CallReader {
 public:
  CallReader(ProgramRecording& recording, Progress& progress, bool is_lab)
      : recording_(recording), progress_(progress), is_lab_(is_lab) {}

  void read() {
    std::string problem;
    try {
      while (const std::optional<Chunk> chunk = recording_.file.next()) {
        progress_.report("Opening the recording", recording_.file.share_before(*chunk));
        take(*chunk);
      }
      problem = recording_.file.problem();
    } catch (const BadInput& error) {
      problem = error.what();
    }
    if (!has_head_) recording_.file.refuse(problem.empty() ? "it holds nothing yet" : problem);
    if (!problem.empty()) {
      recording_.gaps.push_back(fmt::format("Only the first {} of the recording can be read: {}.",
                                            counted(recording_.call_count(), "call"), problem));
    }
    study_launches();
    order_files();
  }

 private:
  std::string text_of(const Chunk& chunk) const {
    std::optional<std::string> text = recording_.file.contents(chunk, most_text_chunk_bytes);
    if (!text) throw BadInput(fmt::format("it is damaged at byte {}", chunk.place));
    return std::move(*text);
  }

  /// A chunk or a call of an unknown kind is skipped.
  void take(const Chunk& chunk) {
    if (!has_head_) {
      if (chunk.kind != "HEAD") throw BadInput("it does not begin with a head");
      recording_.head = format::head_from(text_of(chunk));
      has_head_ = true;
    }
    if (chunk.kind == "DATA") recording_.bytes.add_chunk(chunk);
    if (chunk.kind == "PTX ") recording_.code.add_module(chunk);
    if (chunk.kind == "FILE" && source_bytes_ + chunk.size <= most_source_bytes) {
      source_bytes_ += chunk.size;
      add_file(text_of(chunk));
    }
    if (chunk.kind == format::lab_chunk && is_lab_)
      recording_.lab_events.emplace_back(recording_.call_count(),
                                         format::lab_event_from(text_of(chunk)));
    if (chunk.kind != "CALL") return;
    if (recording_.call_count() == most_recorded_calls) throw BadInput("that is the limit");
    std::optional<format::Call> call = format::call_from(text_of(chunk));
    if (!call) return;
    std::visit([this](const auto& each) { validate(each); }, *call);
    recording_.calls.push_back(std::move(*call));
    std::visit([this](const auto& each) { add(each, recording_.call_count() - 1); },
               recording_.calls.back());
  }

  void add_file(std::string path_and_text) {
    const std::size_t end = path_and_text.find('\0');
    if (end == std::string::npos) throw BadInput("a source file has no name");
    if (file_ids_.size() == most_source_files ||
        !file_ids_.insert(file_id(path_and_text.c_str())).second)
      return;
    const std::string_view kept = recording_.texts.emplace_back(std::move(path_and_text));
    recording_.files.push_back(read_source(kept.substr(0, end), kept.substr(end + 1)));
  }

  const format::Allocate& require_allocation(int allocation) const {
    if (allocation >= std::ssize(recording_.allocations))
      throw BadInput("a call names an unknown allocation");
    return *recording_.allocations[allocation];
  }

  void require_module(int module) const {
    if (module >= recording_.code.module_count()) throw BadInput("a call names unknown PTX");
  }

  void validate(const format::Allocate& call) const { require_module(call.module); }
  void validate(const format::Free& call) const { require_allocation(call.allocation); }
  void validate(const format::Transfer& call) const {
    for (const auto& [range, pitch] :
         {std::pair(call.to, call.to_pitch), std::pair(call.from, call.from_pitch)}) {
      if (range.allocation >= 0 &&
          range.offset + span_bytes(call, range, pitch) > require_allocation(range.allocation).size)
        throw BadInput("a copy lies outside its allocation");
    }
    for (const format::Piece& piece : call.pieces) recording_.bytes.validate(piece);
  }
  void validate(const format::Launch& call) const {
    require_module(call.module);
    for (const format::Reach& reach : call.reach) require_allocation(reach.allocation);
    for (const format::Piece& piece : call.before) recording_.bytes.validate(piece);
    for (const format::Piece& piece : call.after) recording_.bytes.validate(piece);
  }
  void validate(const auto& /*call*/) const {}

  void add(const format::Allocate& call, int /*index*/) {
    recording_.allocations.push_back(&call);
    recording_.bytes.add_allocation(call.size, call.fill);
    if (call.module >= 0) recording_.code.add_variable(call);
  }
  void add(const format::Transfer& call, int index) {
    for (const format::Piece& piece : call.pieces)
      recording_.bytes.add_piece(moment_after(index), piece);
  }
  void add(const format::Launch& call, int index) {
    for (const format::Piece& piece : call.before)
      recording_.bytes.add_piece(moment_before(index), piece);
    for (const format::Piece& piece : call.after)
      recording_.bytes.add_piece(moment_after(index), piece);
    recording_.launches[index];
    if (recording_.head.gpu.empty()) recording_.head.gpu = call.gpu;
  }
  void add(const format::Note& call, int /*index*/) {
    constexpr std::size_t most = 20;
    std::vector<std::string>& gaps = recording_.gaps;
    if (gaps.size() < most && std::ranges::count(gaps, call.text) == 0) gaps.push_back(call.text);
  }
  void add(const auto& /*call*/, int /*index*/) {}

  void study_launches() {
    AllocationTracker tracker(recording_);
    for (auto& [call, facts] : recording_.launches) {
      progress_.report("Reading the kernels", 1.0 * call / recording_.call_count());
      const format::Launch& launch = recording_.launch(call);
      facts.code = &recording_.code.decode(launch);
      find_memory(launch, tracker.before(call, launch.process), facts);
    }
  }

  void find_memory(const format::Launch& launch, const ptx::AddressSpace& space,
                   LaunchFacts& facts) const {
    std::set<int> needed;
    const auto need = [&](const ptx::Allocation* allocation) {
      if (allocation != nullptr && !allocation->is_freed && needed.insert(allocation->id).second)
        facts.needed_bytes += std::min<std::uint64_t>(allocation->size, std::uint64_t{1} << 40);
    };
    for (const format::Reach& reach : launch.reach)
      need(space.find(recording_.allocations[reach.allocation]->address));
    std::uint64_t word = 0;
    for (std::size_t at = 0; at + sizeof word <= launch.arguments.size(); at += sizeof word) {
      std::memcpy(&word, &launch.arguments[at], sizeof word);
      const ptx::Allocation* target = space.find(word);
      // On a GPU, only the bytes within the launch's reach are known to be current.
      if (target == nullptr || (recording_.ran_on_gpu() && !needed.contains(target->id))) continue;
      facts.pointers.push_back({static_cast<int>(at), target->id, word - target->address});
      need(target);
    }
    if (facts.code->kernel && facts.code->kernel->uses_heap) need(space.find(launch.heap));
    need(space.find(launch.grid_workspace));
    facts.needed.assign(needed.begin(), needed.end());
  }

  void order_files() {
    std::vector<SourceFile>& files = recording_.files;
    const auto rank = [this](const SourceFile& file) {
      return file.path == recording_.head.program ? 0 : file.path.ends_with(".cu") ? 1 : 2;
    };
    std::ranges::stable_sort(files, {}, rank);
    // A line of a file whose text was not saved must not be taken for one of the main file.
    if (files.empty()) return;
    for (const std::string& path : recording_.code.file_paths())
      add_file(path.substr(0, path.find('\0')).append(1, '\0'));
  }

  ProgramRecording& recording_;
  Progress& progress_;
  bool is_lab_;
  bool has_head_ = false;
  std::set<unsigned> file_ids_;
  std::uint64_t source_bytes_ = 0;
};

}  // namespace

ptx::AddressSpace& AllocationTracker::before(int call, int process) {
  if (call < next_call_) {
    spaces_.clear();
    next_call_ = next_allocation_ = 0;
  }
  if (recording_.is_lab()) spaces_.try_emplace(0, format::lab_tolerance);
  for (; next_call_ < call; ++next_call_) {
    const format::Call& next = recording_.calls[next_call_];
    if (const auto* made = std::get_if<format::Allocate>(&next)) {
      spaces_[made->process].add({next_allocation_++, made->address, made->size});
    } else if (const auto* freed = std::get_if<format::Free>(&next)) {
      const format::Allocate& old = *recording_.allocations[freed->allocation];
      ptx::AddressSpace& space = spaces_[old.process];
      const ptx::Allocation* holder = space.find(old.address);
      if (holder == nullptr || holder->id == freed->allocation) space.mark_freed(old.address);
    }
  }
  return spaces_[process];
}

std::shared_ptr<const ProgramRecording> open_program_recording(const std::string& path,
                                                               Progress& progress, bool is_lab) {
  auto recording = std::make_shared<ProgramRecording>(path);
  if (recording->file.version() != format::version)
    recording->file.refuse("it is not the recording of a program");
  CallReader(*recording, progress, is_lab).read();
  return recording;
}

}  // namespace warpwalk
