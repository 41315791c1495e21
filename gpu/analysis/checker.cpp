// Checks the full log of each launch: by block for barriers, and by cell for all other bugs.
#include "gpu/analysis/checker.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "gpu/analysis/ordering.hpp"

namespace warpwalk {
namespace {

using Positions = std::span<const int>;

/// Calls `use` for each group of consecutive entries that are equal according to `same`.
template <class Same, class Use>
void for_each_group(Positions all, Same same, Use use) {
  for (std::size_t begin = 0, end = 0; begin < all.size(); begin = end) {
    while (end < all.size() && same(all[begin], all[end])) ++end;
    use(all.subspan(begin, end - begin));
  }
}

/// A stable sort that computes each key once, because the log is too large for the cache.
template <class KeyOf>
void sort_positions(std::vector<int>& positions, KeyOf key_of) {
  std::vector<std::pair<decltype(key_of(0)), int>> keyed;
  keyed.reserve(positions.size());
  for (const int at : positions) keyed.emplace_back(key_of(at), at);
  std::ranges::sort(keyed);
  std::ranges::transform(keyed, positions.begin(), [](const auto& entry) { return entry.second; });
}

class LaunchChecker {
 public:
  LaunchChecker(const Stage& stage, const std::vector<Access>& log,
                std::vector<std::vector<bool>>& written, std::vector<Hazard>& hazards)
      : stage_(stage), log_(log), ordering_(log), written_(written), hazards_(hazards) {}

  void run() {
    std::vector<int> arrivals;
    std::vector<int> cell_accesses;
    for (int at = 0; at < std::ssize(log_); ++at) {
      if (log_[at].kind == AccessKind::barrier && log_[at].barriers < max_barriers)
        arrivals.push_back(at);
      if (log_[at].touches_cell()) cell_accesses.push_back(at);
      if (log_[at].outside) report(BugKind::out_of_bounds, {log_[at]});
    }
    const auto interval = [&](int at) {
      return std::int64_t{log_[at].block} << 16 | log_[at].barriers;
    };
    const auto same_interval = [&](int a, int b) { return interval(a) == interval(b); };
    sort_positions(arrivals, interval);
    for_each_group(arrivals, same_interval, [&](Positions arrived) { check_barrier(arrived); });

    const auto cell = [&](int at) { return cell_key(log_[at].buffer, log_[at].cell); };
    sort_positions(cell_accesses, [&](int at) { return std::pair(cell(at), interval(at)); });
    for_each_group(
        cell_accesses, [&](int a, int b) { return cell(a) == cell(b); },
        [&](Positions all) {
          find_unwritten_read(all);
          if (log_[all.front()].block != log_[all.back()].block) return find_race(all);
          for_each_group(all, same_interval, [&](Positions some) { find_race(some); });
        });
  }

 private:
  static bool is_plain(const Access& access) { return !access.fresh && !is_atomic(access.kind); }

  void check_barrier(Positions arrived) {
    const Access& first = log_[arrived.front()];
    for (const int at : arrived) {
      if (log_[at].place != first.place)
        return report(BugKind::divergent_barrier, {first, log_[at]});
    }
    if (std::ssize(arrived) == stage_.block.count()) return;
    Access absent{.block = first.block, .buffer = -1, .barriers = first.barriers};
    while (absent.thread < arrived.size() && log_[arrived[absent.thread]].thread == absent.thread)
      ++absent.thread;
    report(BugKind::divergent_barrier, {first, absent});
  }

  /// A read that races with a write is reported as a race instead.
  void find_unwritten_read(Positions all) {
    const Access& any = log_[all.front()];
    std::vector<bool>& written = written_[any.buffer];
    if (!written.empty() && written[any.cell]) return;
    std::vector<int> stores;
    for (const int at : all) {
      if (log_[at].writes() && !log_[at].accumulates()) stores.push_back(at);
      if (log_[at].writes() && !written.empty()) written[any.cell] = true;
    }
    for (const int at : all) {
      if ((log_[at].reads() || log_[at].accumulates()) &&
          std::ranges::all_of(stores, [&](int store) { return ordering_.precedes(at, store); }))
        return report(BugKind::uninitialized, {log_[at]});
    }
  }

