// Finds the buffers and cells that the views are about, from roles and uses alone.
#pragma once

#include <optional>
#include <string>

#include "gpu/model/timeline.hpp"

namespace warpwalk {

/// A cell, identified by its buffer's name. Unlike a buffer's index, that survives a change of
/// settings.
struct NamedCell {
  std::string buffer;
  int index = 0;

  bool operator==(const NamedCell&) const = default;
};

/// A step's main buffer: the first that it can write, or else the input. With `tags`, it is the
/// tags buffer that belongs to that one.
int main_buffer(const Timeline& timeline, int step, bool tags = false);

/// The buffer called `name`, or the step's main one if there is none.
int buffer_to_show(const Timeline& timeline, int step, const std::string& name);

/// `nullopt` if the cell does not exist at `step`.
std::optional<CellId> find_cell(const Timeline& timeline, int step,
                                const std::optional<NamedCell>& cell);

/// The buffer of points or triangles, or -1.
int geometry_buffer(const Timeline& timeline);
/// The first picture, which the others are laid over, or -1.
int image_buffer(const Timeline& timeline);
/// The first text, or -1.
int text_buffer(const Timeline& timeline);
/// A buffer of named states other than a search's marks, or -1.
int states_buffer(const Timeline& timeline);

}  // namespace warpwalk
