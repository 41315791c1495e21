// A lesson as slides in a PDF, with real text.
#pragma once

#include <string>

#include "app/lessons/lesson.hpp"
#include "app/views/offscreen.hpp"

namespace warpwalk {

/// Each page is a slide of the step at which it ends. A question's answer is the next slide.
void export_lesson_pdf(const Lesson& lesson, const std::string& path, Offscreen& screen,
                       Device& device, Progress& progress);

}  // namespace warpwalk