  void find_race(Positions all) {
    if (std::ranges::all_of(all, [&](int at) { return same_thread(log_[at], log_[all.front()]); }))
      return;
    std::vector<int> plain;
    std::ranges::copy_if(all, std::back_inserter(plain),
                         [&](int at) { return is_plain(log_[at]); });
    for (const int write : all) {
      if (!log_[write].writes()) continue;
      for (const int other : is_plain(log_[write]) ? all : Positions(plain)) {
        if (other != write && !ordering_.orders(write, other))
          return report(BugKind::race, {log_[write], log_[other]});
      }
    }
  }

  void report(BugKind kind, std::vector<Access> accesses) {
    const auto lines = [](const std::vector<Access>& of) {
      const auto line = [](const Access& access) {
        return std::pair(access.place.file, access.place.line);
      };
      return std::pair(std::min(line(of.front()), line(of.back())),
                       std::max(line(of.front()), line(of.back())));
    };
    const int step = std::min(stage_.first_step + accesses.front().barriers, stage_.last_step());
    for (Hazard& known : hazards_) {
      if (known.kind != kind || known.accesses.front().buffer != accesses.front().buffer ||
          (known.step != step && lines(known.accesses) != lines(accesses)))
        continue;
      ++known.count;
      if (step < known.step) known = {kind, step, std::move(accesses), known.count};
      return;
    }
    hazards_.push_back({kind, step, std::move(accesses)});
  }

  const Stage& stage_;
  const std::vector<Access>& log_;
  const Ordering ordering_;
  std::vector<std::vector<bool>>& written_;
  std::vector<Hazard>& hazards_;
};

}  // namespace

Checker::Checker(RunSource& source) : source_(source), written_(source.timeline().buffers.size()) {
  const std::vector<Content>& inputs = source.timeline().initial;
  for (std::size_t buffer = 0; buffer < inputs.size(); ++buffer)
    written_[buffer].assign(std::max(inputs[buffer].length, 0), true);
}

void Checker::apply(const Change& change) {
  if (change.kind == Change::Kind::swap)
    return written_[change.buffer].swap(written_[change.operand]);
  written_[change.buffer].resize(std::max(change.operand, 0));
}

std::optional<std::vector<Access>> Checker::whole_log(int stage) {
  const Stage& launch = source_.timeline().stages[stage];
  if (!launch.is_instrumented() ||
      launch.threads() * (std::ssize(launch.barriers) + 1) > most_entries)
    return std::nullopt;
  Probe probe{.threads = {{0, launch.threads()}}, .log_syncs = true};
  std::optional<Observation> seen = source_.observe(stage, probe);
  // A spin-wait may take longer in the next execution, so reserve extra entries.
  while (!seen || seen->accesses > seen->log.size()) {
    if (seen && seen->accesses > most_entries) return std::nullopt;
    if (seen) probe.capacity = static_cast<unsigned>(seen->accesses + seen->accesses / 8);
    seen = source_.rerun(stage, probe);
  }
  std::ranges::stable_sort(
      seen->log, {}, [](const Access& access) { return std::pair(access.block, access.thread); });
  return std::move(seen->log);
}

const std::vector<Hazard>& Checker::hazards() {
  const std::vector<Stage>& stages = source_.timeline().stages;
  for (; stages_done_ < std::ssize(stages); ++stages_done_) {
    source_.progress().report("Looking for bugs",
                              stages_done_ / static_cast<double>(stages.size()));
    const Stage& stage = stages[stages_done_];
    const bool refused = !stage.refusal.empty();
    const auto log = refused ? std::nullopt : whole_log(stages_done_);
    for (const Change& change : stage.changes) apply(change);
    if (refused) {
      hazards_.push_back({BugKind::bad_launch, stage.first_step});
    } else if (log) {
      LaunchChecker(stage, *log, written_, hazards_).run();
    } else {
      unchecked_ += stage.is_kernel() ? 1 : 0;
      for (const BufferUse& use : stage.uses) {
        if (!use.writes_global()) continue;
        std::vector<bool>& written = written_[use.buffer];
        written.resize(std::max<std::size_t>(written.size(), use.first + use.length));
        std::fill_n(written.begin() + use.first, use.length, true);
      }
    }
  }
  std::ranges::stable_sort(hazards_, {}, &Hazard::step);
  return hazards_;
}

}  // namespace warpwalk
