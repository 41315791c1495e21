// Compares outputs with inputs by the identity of the file, not by its name.
#include "app/io/overwrite.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

/// The name that `output` gets at the step whose number is in the name of `input`, if there is one.
std::filesystem::path numbered_like(const std::filesystem::path& output,
                                    const std::filesystem::path& input) {
  constexpr std::string_view step_mark = "%03d";
  std::string name = output.filename();
  std::error_code ignored;
  const std::string other = std::filesystem::canonical(input, ignored).filename();
  const std::size_t mark = name.rfind(step_mark);
  if (mark >= other.size() || other.size() + 1 < name.size()) return output;
  const std::string number = other.substr(mark, other.size() + step_mark.size() - name.size());
  if (number.find_first_not_of("0123456789") != std::string::npos) return output;
  return output.parent_path() / name.replace(mark, step_mark.size(), number);
}

}  // namespace

void check_no_input_is_overwritten(const std::vector<std::string>& inputs,
                                   const std::vector<std::string>& outputs) {
  for (const std::string& output : outputs) {
    for (const std::string& input : inputs) {
      std::error_code not_a_file;
      if (std::filesystem::equivalent(numbered_like(output, input), input, not_a_file))
        throw BadInput(fmt::format(
            "Writing {} would overwrite {}, which this run reads. Choose another output name.",
            output, input));
    }
  }
}

}  // namespace warpwalk
