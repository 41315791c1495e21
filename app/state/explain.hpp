// Provenance in sentences, the same for the inspector and for `warpwalk why`.
#pragma once

#include <string>
#include <vector>

#include "gpu/analysis/provenance.hpp"
#include "gpu/model/run_info.hpp"

namespace warpwalk {

/// "tile[3]", or "bodies[3].mass" for a field above -1. With `with_block`, a shared cell's block
/// too.
std::string name_cell(const RunInfo& run_info, int step, CellId cell, int field, bool with_block);
/// The value of that field, or of the whole cell for -1.
std::string field_text(const BufferInfo& info, const Value& value, int field);

/// "tile[3] and tile[7]", or with `values`, "tile[3] = 1 and tile[7] = 4". A long list is cut
/// short.
std::string name_reads(const RunInfo& run_info, const std::vector<Read>& reads, bool values);
/// The same for `Write::decided_by`, whose length may not be known.
std::string name_deciders(const RunInfo& run_info, const Write& write, bool values);

std::vector<std::string> explain_past(const RunInfo& run_info, const Provenance& past);
std::vector<std::string> explain_future(const RunInfo& run_info, const Chain& future);

/// The input cell of which a value is a plain copy, if it is one.
std::optional<CellId> original_of(const Provenance& past);

}  // namespace warpwalk
