// One-time user actions. Each is a `Command` for the worker.
#pragma once

#include <string>

#include "app/state/session.hpp"

namespace warpwalk {

enum class Sought : std::uint8_t { value, nan, change };

/// Selects the next matching cell from `start`, and wraps around at the end.
Command seek_cell(std::string buffer, int field, Sought sought, double value, int start);

/// Goes to the next (1) or previous (-1) step that changes a cell.
Command seek_change(NamedCell cell, int direction);

Command save_buffer(std::string buffer, std::string path);

Command save_recording(std::string path);

/// Passes cells to `use` as text: one line per cell, with tabs between the fields.
Command copy_cells(std::string buffer, int first, int count, Notation notation,
                   void (*use)(const char*));

}  // namespace warpwalk
