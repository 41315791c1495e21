// Gathers what the calls tell of each allocation, and then declares the buffers.
#include "app/sources/recordings/program/program_buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/sources/recordings/program/buffer_types.hpp"
#include "app/sources/recordings/program/lab_steps.hpp"
#include "app/sources/recordings/program/parameter_names.hpp"
#include "app/sources/shown_as.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/setting.hpp"
#include "gpu/ptx/address.hpp"

namespace warpwalk {
namespace {

using AllocationKind = format::Allocate::Kind;

/// String literals, tables of virtual functions, cuRAND's tables and the like.
bool is_compilers_own(std::string_view symbol) {
  return symbol.starts_with('$') || symbol.starts_with("__") || symbol.starts_with("_ZT") ||
         symbol.starts_with("_$") || symbol.starts_with("precalc_xorwow") ||
         symbol.starts_with("mrg32k3a");
}

/// A narrow number often equals the fill of new memory, and must not then be called unwritten.
bool can_show_unwritten(const CellType& type) {
  return std::ranges::all_of(type.fields,
                             [](const Field& field) { return scalar_size(field.scalar) >= 4; });
}

class BufferDeclarer {
 public:
  BufferDeclarer(const ProgramRecording& recording,
                 const std::map<std::string, std::string>& shown_as, ProgramBuffers& made)
      : recording_(recording),
        shown_as_(shown_as),
        made_(made),
        allocations_(recording.allocations.size()) {}

  void declare() {
    divide_allocations();
    for (std::size_t id = 0; id < allocations_.size(); ++id) {
      const format::Allocate& allocation = *recording_.allocations[id];
      allocations_[id].parts[0].evidence.offer_allocation(recording_, allocation);
      if (allocation.module >= 0)
        variables_[{allocation.process, allocation.address}] = static_cast<int>(id);
    }
    for (int call = 0; call < recording_.call_count(); ++call) {
      if (const auto* transfer = std::get_if<format::Transfer>(&recording_.calls[call]))
        study(*transfer);
      if (std::holds_alternative<format::Launch>(recording_.calls[call]))
        study(call, recording_.launch(call), recording_.launches.at(call));
    }
    made_.ranges.resize(allocations_.size());
    declare_lab_buffers(recording_, made_);
    for (const BufferInfo& info : made_.infos) names_.insert(info.name);
    for (int id = 0; id < std::ssize(allocations_); ++id) {
      if (is_shown(id)) declare_allocation(id);
    }
    for (const RecordedKernel* code : kernels_) declare_shared(*code);
    if (left_out_ > 0) {
      made_.notes.push_back(fmt::format("Only the first {} buffers are shown, and {} left out.",
                                        format_count(most_program_buffers),
                                        counted(left_out_, "is", "are")));
    }
    const Timeline named{.buffers = shown_as_.empty() ? std::vector<BufferInfo>() : made_.infos};
    for (const auto& [name, form] : shown_as_) named.require(name);
  }

 private:
  struct Part {
    PooledArray place;
    BufferEvidence evidence;
  };
  struct Studied {
    std::vector<Part> parts;  ///< Sorted by offset.
    bool is_pool = false;
    bool is_copied = false;
    bool is_reached = false;
  };

  /// By allocation: where kernels are given pointers, except within what is copied as a whole.
  std::vector<std::set<std::uint64_t>> find_cuts() const {
    std::vector<std::set<std::uint64_t>> cuts(allocations_.size(), {0});
    int count = 0;
    for (const auto& [call, facts] : recording_.launches) {
      for (const GivenPointer& pointer : facts.pointers) {
        if (is_divisible(recording_, pointer.allocation) && count < most_program_buffers / 2)
          count += cuts[pointer.allocation].insert(pointer.offset).second ? 1 : 0;
      }
    }
    for (const format::Call& call : recording_.calls) {
      const auto* copy = std::get_if<format::Transfer>(&call);
      if (copy == nullptr || copy->kind != format::Transfer::Kind::copy) continue;
      for (const format::Range& range : {copy->to, copy->from}) {
        if (range.allocation < 0 || range.size == 0) continue;
        std::set<std::uint64_t>& own = cuts[range.allocation];
        own.erase(own.upper_bound(range.offset), own.lower_bound(range.offset + range.size));
      }
    }
    return cuts;
  }

  void divide_allocations() {
    const std::vector<std::set<std::uint64_t>> cuts = find_cuts();
    std::map<int, std::vector<PooledArray>> pools = find_pooled_arrays(recording_);
    for (int id = 0; id < std::ssize(allocations_); ++id) {
      std::vector<Part>& parts = allocations_[id].parts;
      for (const PooledArray& array : pools[id]) parts.push_back({array});
      std::ranges::stable_sort(parts, {}, [](const Part& part) { return part.place.begin; });
      allocations_[id].is_pool = !parts.empty();
      for (auto cut = cuts[id].begin(); pools[id].empty() && cut != cuts[id].end(); ++cut) {
        const std::uint64_t end =
            std::next(cut) != cuts[id].end() ? *std::next(cut) : recording_.allocations[id]->size;
        parts.push_back({{*cut, end, end}});
      }
    }
    if (std::ranges::any_of(allocations_, &Studied::is_pool)) {
      made_.notes.emplace_back(
          "A framework’s array is shown as far as its bytes are used. --as gives it a shape.");
    }
  }

