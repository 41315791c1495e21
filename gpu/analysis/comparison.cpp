// Pairs the steps and the buffers of two runs, and compares each pair on the host.
#include "gpu/analysis/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "gpu/analysis/statistics.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

using BufferNames = std::set<std::string>;

HostArray copy_to_host(RunSource& run, int step, int buffer) {
  const BufferView view = run.settled_view(step, buffer);
  HostArray array{view.info->type, run.timeline().shape(step, buffer)};
  array.may_be_unwritten = !view.info->input;
  if (view.written_fills != nullptr) array.written_fills = view.written_fills->cells;
  std::string bytes(view.bytes(), '\0');
  if (!bytes.empty()) run.device().download(bytes.data(), view.data, bytes.size());
  array.take_bytes(std::move(bytes));
  return array;
}

std::string few_names(const BufferNames& names) {
  constexpr std::size_t most = 8;
  std::vector<std::string> words(names.begin(), names.end());
  if (words.size() > most) {
    words.resize(most);
    words.back() = counted(static_cast<std::int64_t>(names.size() - most + 1), "other");
  }
  return words.empty() ? "no buffer" : listed(words);
}

bool takes_same_steps(const RunInfo& first, const RunInfo& second) {
  return first.steps() == second.steps() && last_common_step(first, second) == first.steps();
}

class RunComparer {
 public:
  RunComparer(RunSource& run, RunSource& other, const RunComparisonOptions& options)
      : run_(run), other_(other), options_(options) {
    made_.every_step = takes_same_steps(run.run_info(), other.run_info());
  }

  RunComparison compare() {
    const int end = run_.timeline().steps();
    std::vector<BufferComparison> last;
    BufferNames differing;
    for (const int buffer : run_.timeline().buffers_at(end)) {
      const int match = partner(buffer, other_.timeline().steps());
      if (match < 0) continue;
      last.push_back(compare_pair(end, buffer, other_.timeline().steps(), match));
      if (last.back().difference.differs()) differing.insert(last.back().name);
    }
    // Where the steps are not all the same, an earlier difference counts only if it remains.
    const int common = std::min(last_common_step(run_.run_info(), other_.run_info()), end - 1);
    for (int step = 0; step <= common && made_.buffers.empty(); ++step) {
      run_.progress().report("Comparing", step / (common + 1.0));
      compare_step(step, differing);
    }
    std::ranges::move(last, std::back_inserter(made_.buffers));
    write_notes();
    return std::move(made_);
  }

 private:
  bool is_wanted(const std::string& name) const {
    if (!options_.only.empty()) return name == options_.only;
    return made_.every_step || options_.results.empty() ||
           std::ranges::count(options_.results, name) > 0;
  }

  /// The other run's buffer of the same name, or -1.
  int partner(int buffer, int other_step) const {
    const std::string& name = run_.run_info().buffer(buffer).name;
    const int match = is_wanted(name) ? other_.timeline().find(name) : -1;
    return other_.timeline().length(other_step, match) == Content::absent ? -1 : match;
  }

  BufferComparison compare_pair(int step, int buffer, int other_step, int match) {
    constexpr std::size_t most_kept_bytes = std::size_t{2} << 30;
    BufferComparison pair =
        compare_buffer(run_, step, buffer, copy_to_host(other_, other_step, match),
                       options_.other_name, {options_.tolerance, options_.tolerance});
    compared_.insert(pair.name);
    ArrayDifference& difference = pair.difference;
    if (difference.actual.type.name != difference.expected.type.name &&
        !same_layout(difference.actual.type, difference.expected.type))
      of_other_type_.insert(fmt::format("{} ({} against {})", pair.name,
                                        difference.actual.type.name,
                                        difference.expected.type.name));
    if (difference.differs() && kept_bytes_ < most_kept_bytes) {
      kept_bytes_ += difference.actual.bytes.size() + difference.expected.bytes.size();
    } else {
      difference.actual.take_bytes({});
      difference.expected.take_bytes({});
      difference.severities = std::vector<std::uint8_t>();
    }
    return pair;
  }

  /// A test on the device, which saves copying most buffers of most steps to the host.
  bool has_same_bytes(int step, int buffer, int match) {
    if (&run_.device() != &other_.device() ||
        !same_layout(run_.run_info().buffer(buffer).type, other_.run_info().buffer(match).type) ||
        run_.timeline().shape(step, buffer) != other_.timeline().shape(step, match))
      return false;
    return !find_different(run_.device(), run_.view(step, buffer), other_.view(step, match), 0);
  }

