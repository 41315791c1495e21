// The parts of warpwalk bench that time the app itself, in wall-clock time.
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "app/cli/bench.hpp"
#include "app/views/offscreen.hpp"
#include "app/views/registry.hpp"
#include "app/worker/queries/warp.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

template <class Work>
double milliseconds_of(Work work) {
  const Clock::time_point start = Clock::now();
  work();
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

bool is_spatial(const Lab& lab) {
  const InputKind kind = lab.wants(lab.resolve({}));
  return kind == InputKind::points || kind == InputKind::triangles;
}

int usual_exponent(const Benchmark& benchmark) { return std::min(benchmark.exponent, 24); }
int largest_exponent(const Benchmark& benchmark) {
  const Lab& lab = *benchmark.lab;
  return is_spatial(lab) || !lab.square_inputs.empty() ? benchmark.exponent : 28;
}

Spec spec_at(const BenchReport& bench, const Lab& lab, const Variant& variant, int exponent) {
  Spec spec{&open_source(lab.name), {{"variant", variant.name}, {"block", "256"}}};
  spec.given.set("size", std::to_string(bench.size_for(lab, spec.given, exponent)));
  return spec;
}

Json row_of(const Spec& spec, double milliseconds) {
  return {{"lab", spec.source->name},
          {"variant", spec.given.text("variant")},
          {"size", spec.given.whole("size")},
          {"ms", milliseconds}};
}

/// `more` adds to the row, and `note` to its text.
void report_median(BenchReport& bench, const char* part, const Spec& spec, const Offscreen& screen,
                   std::vector<double> times, const Json& more = Json::object(),
                   const std::string& note = {}) {
  const Spread spread = spread_of(std::move(times));
  Json row = row_of(spec, spread.median);
  row.update({{"display", screen.path()}, {"slowest_ms", spread.most}});
  row.update(more);
  bench.report(
      part, row,
      fmt::format("median; the slowest took {:.3f}, by {}{}", spread.most, screen.path(), note));
}

/// For each frame, one of the launches that go over the whole input. They are in order, as
/// when the run is played, and a short run is played several times.
std::vector<const Stage*> launches_of_frames(const Spec& spec, const Timeline& timeline,
                                             int frames) {
  std::vector<const Stage*> launches;
  for (const Stage& stage : timeline.stages) {
    if (stage.threads() * 2 >= spec.given.whole("size") && !stage.unordered)
      launches.push_back(&stage);
  }
  std::vector<const Stage*> chosen(frames);
  const auto count = static_cast<int>(launches.size());
  for (int frame = 0; frame < frames && count > 0; ++frame)
    chosen[frame] = launches[count < frames ? frame % count : frame * count / frames];
  return chosen;
}

/// Makes the next frame run exactly this launch: no earlier one is left to run, and no checkpoint
/// has its result.
struct BeforeLaunchQuery {
  using Answer = bool;
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::step;

  int first_step;

  bool operator==(const BeforeLaunchQuery&) const = default;
  Answer answer(QueryContext& context) const {
    if (context.step >= first_step) return false;
    dynamic_cast<Replay&>(context.source()).stop_before(context.timeline().stage_index(first_step));
    return true;
  }
};

/// A frame with no launch turns the camera at the end of the run.
std::vector<double> time_frames(Offscreen& screen, State& state,
                                const std::vector<const Stage*>& launches) {
  std::vector<double> times;
  for (const Stage* stage : launches) {
    state.playback.go_to(stage != nullptr ? stage->first_step - 1 : Playback::end);
    screen.draw(state, 0, [stage](Frame& frame) {
      if (stage != nullptr) frame.session.ask(BeforeLaunchQuery{stage->first_step});
    });
    if (stage != nullptr) {
      state.playback.go_to(stage->last_step());
    } else {
      state.camera.orbit({0.05F, 0});
    }
    times.push_back(milliseconds_of([&] { screen.draw(state); }));
  }
  return times;
}

/// The device's time for each launch alone, in ms.
struct LaunchTimesQuery {
  using Answer = std::vector<double>;
  static constexpr Priority priority = Priority::detail;
  static constexpr Validity validity = Validity::run;

  std::vector<const Stage*> launches;

  bool operator==(const LaunchTimesQuery&) const = default;
  Answer answer(QueryContext& context) const {
    Answer times;
    for (const Stage* stage : launches) {
      const int index = stage != nullptr ? context.timeline().stage_index(stage->first_step) : -1;
      times.push_back(index >= 0 ? context.source().time(index) * 1e3 : 0);
    }
    return times;
  }
};

/// The space view or the array view, each other default view, and then all of those together.
std::vector<ViewSet> views_to_time(const RunInfo& run_info, const char* first) {
  std::vector<ViewSet> sets = {{first}};
  const ViewSet defaults = default_views(run_info);
  for (const std::string& view : defaults) {
    if (view != first) sets.push_back({view});
  }
  if (defaults.size() > 1) sets.push_back(defaults);
  return sets;
}

void report_frames(BenchReport& bench, const Lab& lab, int exponent, int frames) {
  const Spec spec = spec_at(bench, lab, lab.variants.front(), exponent);
  Offscreen screen(bench.device(), {1920, 1080}, bench.options.display, false);
  State state{.spec = spec};
  const RunInfo& run_info = screen.open(state);
  const std::vector<const Stage*> launches = launches_of_frames(spec, *run_info.timeline, frames);
  const ViewSet turned{"space"};
  std::vector<std::pair<ViewSet, std::vector<double>>> rows;
  for (const ViewSet& views : views_to_time(run_info, is_spatial(lab) ? "space" : "array")) {
    state.views = views;
    rows.emplace_back(
        views,
        time_frames(screen, state, views == turned ? std::vector<const Stage*>(frames) : launches));
  }
  // This comes last, because it leaves checkpoints that would change the frames' work.
  Spread launch{};
  screen.draw(state, 0, [&](Frame& frame) {
    if (const auto times = frame.session.ask(LaunchTimesQuery{launches}))
      launch = spread_of(*times);
  });
  for (auto& [views, times] : rows) {
    const std::string names = fmt::format("{}", fmt::join(views, ","));
    const Spread own = views == turned ? Spread{} : launch;
    report_median(bench, "frames", spec, screen, std::move(times),
                  {{"view", names}, {"launch_ms", own.median}, {"slowest_launch_ms", own.most}},
                  views == turned ? "; a turn of the space view"
                                  : fmt::format("; {}; the launch alone {:.3f}, at most {:.3f}",
                                                names, own.median, own.most));
  }
}

void report_most(BenchReport& bench, const char* part, const Spec& spec,
                 std::vector<double> times) {
  const Spread spread = spread_of(std::move(times));
  Json row = row_of(spec, spread.most);
  row["median_ms"] = spread.median;
  bench.report(part, row, fmt::format("the median is {:.3f}", spread.median));
}

/// Seeks to each step that `next` gives.
template <class Next>
void report_slowest(BenchReport& bench, const char* part, const Spec& spec, int count, Next next) {
  Progress progress;
  RunAnalysis analysis(start_run(spec, bench.device(), progress));
  RunSource& source = analysis.source();
  // The first run may have put off its launches.
  source.seek(analysis.timeline().steps());
  bench.device().synchronize();
  std::vector<double> times;
  for (int seek = 0; seek < count; ++seek) {
    const int step = next(seek, analysis.timeline().steps());
    times.push_back(milliseconds_of([&] {
      source.seek(step);
      bench.device().synchronize();
    }));
  }
  report_most(bench, part, spec, std::move(times));
}

}  // namespace

