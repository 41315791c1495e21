// What all labs have in common.
#include "gpu/labs/lab.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {

Settings InputSetup::variant_settings() const {
  Settings all = settings;
  for (const auto& [name, value] : derived.all()) all.set(name, value);
  return all;
}

int StepFacts::number(int nth) const { return static_cast<int>(stage->numbers.at(nth)); }

const BufferUse& StepFacts::array(int nth) const { return stage->uses.at(nth); }

int RunBuffers::find(const char* name) const {
  if (const int buffer = timeline().find(name); buffer >= 0) return buffer;
  throw MissingResult(
      fmt::format("The result must be in a buffer called {}, but there is none.", name));
}

std::string RunBuffers::text(const char* name, std::int64_t cell) const {
  const int buffer = find(name);
  source_.settled_view(timeline().steps(), buffer);
  const Value value = source_.read(timeline().steps(), buffer, static_cast<int>(cell), 1).at(0);
  return value.is_unwritten() ? "unwritten" : value.text(timeline().buffers[buffer].type);
}

void RunBuffers::download(const BufferView& view,
                          const std::function<void*(std::size_t)>& grow_to) const {
  constexpr std::size_t piece = std::size_t{16} << 20;
  for (std::size_t done = 0; done < view.bytes(); done += piece) {
    pace(done, view.bytes());
    const std::size_t end = std::min(done + piece, view.bytes());
    source_.device().download(static_cast<char*>(grow_to(end)) + done, view.data + done,
                              end - done);
  }
}

std::int64_t Lab::elements_of(std::int64_t size) const {
  return square_inputs.empty() ? size : size * size;
}

std::int64_t Lab::size_of(std::int64_t elements) const {
  return square_inputs.empty() ? elements : static_cast<std::int64_t>(std::sqrt(elements));
}

const Setting* Lab::find_setting(std::string_view setting) const {
  const auto found = std::ranges::find(settings, setting, &Setting::name);
  return found == settings.end() ? nullptr : &*found;
}

const Setting& Lab::require_setting(std::string_view setting) const {
  if (const Setting* found = find_setting(setting)) return *found;

  std::vector<std::string> names(settings.size());
  std::ranges::transform(settings, names.begin(), &Setting::name);
  throw BadInput(
      fmt::format("{} has no setting called '{}'. It has {}.", name, setting, listed(names)));
}

int Lab::smallest_block(std::string_view variant) const {
  const auto found = std::ranges::find(variants, variant, &Variant::name);
  return found != variants.end() && found->uses_warps ? warp_size : 2;
}

Settings Lab::resolve(const Settings& given) const {
  Settings resolved;
  for (const Setting& setting : settings) resolved.set(setting.name, setting.fallback);
  for (const Variant& variant : variants) {
    if (!given.has("variant") || given.text("variant") != variant.name) continue;
    for (const auto& [key, text] : variant.defaults.all()) resolved.set(key, text);
  }
  for (const auto& [key, text] : given.all())
    resolved.set(key, require_setting(key).validate(text));
  if (resolved.whole("block") < smallest_block(resolved.text("variant"))) {
    throw BadInput(fmt::format("The variant {} uses whole warps, so block must be {} or more.",
                               resolved.text("variant"), warp_size));
  }
  return resolved;
}

std::vector<Setting> lab_settings(const std::vector<Variant>& variants, int size, int block,
                                  std::vector<std::string> distributions,
                                  const std::vector<Setting>& more) {
  std::vector<std::string> names;
  std::string help = "Which kernels run.";
  for (const Variant& variant : variants) {
    names.push_back(variant.name);
    help += fmt::format("\n{}: {}", variant.name, variant.summary);
  }
  using Kind = Setting::Kind;
  std::vector<Setting> settings = {
      choice("variant", "Variant", help, names),
      {"size",
       "Size",
       "How many elements to generate.",
       Kind::count,
       std::to_string(size),
       {},
       1,
       max_size},
      {"block",
       "Block",
       "The threads in each block.",
       Kind::power_of_two,
       std::to_string(block),
       {},
       2,
       1024},
      choice("distribution", "Distribution", "The shape of the generated input.",
             std::move(distributions)),
      {"seed",
       "Seed",
       "The same seed gives the same input, on any device.",
       Kind::seed,
       "1",
       {},
       0,
       4294967295.0}};
  for (Setting& setting : settings)
    setting.generates = setting.name != "variant" && setting.name != "block";
  settings[2].suited = [](int cells, int usual) {
    // Blocks grow once there would be more than 128 of them, to a size that keeps a GPU busy.
    return std::max(usual, static_cast<int>(std::min(std::bit_ceil((cells + 127U) / 128), 256U)));
  };
  if (variants.back().tuned)
    settings[2].applies = std::not_fn(when("variant", variants.back().name));
  settings.insert(settings.end(), more.begin(), more.end());
  Setting& order =
      settings.emplace_back(choice("thread-order", "Thread order",
                                   "The order in which the CPU runs threads. Shuffled uses the "
                                   "seed, and interleaves them. A GPU chooses its own order.",
                                   {"forwards", "backwards", "shuffled"}));
  order.cpu_only = true;
  order.applies_to = [](const Timeline& timeline) { return timeline.depends_on_thread_order; };
  return settings;
}

}  // namespace warpwalk
