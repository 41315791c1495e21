// Stores the last frame's controls in drawing order, with one list for each level of `FocusTrap`.
#include "app/ui/focus.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "app/ui/draw.hpp"

namespace warpwalk::ui {
namespace {

struct Layer {
  std::vector<unsigned> controls;
  unsigned focus = 0;
};

std::vector<Layer> layers(1);
std::size_t trap_depth = 0;
std::size_t top_layer = 0;
FocusKey focus_key = FocusKey::none;
std::optional<Rect> arrived_at;

}  // namespace

void move_focus(FocusKey key) {
  while (layers.size() > 1 && layers.back().controls.empty()) layers.pop_back();
  // A list that Enter opened has the focus at once.
  if (layers.size() - 1 > top_layer && layers[top_layer].focus != 0)
    layers.back().focus = layers.back().controls.front();
  top_layer = layers.size() - 1;
  if (top_layer > 0 && key == FocusKey::up) key = FocusKey::previous;
  if (top_layer > 0 && key == FocusKey::down) key = FocusKey::next;

  auto& [controls, focus] = layers.back();
  const std::ptrdiff_t count = std::ssize(controls);
  const std::ptrdiff_t at = std::ranges::find(controls, focus) - controls.begin();
  if (at == count || key == FocusKey::leave) focus = 0;
  if (count > 0 && key == FocusKey::next) focus = controls[at == count ? 0 : (at + 1) % count];
  if (count > 0 && key == FocusKey::previous) focus = controls[(at + count - 1) % count];
  for (Layer& layer : layers) layer.controls.clear();
  focus_key = key;
  arrived_at.reset();
}

bool has_focus() { return layers[top_layer].focus != 0; }
const Rect* new_focus() { return arrived_at ? &*arrived_at : nullptr; }

Focus focusable(unsigned id, Rect box) {
  layers.resize(std::max(layers.size(), trap_depth + 1));
  layers[trap_depth].controls.push_back(id);
  if (trap_depth != top_layer || layers[top_layer].focus != id) return {};
  draw::outline(box.inset(-2, -2), theme::read, theme::radius + 1, 2);
  if (focus_key == FocusKey::next || focus_key == FocusKey::previous) arrived_at = box;
  return {true, focus_key == FocusKey::enter,
          focus_key == FocusKey::up     ? 1
          : focus_key == FocusKey::down ? -1
                                        : 0};
}

FocusTrap::FocusTrap() { ++trap_depth; }
FocusTrap::~FocusTrap() { --trap_depth; }

}  // namespace warpwalk::ui
