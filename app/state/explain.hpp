// Provenance in sentences, the same for the inspector and for `warpwalk why`.
#pragma once

#include <string>
#include <vector>

#include "gpu/labs/outline.hpp"
#include "gpu/trace/provenance.hpp"

namespace warpwalk {

/// "tile[3] and tile[7]", or with `values`, "tile[3] = 1 and tile[7] = 4". A long list is cut
/// short.
std::string name_reads(const Outline& outline, const std::vector<Read>& reads, bool values);

std::vector<std::string> explain_past(const Outline& outline, const Provenance& past);
std::vector<std::string> explain_future(const Outline& outline, const Chain& future);

/// The input cell of which a value is a plain copy, if it is one.
std::optional<CellId> original_of(const Provenance& past);

}  // namespace warpwalk