/// A frame is one launch over the whole input and the views of it, or a turn of the space view.
void bench_frames(BenchReport& bench, const Benchmark& benchmark) {
  const Lab& lab = *benchmark.lab;
  const bool is_product = !lab.square_inputs.empty();
  // A matrix product has one launch, and at 8,192 a side it takes so long that few frames must do.
  report_frames(bench, lab, largest_exponent(benchmark), is_product ? 9 : 40);
  if (is_product && bench.on_gpu() && !bench.options.size) report_frames(bench, lab, 26, 3);
}

/// A new seed makes the input again, and draws the default views as the window does. The clock then
/// runs on until every launch of the run has run.
void bench_changes(BenchReport& bench, const Benchmark& benchmark) {
  const Spec spec =
      spec_at(bench, *benchmark.lab, benchmark.lab->variants.front(), usual_exponent(benchmark));
  Offscreen screen(bench.device(), {1920, 1080}, bench.options.display, false);
  State state{.spec = spec};
  screen.draw_first_picture(state);
  screen.draw(state);
  std::vector<double> first;
  std::vector<double> whole;
  for (int seed = 2; seed < 9; ++seed) {
    state.spec.change("seed", std::to_string(seed));
    first.push_back(milliseconds_of([&] { screen.draw_first_picture(state); }));
    whole.push_back(first.back() + milliseconds_of([&] { screen.draw(state); }));
  }
  const Spread spread = spread_of(std::move(first));
  const double recorded = spread_of(std::move(whole)).median;
  Json row = row_of(spec, spread.median);
  row.update({{"display", screen.path()}, {"slowest_ms", spread.most}, {"recorded_ms", recorded}});
  bench.report(
      "changes", row,
      fmt::format("median; the slowest took {:.3f}, by {}; the whole run is there after {:.3f}",
                  spread.most, screen.path(), recorded));
}

