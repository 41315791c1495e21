// The shipped lessons, offered with their pictures.
#pragma once

#include <list>

#include "app/gl/objects.hpp"
#include "app/panels/columns.hpp"

namespace warpwalk {

class Gallery {
 public:
  /// Gives the name of the lesson that is picked.
  std::optional<std::string> draw(Rect box);

 private:
  std::list<gl::Texture> covers_;  ///< In the order of the lessons, once they are first shown.
  Scroller scroller_;
};

}  // namespace warpwalk
