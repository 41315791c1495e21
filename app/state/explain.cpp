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
  const BufferInfo& info = run_info.buffer(write.cell.buffer);
  const std::string value = field_text(info, write.value, write.field);
  const std::string object =
      write.field < 0 ? "it" : fmt::format("its {}", info.type.fields[write.field].name);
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
    case AccessKind::atomic_other:
      return fmt::format("changed {} atomically, with the operand {}{}", object, value, made);
    default:
      if (write.sources.empty()) return "wrote " + object;
      return fmt::format("{} {} from {}", write.copied ? "copied" : "computed", object, sources);
  }
}

/// Consecutive cells are named as a range: "input[0] to input[9]".
std::string name_inputs(const RunInfo& run_info, const std::vector<CellId>& inputs, int step = 0) {
  std::vector<std::string> runs;
  std::size_t next = 0;
  while (next < inputs.size() && runs.size() < most_named) {
    const std::size_t first = next++;
    while (next < inputs.size() &&
           inputs[next] == CellId{inputs[first].buffer, inputs[next - 1].index + 1})
      ++next;
    runs.push_back(run_info.cell_name(step, inputs[first]));
    if (next - first > 1) runs.back() += " to " + run_info.cell_name(step, inputs[next - 1]);
  }
  const std::size_t total = runs.size() + inputs.size() - next;
  return cut_list(std::move(runs), total);
}

/// "step 3", "steps 1 and 2".
std::string name_steps(const std::vector<int>& steps) {
  std::vector<std::string> numbers;
  for (const int step : std::span(steps).first(std::min(steps.size(), most_named)))
    numbers.push_back(std::to_string(step));
  return (steps.size() == 1 ? "step " : "steps ") + cut_list(std::move(numbers), steps.size());
}

/// How the input cells got their values, as a clause that follows their names.
std::string describe_arrival(const Provenance& past) {
  if (past.input_steps.empty() || past.input_steps.front() == 0) return "";
  return fmt::format(", which the host copied in at {}", name_steps(past.input_steps));
}

std::string describe_last_write(const RunInfo& run_info, const Write& last) {
  const std::string line =
      last.place.line == 0 ? "" : fmt::format(" on {},", run_info.line_name(last.place));
  if (const Stage& stage = run_info.timeline->stage_of(last.step);
      stage.kind == Stage::Kind::library)
    return fmt::format("In step {},{} {} {}.", last.step, line, stage.name,
                       describe_write(run_info, last));
  if (last.thread == Write::no_thread)
    return fmt::format("In step {},{} a copy took it from {}.", last.step, line,
                       name_reads(run_info, last.sources, false));
  return fmt::format("In step {},{} {} {}.", last.step, line, name_thread(run_info, last),
                     describe_write(run_info, last));
}

void explain_writes(const RunInfo& run_info, const Provenance& past,
                    std::vector<std::string>& sentences) {
  const Write& last = past.chain.writes.front();
  sentences.push_back(describe_last_write(run_info, last));
  if (!last.decided_by.empty()) {
    sentences.push_back(
        fmt::format("An address, a branch or a select on the way was decided by {}.",
                    name_deciders(run_info, last, true)));
  }
  const std::optional<CellId> original = original_of(past);
  if (original && last.field < 0) {
    const std::string arrival = describe_arrival(past);
    sentences.push_back(fmt::format(
        "It began in {}{} and has moved {}.", run_info.cell_name(0, *original),
        arrival.empty() ? "" : arrival + ",", counted(std::ssize(past.chain.writes), "time")));
  } else if (!past.inputs.empty()) {
    sentences.push_back(fmt::format("It goes back to {}{}.", name_inputs(run_info, past.inputs),
                                    describe_arrival(past)));
  }
  if (!past.fill_steps.empty()) {
    sentences.push_back(fmt::format("It {}goes back to bytes that were set in {}.",
                                    past.inputs.empty() ? "" : "also ",
                                    name_steps(past.fill_steps)));
  }
  if (!past.unwritten.empty()) {
    sentences.push_back(fmt::format("It depends on {}, which nothing had written.",
                                    name_inputs(run_info, past.unwritten, last.step)));
  }
  if (!past.decided_by.empty()) {
    sentences.push_back(fmt::format("Of the input, {}{} only decided, and did not flow into it.",
                                    past.has_more_deciders ? "at least " : "",
                                    name_inputs(run_info, past.decided_by)));
  }
}

