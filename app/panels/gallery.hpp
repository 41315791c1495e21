// The gallery of built-in lessons, with their cover pictures.
#pragma once

#include <list>

#include "app/gl/objects.hpp"
#include "app/panels/columns.hpp"

namespace warpwalk {

class Gallery {
 public:
  /// Returns the name of the lesson that is picked.
  std::optional<std::string> draw(Rect box);

 private:
  std::list<gl::Texture> covers_;  ///< In the order of the lessons. Loaded when first shown.
  Scroller scroller_;
};

}  // namespace warpwalk