void bench_seeks(BenchReport& bench, const Benchmark& benchmark) {
  for (const Variant& variant : benchmark.lab->variants) {
    if (variant.tuned && !bench.on_gpu()) continue;
    std::mt19937 random(1);
    report_slowest(bench, "seeks",
                   spec_at(bench, *benchmark.lab, variant, usual_exponent(benchmark)), 60,
                   [&](int seek, int steps) {
                     return seek < 2 ? seek * steps : static_cast<int>(random() % (steps + 1));
                   });
  }
}

/// After a jump, and the work that a paused window does then, it steps back with no pause. A step's
/// time includes the work ahead that the next step has to wait for.
void bench_back_steps(BenchReport& bench, const Benchmark& benchmark) {
  constexpr int most_steps = 60;
  const Spec spec =
      spec_at(bench, *benchmark.lab, benchmark.lab->variants.front(), largest_exponent(benchmark));
  Progress progress;
  const std::unique_ptr<RunSource> source = start_run(spec, bench.device(), progress);
  const int steps = source->timeline().steps();
  for (const int from : {steps, steps / 2}) {
    source->seek(from);
    bench.device().synchronize();
    const double pause = milliseconds_of([&] {
      while (source->work_ahead(from)) {
      }
    });
    std::vector<double> times;
    for (int step = from - 1; step >= std::max(from - most_steps, 0); --step) {
      times.push_back(milliseconds_of([&] {
        source->seek(step);
        source->work_ahead(step);
        bench.device().synchronize();
      }));
    }
    if (times.empty()) continue;
    const Spread spread = spread_of(std::move(times));
    const char* place = from == steps ? "end" : "middle";
    Json row = row_of(spec, spread.most);
    row.update({{"median_ms", spread.median}, {"from", place}, {"ahead_ms", pause}});
    bench.report("back-steps", row,
                 fmt::format("from the {}; the median is {:.3f}, after {:.3f} of work ahead", place,
                             spread.median, pause));
  }
}

/// A step finds the warp's lines, its variables and every buffer there. It goes forwards over the
/// first lines of the first steps, and then back, so it also enters launches from both ends.
void bench_line_steps(BenchReport& bench, const Benchmark& benchmark) {
  constexpr int most_steps = 40;
  constexpr int most_lines = 8;
  for (const Variant& variant : benchmark.lab->variants) {
    if (variant.tuned) continue;
    Spec spec{&open_source(benchmark.lab->name), {{"variant", variant.name}}};
    spec.given.set("size", spec.settings().text("size"));
    Progress progress;
    const std::unique_ptr<RunSource> source = start_run(spec, bench.device(), progress);
    const int steps = std::min(source->timeline().steps(), most_steps);
    std::vector<double> times;
    for (int move = 0; move < 2 * steps * most_lines; ++move) {
      const int along = std::min(move, 2 * steps * most_lines - 1 - move);
      const Position at(along / most_lines + 1, {.line = along % most_lines + 1});
      if (!why_no_lines(source->run_info(), at.step).empty()) continue;
      times.push_back(milliseconds_of([&] {
        const auto lines = source->warp_lines(at.step, 0, 0);
        if (const int row = row_at(*lines, at.step, at.line->line); row >= 0) lines->variables(row);
        for (const int buffer : source->timeline().buffers_at(at.step)) source->view(at, buffer);
        bench.device().synchronize();
      }));
    }
    if (!times.empty()) report_most(bench, "line-steps", spec, std::move(times));
  }
}

void bench_whys(BenchReport& bench, const Benchmark& benchmark) {
  if (std::ranges::count(benchmark.lab->results, "index") == 0) return;
  for (const Variant& variant : benchmark.lab->variants) {
    if (variant.tuned) continue;
    const Spec spec = spec_at(bench, *benchmark.lab, variant, usual_exponent(benchmark));
    Progress progress;
    RunAnalysis analysis(start_run(spec, bench.device(), progress));
    const CellId key{analysis.timeline().primary, spec.given.whole("size") / 3};
    const double milliseconds = milliseconds_of(
        [&] { trace_back(analysis.tracer(), analysis.timeline().steps(), key, 100'000); });
    bench.report("whys", row_of(spec, milliseconds), "");
  }
}

}  // namespace warpwalk