/// For a cell that no thread has written. Empty if the gaps say all that is known.
std::string explain_without_writes(const RunInfo& run_info, const Provenance& past) {
  if (!past.input_steps.empty() && past.input_steps.back() > 0)
    return fmt::format("The host copied it in at step {}, and no thread has written it since.",
                       past.input_steps.back());
  if (!past.fill_steps.empty())
    return fmt::format("Its bytes were set in step {}, and no thread has written it since.",
                       past.fill_steps.back());
  if (!past.inputs.empty() && !run_info.can.editable)
    return "It has its first value, and no thread has written it.";
  if (!past.inputs.empty())
    return fmt::format("It is the input’s {}, and no thread has written it.",
                       name_inputs(run_info, past.inputs));
  return past.chain.gaps.empty() ? "No thread has written it yet." : "";
}

}  // namespace

std::string name_cell(const RunInfo& run_info, int step, CellId cell, int field, bool with_block) {
  std::string name =
      with_block ? run_info.cell_name(step, cell) : run_info.local_cell_name(step, cell);
  if (field >= 0)
    name.insert(name.rfind(']') + 1,
                fmt::format(".{}", run_info.buffer(cell.buffer).type.fields[field].name));
  return name;
}

std::string field_text(const BufferInfo& info, const Value& value, int field) {
  return field < 0 ? info.text(value) : value.text(info.type.fields[field]);
}

std::string name_reads(const RunInfo& run_info, const std::vector<Read>& reads, bool values) {
  std::vector<std::string> names;
  for (const Read& read : std::span(reads).first(std::min(reads.size(), most_named))) {
    const BufferInfo& info = run_info.buffer(read.cell.buffer);
    names.push_back(name_cell(run_info, read.step, read.cell, read.field, false));
    if (values && (info.type.form == CellType::Form::number || read.field >= 0))
      names.back() += " = " + field_text(info, read.value, read.field);
  }
  return cut_list(std::move(names), reads.size());
}

std::string name_deciders(const RunInfo& run_info, const Write& write, bool values) {
  if (!write.has_more_deciders) return name_reads(run_info, write.decided_by, values);
  const std::span latest =
      std::span(write.decided_by).last(std::min(write.decided_by.size(), most_named));
  return name_reads(run_info, {latest.begin(), latest.end()}, values) + ", among many";
}

std::optional<CellId> original_of(const Provenance& past) {
  if (past.inputs.size() != 1 || !past.chain.gaps.empty() || !only_copies(past.chain) ||
      !past.fill_steps.empty() || !past.unwritten.empty())
    return std::nullopt;
  return past.inputs.front();
}

std::vector<std::string> explain_past(const RunInfo& run_info, const Provenance& past) {
  std::vector<std::string> sentences;
  if (!past.chain.writes.empty()) {
    explain_writes(run_info, past, sentences);
  } else if (std::string sentence = explain_without_writes(run_info, past); !sentence.empty()) {
    sentences.push_back(std::move(sentence));
  }
  sentences.insert(sentences.end(), past.chain.gaps.begin(), past.chain.gaps.end());
  sentences.insert(sentences.end(), past.chain.notes.begin(), past.chain.notes.end());
  return sentences;
}

std::vector<std::string> explain_future(const RunInfo& run_info, const Chain& future) {
  std::vector<std::string> sentences;
  if (!future.writes.empty()) {
    const Write& last = future.writes.back();
    sentences.push_back(fmt::format(
        "From here it {} {}, last to {} in step {}.", only_copies(future) ? "moves" : "goes into",
        counted(std::ssize(future.writes), only_copies(future) ? "time" : "write"),
        name_cell(run_info, last.step, last.cell, last.field, true), last.step));
  } else if (future.gaps.empty()) {
    sentences.emplace_back("No later write copies it, or is computed from it.");
  }
  sentences.insert(sentences.end(), future.gaps.begin(), future.gaps.end());
  return sentences;
}

}  // namespace warpwalk