  /// Null if no part holds that byte at that call.
  Part* part_at(int call, const GivenPointer& pointer) {
    std::vector<Part>& parts = allocations_[pointer.allocation].parts;
    auto part = std::ranges::upper_bound(parts, pointer.offset, {},
                                         [](const Part& each) { return each.place.begin; });
    while (part != parts.begin()) {
      if ((--part)->place.life.holds(call))
        return pointer.offset < part->place.limit ? &*part : nullptr;
    }
    return nullptr;
  }

  bool is_shown(int id) const {
    const format::Allocate& allocation = *recording_.allocations[id];
    const Studied& studied = allocations_[id];
    if (allocation.size == 0 || allocation.kind == AllocationKind::internal) return false;
    if (allocation.kind <= AllocationKind::managed) return true;
    if (allocation.kind == AllocationKind::pinned || allocation.kind == AllocationKind::heap)
      return studied.is_reached;
    return studied.is_copied || (studied.is_reached && !is_compilers_own(allocation.name));
  }

  void study(const format::Transfer& transfer) {
    for (const int id : {transfer.to.allocation, transfer.from.allocation}) {
      if (id >= 0) allocations_[id].is_copied = true;
    }
  }

  void study(int call, const format::Launch& launch, const LaunchFacts& facts) {
    for (const format::Reach& reach : launch.reach)
      allocations_[reach.allocation].is_reached = true;
    const auto [names, is_new] = parameter_names_.try_emplace(facts.code);
    if (is_new && recording_.ran_on_gpu())
      names->second = parameter_names(recording_, launch, facts.code->name);
    for (const GivenPointer& pointer : facts.pointers) {
      Part* const part = part_at(call, pointer);
      if (part == nullptr) continue;
      part->evidence.offer_argument(launch, *facts.code, pointer.argument_offset,
                                    pointer.offset - part->place.begin);
      const std::vector<int>& offsets = launch.argument_offsets;
      const auto parameter = std::ranges::find(offsets, pointer.argument_offset) - offsets.begin();
      if (parameter < std::min(std::ssize(offsets), std::ssize(names->second)))
        part->evidence.offer_name(names->second[parameter]);
    }
    if (!facts.code->kernel || !made_.shared.try_emplace(facts.code).second) return;
    kernels_.push_back(facts.code);
    const std::vector<ptx::Symbol>& symbols = facts.code->kernel->symbols;
    for (int symbol = 0; symbol < std::ssize(symbols); ++symbol) {
      const auto variable = variables_.find({launch.process, symbols[symbol].address});
      if (variable != variables_.end())
        allocations_[variable->second].parts[0].evidence.offer_symbol(*facts.code, symbol);
    }
  }

  std::string unique_name(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return letter <= ' ' || letter == '='; }, '_');
    const bool is_unnamed = name.empty();
    int& count = uses_of_name_[name];
    for (;;) {
      ++count;
      std::string tried = is_unnamed   ? fmt::format("buffer{}", count)
                          : count == 1 ? name
                                       : fmt::format("{}_{}", name, count);
      if (names_.insert(tried).second) return tried;
    }
  }

  /// Names the buffer, and returns its cells. `nullopt` if there is no room for it.
  std::optional<int> add(BufferInfo info, std::uint64_t bytes, std::uint8_t fill,
                         std::uint64_t most_bytes = 0) {
    if (made_.infos.size() >= most_program_buffers) {
      ++left_out_;
      return std::nullopt;
    }
    info.name = unique_name(info.name);
    auto cells = static_cast<std::int64_t>(bytes / info.type.size);
    if (const auto form = shown_as_.find(info.name); form != shown_as_.end()) {
      // With a shape, it may reach beyond the bytes that it is known to use.
      if (form->second.find(':') != std::string::npos) bytes = std::max(bytes, most_bytes);
      cells = show_as(info, form->second, static_cast<std::int64_t>(bytes));
    }
    if (cells > max_size) {
      info.note = fmt::format("only its first {} cells are shown", format_power(max_size));
      made_.notes.push_back(fmt::format("Of {}, {}.", info.name, info.note));
    }
    info.input = fill != unwritten_byte || !can_show_unwritten(info.type);
    made_.infos.push_back(std::move(info));
    return static_cast<int>(std::min<std::int64_t>(cells, max_size));
  }

  int last_buffer() const { return static_cast<int>(made_.infos.size()) - 1; }

