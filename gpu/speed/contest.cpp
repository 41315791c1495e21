// The table of contests.
#include "gpu/speed/contest.hpp"

#include <algorithm>

#include "gpu/speed/rivals.hpp"

#ifdef WARPWALK_HAS_CUDA
#define WARPWALK_ON_CUDA(host) host
#else
#define WARPWALK_ON_CUDA(host) nullptr
#endif

namespace warpwalk {
namespace {

using Kind = Entrant::Kind;

Contest contest(const char* name, const char* lab, const char* job, Settings settings, int exponent,
                const std::vector<Entrant>& rivals) {
  Contest made{name, &find_lab(lab), job, std::move(settings), exponent};
  made.settings.set("block", "256");
  for (const Variant& variant : made.lab->variants)
    made.entrants.push_back({Kind::variant, variant.name, variant.name});
  made.entrants.insert(made.entrants.end(), rivals.begin(), rivals.end());
  made.entrants.push_back({Kind::copy, "a copy of the input"});
  for (Entrant& entrant : made.entrants) {
    if (entrant.variant.empty()) entrant.variant = made.lab->variants.front().name;
  }
  return made;
}

Entrant cub(const char* name, HostFunction host) { return {Kind::cub, name, "", host}; }
Entrant standard(const char* name, HostFunction host) { return {Kind::standard, name, "", host}; }
Entrant pointers(HostFunction host) { return {Kind::pointers, "raw pointers", "", host}; }

}  // namespace

const Entrant* Contest::find(Entrant::Kind kind) const {
  const auto found = std::ranges::find(entrants, kind, &Entrant::kind);
  return found == entrants.end() ? nullptr : &*found;
}

const Entrant* Contest::tuned() const {
  return lab->variants.back().tuned ? &entrants[lab->variants.size() - 1] : nullptr;
}

const std::vector<Contest>& all_contests() {
  const char* pairs = "u32 keys with their indices";
  static const std::vector<Contest> contests = {
      contest("bitonic", "bitonic", pairs, {{"type", "u32"}}, 24,
              {cub("cub::DeviceMergeSort", WARPWALK_ON_CUDA(by_cub::sort)),
               standard("std::stable_sort", by_library::sort),
               pointers(WARPWALK_ON_CUDA(on_pointers::bitonic))}),
      contest("radix", "radix", pairs, {{"type", "u32"}, {"bits", "4"}}, 24,
              {standard("std::stable_sort", by_library::sort)}),
      contest("scan", "scan", "an exclusive sum of i32", {}, 28,
              {cub("cub::DeviceScan", by_library::scan),
               standard("std::exclusive_scan", by_library::scan),
               pointers(WARPWALK_ON_CUDA(on_pointers::scan))}),
      contest("compact", "compact", "i32, half of them kept", {}, 28,
              {cub("cub::DeviceSelect", WARPWALK_ON_CUDA(by_cub::select)),
               standard("std::copy_if", by_standard::select),
               pointers(WARPWALK_ON_CUDA(on_pointers::compact))}),
      contest("compact-bytes", "compact", "the bytes after commas", {{"keep", "after"}}, 28,
              {cub("cub::DeviceSelect", WARPWALK_ON_CUDA(by_cub::select_bytes))}),
      contest("reduce", "reduce", "a sum of i32, in 64 bits", {}, 28,
              {cub("cub::DeviceReduce", WARPWALK_ON_CUDA(by_cub::reduce)),
               standard("std::accumulate", by_standard::reduce),
               pointers(WARPWALK_ON_CUDA(on_pointers::reduce))}),
      contest("kdtree", "kdtree", "3D points, one to a leaf",
              {{"leaf", "1"}, {"distribution", "uniform"}}, 24,
              {{Kind::cub, "a CUB sort at each level", "median", nullptr, "sort_pairs"},
               standard("std::nth_element", by_standard::kdtree)}),
      contest("sah", "sah", "a generated scene", {}, 20, {}),
      contest("grid", "grid", "generated points", {}, 24, {})};
  return contests;
}

const Contest& contest_of(const Lab& lab) {
  return *std::ranges::find(all_contests(), lab.name, &Contest::name);
}

}  // namespace warpwalk
