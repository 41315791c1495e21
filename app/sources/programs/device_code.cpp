// Searches the words of the source, and the declarations of the PTX.
#include "app/sources/programs/device_code.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "app/sources/code/bare_code.hpp"
#include "gpu/base/text.hpp"

namespace warpwalk {

bool is_written_in_cuda(const SourceFile& file) {
  std::string code = bare_code(file);
  close_up_launches(code);
  return code.find("<<<") != std::string::npos ||
         std::ranges::any_of(words_of(code), [](std::string_view word) {
           return word == "__global__" || word == "__device__";
         });
}

bool close_up_launches(std::string& text) {
  bool is_changed = false;
  for (std::size_t at = 0; (at = text.find("<< <", at)) != std::string::npos; ++at) {
    const std::size_t end = text.find(">> >", at);
    if (end >= text.find(';', at) ||
        trim(std::string_view(text).substr(0, at)).ends_with("operator"))
      continue;
    text.replace(at, 4, "<<< ").replace(end, 4, " >>>");
    is_changed = true;
  }
  return is_changed;
}

bool declares_extern_device_variable(const std::vector<const SourceFile*>& files) {
  const auto are_extern_and_space = [](std::string_view first, std::string_view second) {
    if (second == "extern") std::swap(first, second);
    return first == "extern" &&
           (second == "__device__" || second == "__constant__" || second == "__managed__");
  };
  return std::ranges::any_of(files, [&](const SourceFile* file) {
    const std::string code = bare_code(*file);
    std::vector<std::string_view> words = words_of(code);
    std::erase(words, "const");
    for (std::size_t at = 1; at < words.size(); ++at) {
      if (!are_extern_and_space(words[at - 1], words[at])) continue;
      // A function is left to `calls_undefined_function`.
      const std::size_t end = code.find_first_of("(;[,", words[at].data() - code.data());
      if (end != std::string::npos && code[end] != '(') return true;
    }
    return false;
  });
}

bool calls_undefined_function(std::string_view object) {
  constexpr std::string_view declaration = "\n.extern .func";
  constexpr std::array<std::string_view, 4> of_driver = {"vprintf", "malloc", "free",
                                                         "__assertfail"};
  for (std::size_t at = 0; (at = object.find(declaration, at)) != std::string_view::npos;) {
    const std::size_t end = object.find('\n', ++at);
    const std::string_view line = object.substr(at, end - at);
    const std::string_view name = line.substr(line.rfind(' ') + 1);
    if (std::ranges::count(of_driver, name) == 0 && !name.starts_with("__nv_") &&
        !name.starts_with("__cuda") && !name.starts_with("cuda"))
      return true;
  }
  return false;
}

}  // namespace warpwalk
