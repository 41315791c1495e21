// Describes a chain of writes. It states only what the trace shows.
#include "app/state/explain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t most_named = 4;

bool only_copies(const Chain& chain) { return std::ranges::all_of(chain.writes, &Write::copied); }

std::string cut_list(std::vector<std::string> names, std::size_t total) {
  if (total > names.size())
    names.push_back(fmt::format("{} more", format_count(std::int64_t(total - names.size()))));
  return listed(names);
}

std::string name_thread(const RunInfo& run_info, const Write& write) {
  if (run_info.timeline->stage_of(write.step).grid.count() == 1)
    return fmt::format("thread {}", write.thread);
  return fmt::format("thread {} of block {}", write.thread, format_count(write.block));
}

std::string describe_write(const RunInfo& run_info, const Write& write) {
  const std::string value = run_info.buffer(write.cell.buffer).text(write.value);
  const std::string sources = name_reads(run_info, write.sources, !write.copied);
  const std::string made = write.sources.empty() ? "" : ", from " + sources;
  switch (write.kind) {
    case AccessKind::atomic_add:
      return fmt::format("added {} atomically{}", value, made);
    case AccessKind::atomic_or:
      return fmt::format("set the bits of {} atomically{}", value, made);
    case AccessKind::atomic_min:
    case AccessKind::atomic_max:
      return fmt::format("won an atomic {} with {}{}",
                         write.kind == AccessKind::atomic_min ? "minimum" : "maximum", value, made);
    default:
      if (write.sources.empty()) return "wrote it";
      return fmt::format("{} it from {}", write.copied ? "copied" : "computed", sources);
  }
}

/// Consecutive cells are named as a range: "input[0] to input[9]".
std::string name_inputs(const RunInfo& run_info, const std::vector<CellId>& inputs) {
  std::vector<std::string> runs;
  std::size_t next = 0;
  while (next < inputs.size() && runs.size() < most_named) {
    const std::size_t first = next++;
    while (next < inputs.size() &&
           inputs[next] == CellId{inputs[first].buffer, inputs[next - 1].index + 1})
      ++next;
    runs.push_back(run_info.cell_name(0, inputs[first]));
    if (next - first > 1) runs.back() += " to " + run_info.cell_name(0, inputs[next - 1]);
  }
  const std::size_t total = runs.size() + inputs.size() - next;
  return cut_list(std::move(runs), total);
}

}  // namespace

std::string name_reads(const RunInfo& run_info, const std::vector<Read>& reads, bool values) {
  std::vector<std::string> names;
  for (const Read& read : std::span(reads).first(std::min(reads.size(), most_named))) {
    const BufferInfo& info = run_info.buffer(read.cell.buffer);
    names.push_back(run_info.local_cell_name(read.step, read.cell));
    if (values && info.type.form == CellType::Form::number)
      names.back() += " = " + info.text(read.value);
  }
  return cut_list(std::move(names), reads.size());
}

std::optional<CellId> original_of(const Provenance& past) {
  if (past.inputs.size() != 1 || !past.chain.gaps.empty() || !only_copies(past.chain))
    return std::nullopt;
  return past.inputs.front();
}

std::vector<std::string> explain_past(const RunInfo& run_info, const Provenance& past) {
  std::vector<std::string> sentences;
  if (!past.chain.writes.empty()) {
    const Write& last = past.chain.writes.front();
    sentences.push_back(fmt::format("In step {}, on {}, {} {}.", last.step,
                                    run_info.line_name(last.place), name_thread(run_info, last),
                                    describe_write(run_info, last)));
    if (!last.also_read.empty()) {
      sentences.push_back(
          fmt::format("That thread also read {}.", name_reads(run_info, last.also_read, true)));
    }
    if (const std::optional<CellId> original = original_of(past)) {
      sentences.push_back(fmt::format("It began in {} and has moved {}.",
                                      run_info.cell_name(0, *original),
                                      counted(std::ssize(past.chain.writes), "time")));
    } else if (!past.inputs.empty()) {
      sentences.push_back(fmt::format("It goes back to {}.", name_inputs(run_info, past.inputs)));
    }
  } else if (!past.inputs.empty()) {
    sentences.push_back(fmt::format("It is the input’s {}, and no thread has written it.",
                                    name_inputs(run_info, past.inputs)));
  } else if (past.chain.gaps.empty()) {
    sentences.emplace_back("No thread has written it yet.");
  }
  sentences.insert(sentences.end(), past.chain.gaps.begin(), past.chain.gaps.end());
  return sentences;
}

std::vector<std::string> explain_future(const RunInfo& run_info, const Chain& future) {
  std::vector<std::string> sentences;
  if (!future.writes.empty()) {
    const Write& last = future.writes.back();
    sentences.push_back(fmt::format(
        "From here it {} {}, last to {} in step {}.", only_copies(future) ? "moves" : "goes into",
        counted(std::ssize(future.writes), only_copies(future) ? "time" : "write"),
        run_info.cell_name(last.step, last.cell), last.step));
  } else if (future.gaps.empty()) {
    sentences.emplace_back("No later write copies it, or is computed from it.");
  }
  sentences.insert(sentences.end(), future.gaps.begin(), future.gaps.end());
  return sentences;
}

}  // namespace warpwalk
