// Reads the values that a person types.
#include <fmt/core.h>

#include <algorithm>

#include "app/io/number_format.hpp"
#include "app/io/readers.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {

Input read_typed(const ReadRequest& request) {
  std::string text(request.bytes);
  std::ranges::replace(text, '\n', ';');
  std::ranges::replace_if(
      text, [](char c) { return c == ',' || c == '[' || c == ']' || c == '(' || c == ')'; }, ' ');
  Input input;
  int item = 0;
  for (std::string_view group : split(text, ';')) {
    const std::size_t before = input.numbers.size();
    for (std::string_view word; !(word = next_word(group)).empty();) {
      const std::optional<double> number = parse_any_number(word);
      if (!number)
        request.refuse(fmt::format("'{:.40}' is not a number. Write them as 3,1,2", word));
      input.numbers.push_back(*number);
    }
    const int count = static_cast<int>(input.numbers.size() - before);
    if (!request.wants_geometry() || count == 0) continue;
    if (++item == 1) input.columns = count;
    if (request.kind == InputKind::triangles && count != 9) {
      request.refuse(fmt::format(
          "triangle {} has {} coordinates. Give 9 for each, with semicolons between triangles",
          item, count));
    }
    if (request.kind == InputKind::points && (count != input.columns || count < 2 || count > 3)) {
      request.refuse(fmt::format(
          "point {} has {} coordinates. Give 2 for each, or 3 for each, as 0,1;2,3", item, count));
    }
  }
  return input;
}

}  // namespace warpwalk