  void compare_step(int step, const BufferNames& differing_at_end) {
    for (const int buffer : run_.timeline().buffers_at(step)) {
      const BufferInfo& info = run_.run_info().buffer(buffer);
      const int match = partner(buffer, step);
      if (match < 0 || (!made_.every_step && !differing_at_end.contains(info.name))) continue;
      const bool is_unchanged = step > 0 && !info.shared && compared_.contains(info.name) &&
                                !run_.timeline().may_change(step, buffer) &&
                                !other_.timeline().may_change(step, match);
      compared_.insert(info.name);
      if (is_unchanged || has_same_bytes(step, buffer, match)) continue;
      BufferComparison pair = compare_pair(step, buffer, step, match);
      if (pair.difference.differs()) made_.buffers.push_back(std::move(pair));
    }
  }

  BufferNames left_out_of(const RunSource& run) const {
    BufferNames names;
    for (const BufferInfo& info : run.timeline().buffers) {
      if (!compared_.contains(info.name)) names.insert(info.name);
    }
    return names;
  }

  /// Two labs may generate different inputs from the same settings.
  bool labs_start_differently() {
    if (made_.every_step || options_.results.empty()) return false;
    const auto input = [](RunSource& run) { return copy_to_host(run, 0, run.timeline().primary); };
    return compare_arrays(input(run_), input(other_), {}, run_.progress()).differs();
  }

  void write_notes() {
    const BufferNames ours = left_out_of(run_);
    const BufferNames theirs = left_out_of(other_);
    if (compared_.empty())
      throw BadInput(fmt::format(
          "The two runs have no {} to compare: this one has {}, and {} has {}. Buffers are paired "
          "by name. For two of different names, --dump one and --expect it of the other.",
          options_.only.empty() ? "buffer" : "buffer " + options_.only, few_names(ours),
          options_.other_name, few_names(theirs)));
    const int steps = run_.timeline().steps();
    const int other_steps = other_.timeline().steps();
    std::vector<std::string>& notes = made_.notes;
    notes.push_back(
        made_.every_step
            ? fmt::format("Compared {}{}.", few_names(compared_), steps > 0 ? " at every step" : "")
            : fmt::format("The runs take different steps ({} and {}), so the final contents of {} "
                          "are compared.",
                          steps, other_steps, few_names(compared_)));
    if (labs_start_differently())
      notes.emplace_back("Their inputs differ. Give both the same with --input or --values.");
    if (!of_other_type_.empty())
      notes.push_back(
          fmt::format("Compared by value, since the types differ: {}.", few_names(of_other_type_)));
    if (!options_.only.empty()) return;
    if (!ours.empty()) notes.push_back(fmt::format("Not compared: {}.", few_names(ours)));
    if (!theirs.empty())
      notes.push_back(
          fmt::format("Not compared in {}: {}.", options_.other_name, few_names(theirs)));
  }

  RunSource& run_;
  RunSource& other_;
  const RunComparisonOptions& options_;
  RunComparison made_;
  BufferNames compared_;
  BufferNames of_other_type_;
  std::size_t kept_bytes_ = 0;
};

}  // namespace

BufferComparison compare_buffer(RunSource& run, int step, int buffer, HostArray expected,
                                std::string reference, Tolerance tolerance) {
  return {run.run_info().buffer(buffer).name, buffer, step, std::move(reference),
          compare_arrays(copy_to_host(run, step, buffer), std::move(expected), tolerance,
                         run.progress())};
}

const BufferComparison* RunComparison::first_difference() const {
  const auto found = std::ranges::find_if(
      buffers, [](const BufferComparison& one) { return one.difference.differs(); });
  return found == buffers.end() ? nullptr : &*found;
}

int last_common_step(const RunInfo& first, const RunInfo& second) {
  // The user names the steps of a capture, so two captures may name the same steps differently.
  const auto is_capture = [](const RunInfo& run) { return run.ran_on && !run.can.launches; };
  if (is_capture(first) && is_capture(second) && first.steps() == second.steps())
    return first.steps();
  const auto other = std::ranges::mismatch(first.labels, second.labels).in1;
  return static_cast<int>(other - first.labels.begin()) - 1;
}

RunComparison compare_runs(RunSource& run, RunSource& other, const RunComparisonOptions& options) {
  return RunComparer(run, other, options).compare();
}

}  // namespace warpwalk
