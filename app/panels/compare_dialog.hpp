// The dialogs that choose what a run is compared with, and what to do with a file of arrays.
#pragma once

#include <string>

#include "app/panels/dialogs.hpp"

namespace warpwalk {

/// Asks for a buffer, a step and a tolerance, and then for a file of expected values or another
/// run. If `path` is not empty, it is the file of expected values.
void offer_comparison(Dialogs& dialogs, const State& state, const Session& session,
                      const std::string& path = "");

/// Asks whether a .npy or .npz is to be opened, given to the lab, or compared with a buffer.
void offer_uses_of_arrays(Dialogs& dialogs, const Session& session, const std::string& path);

}  // namespace warpwalk
