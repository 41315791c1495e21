// warpwalk bench: the times of frames, seeks and provenance.
#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "app/cli/json.hpp"
#include "app/cli/request.hpp"
#include "app/views/offscreen.hpp"
#include "gpu/runtime/format.hpp"

namespace warpwalk {
namespace {

constexpr int frame_count = 40;
constexpr int seek_count = 60;

template <class Work>
double milliseconds_of(Work work) {
  const Clock::time_point start = Clock::now();
  work();
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double median_of(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

class Bench {
 public:
  explicit Bench(const Options& options)
      : options_(options), chosen_(choose_device(options.device)) {}

  void measure(const Lab& lab) {
    const InputKind kind = lab.wants(lab.resolve({}));
    const bool spatial = kind == InputKind::points || kind == InputKind::triangles;
    const int usual = kind == InputKind::triangles ? 20 : 24;
    frames(spec_at(lab, lab.variants.front().name, spatial ? usual : 28), spatial);
    for (const Variant& variant : lab.variants) seeks_and_why(spec_at(lab, variant.name, usual));
  }

  Json json() const {
    return {{"gpu", chosen_.device->name()},
            {"results", Json::array()},
            {"frames", frames_},
            {"seeks", seeks_},
            {"whys", whys_}};
  }

 private:
  /// A CPU gets 256 times less to do.
  Spec spec_at(const Lab& lab, const std::string& variant, int exponent) const {
    Spec spec{&lab, {{"variant", variant}, {"block", "256"}}};
    const int largest = largest_size(lab, lab.resolve(spec.given), chosen_.device->free_bytes());
    const int size = 1 << (chosen_.device->backend() == Backend::cuda ? exponent : exponent - 8);
    spec.given.set("size", options_.size.value_or(std::to_string(std::min(size, largest))));
    return spec;
  }

  void report(Json& rows, const char* what, const Spec& spec, double milliseconds,
              Json more) const {
    const Settings settings = spec.lab->resolve(spec.given);
    rows.push_back({{"lab", spec.lab->name},
                    {"variant", settings.text("variant")},
                    {"size", settings.whole("size")},
                    {"display", path_},
                    {"ms", milliseconds}});
    rows.back().update(more);
    if (options_.json) return;
    fmt::print("{:<8}{:<14}{:>12}  {:<14}{:>10.2f} ms ", spec.lab->name, settings.text("variant"),
               format_count(settings.whole("size")), what, milliseconds);
    for (const auto& item : more.items())
      fmt::print(" {} {:.2f}", item.key(), item.value().get<double>());
    fmt::print("\n");
  }

  /// A frame is one launch over the whole input and the array view of it, or a turn of the space
  /// view.
  void frames(const Spec& spec, bool spatial) {
    Offscreen screen(*chosen_.device, {1920, 1080}, options_.display, false);
    path_ = screen.path();
    State state{.spec = spec, .views = ViewSet().with(spatial ? View::space : View::array, true)};
    const Outline& outline = screen.open(state);
    const std::int64_t size = outline.settings.whole("size");
    std::vector<const Stage*> launches;
    for (const Stage& stage : outline.script->stages) {
      if (stage.threads() * 2 >= size && !stage.unordered) launches.push_back(&stage);
    }
    std::vector<double> times;
    for (int frame = 0; frame < frame_count; ++frame) {
      const Stage* stage =
          spatial || launches.empty() ? nullptr : launches[frame * launches.size() / frame_count];
      state.playback.go_to(stage != nullptr ? stage->first_step - 1 : Playback::end);
      screen.draw(state);
      if (stage != nullptr) state.playback.go_to(stage->last_step());
      state.camera.orbit({0.05F, 0});
      times.push_back(milliseconds_of([&] { screen.draw(state); }));
    }
    report(frames_, "median frame", spec, median_of(times),
           {{"slowest_ms", std::ranges::max(times)}});
  }

  void seeks_and_why(const Spec& spec) {
    Progress progress;
    Experiment experiment(*chosen_.device, progress, {spec.lab, spec.given});
    const Script& script = experiment.script();
    std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): every run makes the same seeks.
    std::vector<double> times;
    for (int seek = 0; seek < seek_count; ++seek) {
      const int step =
          seek < 2 ? seek * script.steps() : static_cast<int>(random() % (script.steps() + 1));
      times.push_back(milliseconds_of([&] {
        experiment.timeline().seek(step);
        chosen_.device->synchronize();
      }));
    }
    report(seeks_, "slowest seek", spec, std::ranges::max(times),
           {{"median_ms", median_of(times)}});

    if (script.find(Role::tags) < 0) return;
    const CellId key{0, script.length(script.steps(), 0) / 3};
    report(whys_, "why of a key", spec,
           milliseconds_of([&] { trace_back(experiment.tracer(), script.steps(), key, 100'000); }),
           Json::object());
  }

  const Options& options_;
  ChosenDevice chosen_;
  std::string path_;
  Json frames_ = Json::array();
  Json seeks_ = Json::array();
  Json whys_ = Json::array();
};

}  // namespace

int bench_command(const Options& options) {
  const Lab* only = options.source.empty() ? nullptr : &find_lab(options.source);
  Bench bench(options);
  for (const Lab& lab : all_labs()) {
    if (only == nullptr || only == &lab) bench.measure(lab);
  }
  if (options.json) print_json(bench.json());
  return 0;
}

}  // namespace warpwalk
