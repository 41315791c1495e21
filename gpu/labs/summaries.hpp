// One sentence about the final result of each lab.
#pragma once

#include "gpu/model/run_source.hpp"

namespace warpwalk {

std::string summarize_sort(RunSource& run, const Settings& settings);
std::string summarize_scan(RunSource& run, const Settings& settings);
std::string summarize_compaction(RunSource& run, const Settings& settings);
std::string summarize_reduction(RunSource& run, const Settings& settings);
std::string summarize_product(RunSource& run, const Settings& settings);
std::string summarize_kdtree(RunSource& run, const Settings& settings);
std::string summarize_sah(RunSource& run, const Settings& settings);
std::string summarize_grid(RunSource& run, const Settings& settings);

}  // namespace warpwalk