  void declare_allocation(int id) {
    const format::Allocate& allocation = *recording_.allocations[id];
    std::vector<Part>& parts = allocations_[id].parts;
    std::ranges::stable_sort(parts, {}, [](const Part& part) { return part.place.life.first; });
    // An array that comes back in its place, as in each pass of a loop, is the same buffer.
    std::map<std::string, BufferRange> earlier;
    for (const auto& [place, evidence] : parts) {
      const std::uint64_t begin = place.begin;
      BufferInfo info = evidence.describe(place.end - begin);
      const std::string key =
          fmt::format("{} {} {} {}", begin, place.end, info.name, info.type.name);
      if (const auto same = earlier.find(key);
          same != earlier.end() && same->second.end <= place.limit) {
        made_.ranges[id].emplace_back(same->second).life = place.life;
        continue;
      }
      if (allocation.pitch % info.type.size == 0 && allocation.pitch <= max_size)
        info.width = static_cast<int>(allocation.pitch / info.type.size);
      const std::optional<int> cells =
          add(std::move(info), place.end - begin, allocation.fill, place.limit - begin);
      if (!cells) continue;
      const int buffer = last_buffer();
      const int cell_bytes = made_.infos[buffer].type.size;
      made_.homes[buffer] = {id, buffer, begin};
      made_.ranges[id].push_back(
          {buffer, *cells, begin, begin + std::uint64_t{1} * *cells * cell_bytes, place.life});
      earlier.emplace(key, made_.ranges[id].back());
      std::optional<Unpacking> points = split_off_points(made_.infos[buffer]);
      if (!points) continue;
      points->info.name = unique_name(points->info.name);
      points->info.placement = made_.infos[buffer].placement = Placement{buffer, 0, cell_bytes};
      made_.infos.push_back(points->info);
      made_.homes[last_buffer()] = {id, buffer, begin};
      made_.points[buffer] = {last_buffer(), std::move(*points)};
    }
    std::ranges::stable_sort(made_.ranges[id], {}, &BufferRange::begin);
    for (const BufferRange& range : made_.ranges[id]) {
      if (range.life.end != INT_MAX) made_.replaced.emplace(range.life.end, range.buffer);
    }
  }

  /// Kernels that declare an array alike share its buffer.
  void declare_shared(const RecordedKernel& code) {
    std::vector<DeclaredShared>& arrays = made_.shared[&code];
    for (int index = 0; index < std::ssize(code.kernel->symbols); ++index) {
      const ptx::Symbol& symbol = code.kernel->symbols[index];
      const auto offset = static_cast<int>(symbol.address - ptx::shared_base);
      // All arrays of dynamic shared memory have one address.
      if (symbol.space != ptx::Space::shared || symbol.size > ptx::most_shared_bytes ||
          std::ranges::count(arrays, offset, &DeclaredShared::offset) > 0)
        continue;
      BufferEvidence evidence;
      evidence.offer_symbol(code, index);
      const std::uint64_t bytes = symbol.size > 0 ? symbol.size : ptx::most_shared_bytes;
      BufferInfo info = evidence.describe(bytes);
      info.shared = true;
      if (symbol.size == 0) info.shape.clear();
      if (info.shape.size() == 2) info.width = static_cast<int>(info.shape.back());
      const std::string key = fmt::format("{} {} {} {} {}", info.name, info.type.name,
                                          info.type.size, symbol.size, info.width);
      const auto known = shared_buffers_.find(key);
      int buffer = known != shared_buffers_.end() ? known->second : -1;
      if (buffer < 0 || std::ranges::count(arrays, buffer, &DeclaredShared::buffer) > 0) {
        if (!add(std::move(info), bytes, unwritten_byte)) continue;
        buffer = shared_buffers_[key] = last_buffer();
      }
      arrays.push_back({buffer, offset, static_cast<int>(symbol.size)});
    }
  }

  const ProgramRecording& recording_;
  const std::map<std::string, std::string>& shown_as_;
  ProgramBuffers& made_;
  std::vector<Studied> allocations_;
  std::map<std::pair<int, std::uint64_t>, int> variables_;  ///< By process and address.
  std::vector<const RecordedKernel*> kernels_;              ///< In the order of first launch.
  std::map<std::string, int> shared_buffers_;
  std::map<std::string, int> uses_of_name_;
  std::set<std::string> names_;
  std::map<const RecordedKernel*, std::vector<std::string>> parameter_names_;
  int left_out_ = 0;
};

}  // namespace

ProgramBuffers::ProgramBuffers(const ProgramRecording& recording,
                               const std::map<std::string, std::string>& shown_as) {
  BufferDeclarer(recording, shown_as, *this).declare();
}

std::vector<BufferRange> ProgramBuffers::overlapping(int call, int allocation, std::uint64_t begin,
                                                     std::uint64_t end) const {
  std::vector<BufferRange> found;
  if (allocation < 0 || begin >= end) return found;
  for (const BufferRange& range : ranges[allocation]) {
    if (range.begin >= end) break;
    if (range.end > begin && range.life.holds(call)) found.push_back(range);
  }
  return found;
}

}  // namespace warpwalk
