// The list of keys.
#pragma once

#include "app/panels/dialogs.hpp"

namespace warpwalk {

void show_help(Dialogs& dialogs);

}  // namespace warpwalk
