// The control for one setting, chosen from its declaration.
#pragma once

#include "app/views/frame.hpp"

namespace warpwalk {

/// Draws it at the top of `area`, removes the used height, and applies the user's change to the
/// spec.
void draw_setting(Frame& frame, Rect& area, const Setting& setting);

/// Draws the label above a control, with `help` as its tooltip. Returns the rest of the row.
Rect draw_control_label(Rect& area, std::string_view title, std::string_view help);

}  // namespace warpwalk
