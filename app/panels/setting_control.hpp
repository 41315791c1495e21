// The control for one setting, which follows from its declaration.
#pragma once

#include "app/views/frame.hpp"

namespace warpwalk {

/// Draws it at the top of `area`, cuts that much off, and applies what the user does to the spec.
void draw_setting(Frame& frame, Rect& area, const Setting& setting);

/// The row above a control: its name, which explains the control when the mouse rests on it.
Rect draw_control_label(Rect& area, std::string_view title, std::string_view help);

}  // namespace warpwalk
