// Collects the names and boxes of the controls while a frame is drawn.
#include "app/ui/control_list.hpp"

#include <fmt/core.h>
#include <imgui.h>

#include <cstdlib>

#include "app/io/files.hpp"

namespace warpwalk::ui {
namespace {

ControlList* active_list = nullptr;

/// A name must not contain the separators of scopes and of lines.
std::string path_part(std::string_view name) {
  std::string part(name);
  std::ranges::replace_if(
      part, [](char letter) { return letter == '/' || letter == '\n'; }, ' ');
  return '/' + part;
}

}  // namespace

ControlList::ControlList() {
  if (const char* path = std::getenv("WARPWALK_CONTROLS"); path != nullptr && *path != '\0') {
    path_ = path;
    active_list = this;
  }
}

ControlList::~ControlList() { active_list = nullptr; }

void ControlList::push_scope(std::string_view name) {
  if (active_list != nullptr) active_list->scope_ += path_part(name);
}

void ControlList::pop_scope() {
  if (active_list != nullptr) active_list->scope_.resize(active_list->scope_.rfind('/'));
}

void ControlList::add(std::string_view name, Rect box) {
  if (active_list == nullptr) return;
  const float scale = ImGui::GetIO().DisplayFramebufferScale.x;
  active_list->lines_ +=
      fmt::format("{:.0f} {:.0f} {:.0f} {:.0f} {}{}\n", box.left * scale, box.top * scale,
                  box.right * scale, box.bottom * scale, active_list->scope_, path_part(name));
}

void ControlList::end_frame() {
  if (lines_ == previous_ && lines_ != written_) write_file(path_, written_ = lines_);
  previous_ = std::exchange(lines_, {});
}

}  // namespace warpwalk::ui
