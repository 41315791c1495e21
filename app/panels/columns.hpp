// The plain tables of the inspector: a row of headings, and rows under it.
#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "app/ui/widgets.hpp"

namespace warpwalk {

class Columns {
 public:
  static constexpr float row_height = 24;

  struct Heading {
    const char* title;
    float weight;
    Align align = Align::left;
  };

  struct Entry {
    std::string text;
    Colour colour = theme::secondary;
  };

  /// Draws the headings at the top of `area`. The headings and each row are removed from `area`.
  Columns(Rect& area, std::vector<Heading> headings);

  ui::Pointer row(const std::vector<Entry>& entries, bool marked = false);

 private:
  Rect cell(Rect row, std::size_t column) const;

  Rect& area_;
  std::vector<Heading> headings_;
  int rows_ = 0;
};

/// A scrolling area of unlimited height. `content` is laid out from its top.
class Scroller {
 public:
  void draw(Rect area, const std::function<void(Rect&)>& content);
  /// Takes effect after the next frame has measured the content.
  void go_to_end() { to_end_ = true; }

 private:
  double offset_ = 0;
  float height_ = 0;
  bool to_end_ = false;
};

}  // namespace warpwalk
