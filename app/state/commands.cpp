// Searches, saves and copies, on the worker's thread.
#include "app/state/commands.hpp"

#include <fmt/core.h>

#include "app/io/dump.hpp"
#include "app/sources/recordings/recording.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

using Result = std::function<void(State&)>;

Result tell(std::string text) {
  return [text = std::move(text)](State& state) { state.notice = {text}; };
}

}  // namespace

Command seek_cell(std::string buffer, int field, Sought sought, double value, int start) {
  return [=, buffer = std::move(buffer)](QueryContext& context) -> Result {
    const int id = context.timeline().require(buffer, context.step);
    const auto column = [&] {
      return column_of(context.view(id),
                       std::min(field, context.timeline().buffers[id].type.field_count() - 1));
    };
    const std::optional<int> found =
        sought == Sought::change ? find_changed(context.source(), context.step, id, start)
        : sought == Sought::nan  ? find_nan(context.device(), column(), start)
                                 : find_value(context.device(), column(), value, start);
    if (found) return [cell = NamedCell{buffer, *found}](State& state) { state.reveal(cell); };
    if (sought == Sought::change)
      return tell(fmt::format("Step {} changed no cell of {}.", context.step, buffer));
    return tell(fmt::format("No cell of {} is {} at step {}.", buffer,
                            sought == Sought::nan ? "NaN" : fmt::format("{}", value),
                            context.step));
  };
}

Command seek_change(NamedCell cell, int direction) {
  return [=, cell = std::move(cell)](QueryContext& context) -> Result {
    const CellId id{context.timeline().require(cell.buffer), cell.index};
    if (const std::optional<int> step =
            find_change_in_time(context.source(), context.step, id, direction)) {
      return [step](State& state) { state.playback.go_to(*step); };
    }
    return tell(fmt::format("No {} step changes {}[{}].", direction > 0 ? "later" : "earlier",
                            cell.buffer, cell.index));
  };
}

Command save_buffer(std::string buffer, std::string path) {
  return [buffer = std::move(buffer), path = std::move(path)](QueryContext& context) {
    dump_buffer(context.source(), context.step, context.timeline().require(buffer, context.step),
                path);
    return tell(fmt::format("Saved {}, as it is at step {}, in {}.", buffer, context.step, path));
  };
}

Command save_recording(std::string path) {
  return [path = std::move(path)](QueryContext& context) {
    write_recording(context.analysis, path);
    return tell(fmt::format("Saved every step in {}.", path));
  };
}

Command copy_cells(std::string buffer, int first, int count, Notation notation,
                   void (*use)(const char*)) {
  return [=, buffer = std::move(buffer)](QueryContext& context) -> Result {
    constexpr int most = 1 << 20;
    if (count > most) {
      throw BadInput(fmt::format("At most {} cells can be copied. Save the buffer instead.",
                                 format_count(most)));
    }
    const Cells cells =
        context.cells(context.timeline().require(buffer, context.step), first, count);
    std::string text;
    for (const Value& value : cells.values)
      text += as_line(context.timeline().buffers[cells.buffer], value, '\t', notation);
    return [use, text, copied = std::ssize(cells.values)](State& state) {
      use(text.c_str());
      state.notice = {fmt::format("Copied {}.", counted(copied, "cell"))};
    };
  };
}

}  // namespace warpwalk
