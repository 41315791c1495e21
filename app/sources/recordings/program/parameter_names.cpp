// Finds the kernel's definition by its name.
#include "app/sources/recordings/program/parameter_names.hpp"

#include <algorithm>

#include "app/sources/programs/signatures.hpp"
#include "gpu/base/text.hpp"

namespace warpwalk {
namespace {

using ParameterNames = std::vector<std::string>;

void add_cuda_definitions(const SourceFile& file, const std::string& kernel,
                          std::vector<ParameterNames>& found) {
  for (const KernelSignature& signature : kernels_in(file)) {
    if (signature.name != kernel && !signature.name.ends_with("::" + kernel)) continue;
    ParameterNames& names = found.emplace_back();
    for (const KernelParameter& parameter : signature.parameters) names.push_back(parameter.name);
  }
}

/// A `constexpr` is no argument of the launch.
void add_triton_definitions(const SourceFile& file, const std::string& kernel,
                            std::vector<ParameterNames>& found) {
  const std::string opening = "def " + kernel + "(";
  for (int line = 1; line <= std::ssize(file.lines); ++line) {
    if (!trim(file.line(line)).starts_with(opening)) continue;
    std::string text;
    for (int next = line; next <= std::ssize(file.lines) && text.find(')') == text.npos; ++next)
      text += file.line(next).substr(0, file.line(next).find('#'));
    ParameterNames& names = found.emplace_back();
    const std::string_view list = std::string_view(text).substr(0, text.find(')'));
    for (const std::string_view parameter : split(list.substr(list.find('(') + 1), ',')) {
      if (!parameter.empty() && parameter.find("constexpr") == parameter.npos)
        names.emplace_back(trim(parameter.substr(0, parameter.find_first_of(":="))));
    }
  }
}

/// Triton adds up to two pointers to scratch memory, which are null if it needs none.
std::size_t arguments_before_scratch(const format::Launch& launch) {
  std::size_t count = launch.argument_offsets.size();
  auto end = launch.arguments.end();
  for (int scratch = 0; scratch < 2 && count > 0; ++scratch, --count, end -= 8) {
    const std::ptrdiff_t last = end - launch.arguments.begin() - 8;
    if (last < 0 || launch.argument_offsets[count - 1] != last ||
        std::count(end - 8, end, std::byte{0}) != 8)
      break;
  }
  return count;
}

}  // namespace

std::vector<std::string> parameter_names(const ProgramRecording& recording,
                                         const format::Launch& launch, const std::string& kernel) {
  std::vector<ParameterNames> found;
  std::size_t arguments = launch.argument_offsets.size();
  for (const SourceFile& file : recording.files) {
    const auto has_name = [&](std::string_view line) { return line.find(kernel) != line.npos; };
    if (std::ranges::none_of(file.lines, has_name)) continue;
    if (!file.path.ends_with(".py")) {
      add_cuda_definitions(file, kernel, found);
    } else if (found.empty()) {
      add_triton_definitions(file, kernel, found);
      if (!found.empty()) arguments = arguments_before_scratch(launch);
    }
  }
  return found.size() == 1 && found[0].size() == arguments ? found[0] : ParameterNames();
}

}  // namespace warpwalk
