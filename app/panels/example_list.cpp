// Draws a row for each example, and opens the one that is clicked.
#include "app/panels/example_list.hpp"

#include "app/sources/programs/examples.hpp"
#include "app/ui/widgets.hpp"

namespace warpwalk {

void offer_examples(Dialogs& dialogs) {
  constexpr float row_height = 42;
  const auto rows = static_cast<float>(all_examples().size());
  dialogs.show("Example programs", {560, 110 + row_height * rows}, [](State& state, Rect box) {
    draw::text_in(box.cut_bottom(22), Font::label, theme::muted,
                  "Each is plain CUDA. Edit, above its source, saves a copy of your own.");
    for (const Example& example : all_examples()) {
      Rect row = box.cut_top(row_height).inset(0, 3);
      const ui::Pointer pointer = ui::control(example.name, row);
      draw::fill(row, pointer.hovered ? theme::rule : theme::control, theme::radius);
      row = row.inset(12, 0);
      draw::text_in(row.cut_left(220), Font::strong, theme::text, example.title);
      draw::text_in(row, Font::control, theme::secondary,
                    example.summary.substr(0, example.summary.size() - 1));
      if (!pointer.clicked) continue;
      state.attempt([&] { state.switch_to(open_source(example.name)); });
      return true;
    }
    return false;
  });
}

}  // namespace warpwalk
