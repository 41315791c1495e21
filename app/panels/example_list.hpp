// The dialog that offers the example programs.
#pragma once

#include "app/panels/dialogs.hpp"

namespace warpwalk {

void offer_examples(Dialogs& dialogs);

}  // namespace warpwalk
