// Reads the values that a person types.
#include <fmt/core.h>

#include <algorithm>

#include "app/io/readers.hpp"
#include "app/io/rows.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {

Input read_typed(const Reading& reading) {
  std::string text(reading.bytes);
  std::ranges::replace(text, '\n', ';');
  std::ranges::replace_if(
      text, [](char c) { return c == ',' || c == '[' || c == ']' || c == '(' || c == ')'; }, ' ');
  Input input;
  int item = 0;
  for (std::string_view group : split(text, ';')) {
    const std::size_t before = input.numbers.size();
    for (std::string_view word; !(word = next_word(group)).empty();) {
      const std::optional<double> number = Dialect().number(word);
      if (!number)
        reading.refuse(fmt::format("'{:.40}' is not a number. Write them as 3,1,2", word));
      input.numbers.push_back(*number);
    }
    const int count = static_cast<int>(input.numbers.size() - before);
    if (reading.kind < InputKind::points || count == 0) continue;
    if (++item == 1) input.columns = count;
    if (reading.kind == InputKind::triangles && count != 9) {
      reading.refuse(fmt::format(
          "triangle {} has {} coordinates. Give 9 for each, with semicolons between triangles",
          item, count));
    }
    if (reading.kind == InputKind::points && (count != input.columns || count < 2 || count > 3)) {
      reading.refuse(fmt::format(
          "point {} has {} coordinates. Give 2 for each, or 3 for each, as 0,1;2,3", item, count));
    }
  }
  return input;
}

}  // namespace warpwalk
