// Measures the smallest size that any series lacks, so that all curves grow together.
#include "app/state/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace warpwalk {

Sweep::Sweep(const Benchmark& benchmark, Backend backend, int attempt)
    : benchmark_(&benchmark), timed_(backend == Backend::cuda), attempt_(attempt) {
  for (const BenchmarkEntry& entry : benchmark_->entries) {
    const bool traced =
        entry.kind == BenchmarkEntry::Kind::variant && &entry != benchmark_->tuned();
    if (timed_ ? entry.kind != BenchmarkEntry::Kind::pointers : traced)
      series_.push_back({&entry, {}, smallest()});
  }
}

Sweep::Series* Sweep::next() {
  Series* least = nullptr;
  for (Series& series : series_) {
    if (series.next_size > 0 && (least == nullptr || series.next_size < least->next_size))
      least = &series;
  }
  return least;
}

const Sweep::Series* Sweep::advance(Session& session) {
  for (Series* series = next(); series != nullptr; series = next()) {
    const int size = series->next_size;
    const SpeedQuery query{benchmark_, series->entry, size, attempt_};
    const Reply<SpeedQuery> reply = session.ask(query);
    if (reply.query == nullptr || *reply.query != query) return series;
    // There is no answer if the user cancelled it.
    if (reply && (reply->timing || reply->effort)) series->samples.push_back({size, *reply});
    series->next_size = !reply || reply->last || size == largest() ? 0 : size * 4;
  }
  return nullptr;
}

double Sweep::progress() const {
  const double sizes = std::log2(4.0 * largest() / smallest());
  double done = 0;
  for (const Series& series : series_)
    done += series.next_size == 0 ? 1 : std::log2(1.0 * series.next_size / smallest()) / sizes;
  return done / static_cast<double>(series_.size());
}

std::string Sweep::csv() const {
  std::string text = timed_ ? "lab,entrant,size,median_ms,least_ms,most_ms\n"
                            : "lab,entrant,size,work,depth,work_is_partial\n";
  for (const Series& series : series_) {
    for (const auto& [size, found] : series.samples) {
      text += fmt::format("{},{},{},", benchmark_->name, series.entry->name, size);
      if (timed_) {
        const Spread& seconds = found.timing->seconds;
        text += fmt::format("{:.6g},{:.6g},{:.6g}\n", seconds.median * 1e3, seconds.least * 1e3,
                            seconds.most * 1e3);
      } else {
        text += fmt::format("{},{},{}\n", found.effort->work, found.effort->depth,
                            found.effort->partial);
      }
    }
  }
  return text;
}

}  // namespace warpwalk
