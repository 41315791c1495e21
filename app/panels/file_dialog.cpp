// Lists a folder, and takes a click or a typed path.
#include "app/panels/file_dialog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "app/io/files.hpp"
#include "app/ui/events.hpp"
#include "app/ui/widgets.hpp"

namespace warpwalk {

namespace fs = std::filesystem;

FileDialog::FileDialog(std::string title, const fs::path& folder, std::string suggested,
                       bool appends)
    : title_(std::move(title)),
      saving_(!suggested.empty()),
      appends_(appends),
      name_(std::move(suggested)) {
  enter(folder);
  // The desktop's dialog would ask whether to replace a file that is never replaced.
  if (!appends_ && DesktopFileDialog::may_exist())
    desktop_.emplace(title_, folder_, name_, Events::request_frames);
}

void FileDialog::enter(const fs::path& folder) {
  std::error_code error;
  folder_ = fs::weakly_canonical(folder, error);
  entries_.clear();
  for (fs::directory_iterator at(folder_, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    std::error_code ignored;
    const std::string name = at->path().filename().string();
    if (!name.starts_with('.')) entries_.push_back({name, at->is_directory(ignored)});
  }
  std::ranges::sort(entries_, {}, [](const Entry& entry) {
    return std::pair(!entry.is_folder, lower_case(entry.name));
  });
  if (folder_.has_relative_path()) entries_.insert(entries_.begin(), {"..", true});
  warning_ = error ? fmt::format("Cannot list this folder: {}.", error.message()) : "";
  scroll_ = 0;
}

FileDialog::Outcome FileDialog::choose(const std::string& name) {
  const char* home = std::getenv("HOME");
  const fs::path path =
      name.starts_with("~/") && home != nullptr ? fs::path(home) / name.substr(2) : folder_ / name;
  std::error_code ignored;
  focus_ = true;
  if (fs::is_directory(path, ignored)) {
    enter(path);
    if (!saving_) name_.clear();
    return {};
  }
  name_ = name;
  if (!saving_ || appends_ || !fs::exists(path, ignored) || std::exchange(warned_of_, path) == path)
    return {true, path};
  warning_ = "That file exists. Save again to replace it.";
  return {};
}

std::optional<std::string> FileDialog::draw_entries(Rect list) {
  constexpr float row_height = 26;
  draw::fill(list, theme::canvas, theme::radius);
  list = list.inset(4, 4);
  ui::scroll(list, scroll_, static_cast<double>(entries_.size()),
             std::floor(list.height() / row_height), 3);
  std::optional<std::string> clicked;
  for (auto index = static_cast<std::size_t>(scroll_);
       index < entries_.size() && list.height() >= row_height; ++index) {
    const Entry& entry = entries_[index];
    const Rect row = list.cut_top(row_height);
    const ui::Pointer pointer = ui::control(std::to_string(index), row);
    if (pointer.hovered) draw::fill(row, theme::control, theme::cell_radius);
    draw::text_in(row.inset(10, 0), Font::control, entry.is_folder ? theme::secondary : theme::text,
                  entry.name + (entry.is_folder ? " /" : ""));
    if (pointer.clicked) clicked = entry.name;
  }
  return clicked;
}

FileDialog::Outcome FileDialog::wait_for_desktop(Rect box) {
  const std::optional<DesktopFileDialog::Answer> answer = desktop_->answer();
  if (!answer) {
    Rect row = box.cut_bottom(theme::control_height);
    const bool cancelled = ui::button("Cancel", row.cut_right(80));
    draw::text_in(row, Font::label, theme::muted, "Choose a file in the other window.");
    return {cancelled};
  }
  desktop_.reset();
  if (answer->path) folder_ = answer->path->parent_path();
  return {answer->was_shown, answer->path};
}

FileDialog::Outcome FileDialog::draw(Rect box) {
  draw::text_in(box.cut_top(28), Font::title, theme::text, title_);
  if (desktop_) return wait_for_desktop(box);
  draw::text_in(box.cut_top(30), Font::label, warning_.empty() ? theme::muted : theme::number,
                warning_.empty() ? folder_.string() : warning_);
  Rect row = box.cut_bottom(theme::control_height);
  box.cut_bottom(12);
  std::optional<std::string> chosen = draw_entries(box);
  if (ui::button("Cancel", row.cut_right(80))) return {true};
  row.cut_right(8);
  if (ui::button(saving_ ? "Save" : "Open", row.cut_right(80)) && !name_.empty()) chosen = name_;
  row.cut_right(8);
  if (const auto typed = ui::text_field(
          "name", row, name_,
          {.hint = "A name, or a full path", .focus = std::exchange(focus_, false)})) {
    name_ = *typed;
    if (!ui::is_mouse_down()) chosen = typed;
  }
  return chosen ? choose(*chosen) : Outcome();
}

}  // namespace warpwalk
