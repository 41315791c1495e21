// Gathers what the calls tell of each allocation, and then declares the buffers.
#include "app/sources/recordings/program/program_buffers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/sources/recordings/program/buffer_types.hpp"
#include "app/sources/recordings/program/lab_steps.hpp"
#include "app/sources/shown_as.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/setting.hpp"
#include "gpu/ptx/address.hpp"

namespace warpwalk {
namespace {

using AllocationKind = format::Allocate::Kind;

/// String literals, tables of virtual functions and the like.
bool is_compilers_own(std::string_view symbol) {
  return symbol.starts_with('$') || symbol.starts_with("__") || symbol.starts_with("_ZT") ||
         symbol.starts_with("_$");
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
    for (std::size_t id = 0; id < allocations_.size(); ++id) {
      const format::Allocate& allocation = *recording_.allocations[id];
      allocations_[id].starts[0].offer_allocation(recording_, allocation);
      if (allocation.module >= 0)
        variables_[{allocation.process, allocation.address}] = static_cast<int>(id);
    }
    for (int call = 0; call < recording_.call_count(); ++call) {
      if (const auto* transfer = std::get_if<format::Transfer>(&recording_.calls[call]))
        study(*transfer);
      if (std::holds_alternative<format::Launch>(recording_.calls[call]))
        study(recording_.launch(call), recording_.launches.at(call));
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
  struct Studied {
    std::map<std::uint64_t, BufferEvidence> starts;  ///< By offset.
    bool is_copied = false;
    bool is_reached = false;
  };

  /// A framework cuts its arrays out of allocations that it never names.
  bool is_divisible(int id) const {
    const format::Allocate& allocation = *recording_.allocations[id];
    return recording_.ran_on_gpu() && allocation.name.empty() && allocation.pitch == 0 &&
           allocation.kind <= AllocationKind::pinned;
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

  void study(const format::Launch& launch, const LaunchFacts& facts) {
    for (const format::Reach& reach : launch.reach)
      allocations_[reach.allocation].is_reached = true;
    for (const GivenPointer& pointer : facts.pointers) {
      auto& starts = allocations_[pointer.allocation].starts;
      if (is_divisible(pointer.allocation) && cuts_ < most_program_buffers / 2)
        cuts_ += starts.try_emplace(pointer.offset).second ? 1 : 0;
      auto& [start, evidence] = *std::prev(starts.upper_bound(pointer.offset));
      evidence.offer_argument(launch, *facts.code, pointer.argument_offset, pointer.offset - start);
    }
    if (!facts.code->kernel || !made_.shared.try_emplace(facts.code).second) return;
    kernels_.push_back(facts.code);
    const std::vector<ptx::Symbol>& symbols = facts.code->kernel->symbols;
    for (int symbol = 0; symbol < std::ssize(symbols); ++symbol) {
      const auto variable = variables_.find({launch.process, symbols[symbol].address});
      if (variable != variables_.end())
        allocations_[variable->second].starts[0].offer_symbol(*facts.code, symbol);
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
  std::optional<int> add(BufferInfo info, std::uint64_t bytes, std::uint8_t fill) {
    if (made_.infos.size() >= most_program_buffers) {
      ++left_out_;
      return std::nullopt;
    }
    info.name = unique_name(info.name);
    auto cells = static_cast<std::int64_t>(bytes / info.type.size);
    if (const auto form = shown_as_.find(info.name); form != shown_as_.end())
      cells = show_as(info, form->second, static_cast<std::int64_t>(bytes));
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
    const auto& starts = allocations_[id].starts;
    for (auto start = starts.begin(); start != starts.end(); ++start) {
      const std::uint64_t begin = start->first;
      const std::uint64_t end =
          std::next(start) != starts.end() ? std::next(start)->first : allocation.size;
      BufferInfo info = start->second.describe(end - begin);
      if (allocation.pitch % info.type.size == 0 && allocation.pitch <= max_size)
        info.width = static_cast<int>(allocation.pitch / info.type.size);
      const std::optional<int> cells = add(std::move(info), end - begin, allocation.fill);
      if (!cells) continue;
      const int buffer = last_buffer();
      const int cell_bytes = made_.infos[buffer].type.size;
      made_.homes[buffer] = {id, buffer, begin};
      made_.ranges[id].push_back(
          {buffer, *cells, begin, begin + std::uint64_t{1} * *cells * cell_bytes});
      std::optional<Unpacking> points = split_off_points(made_.infos[buffer]);
      if (!points) continue;
      points->info.name = unique_name(points->info.name);
      points->info.placement = made_.infos[buffer].placement = Placement{buffer, 0, cell_bytes};
      made_.infos.push_back(points->info);
      made_.homes[last_buffer()] = {id, buffer, begin};
      made_.points[buffer] = {last_buffer(), std::move(*points)};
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
  int cuts_ = 0;
  int left_out_ = 0;
};

}  // namespace

ProgramBuffers::ProgramBuffers(const ProgramRecording& recording,
                               const std::map<std::string, std::string>& shown_as) {
  BufferDeclarer(recording, shown_as, *this).declare();
}

std::span<const BufferRange> ProgramBuffers::overlapping(int allocation, std::uint64_t begin,
                                                         std::uint64_t end) const {
  if (allocation < 0 || begin >= end) return {};
  const std::vector<BufferRange>& all = ranges[allocation];
  return {std::ranges::upper_bound(all, begin, {}, &BufferRange::end),
          std::ranges::lower_bound(all, end, {}, &BufferRange::begin)};
}

}  // namespace warpwalk
