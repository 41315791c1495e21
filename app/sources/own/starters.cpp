// Takes starter files from starters/, and copies of variants from the built-in labs' source.
#include "app/sources/own/starters.hpp"

#include <fmt/core.h>

#include "app/io/child.hpp"
#include "app/io/files.hpp"
#include "app/sources/code/source_files.hpp"
#include "app/sources/own/own_lab.hpp"
#include "gpu/base/embedded.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {

std::span<const EmbeddedFile> embedded_starters();

std::string starter_text(const std::string& exercise) {
  if (!exercise.empty()) check_exercise_name(exercise);
  const std::span<const EmbeddedFile> starters = embedded_starters();
  return std::string(std::ranges::find(starters, (exercise.empty() ? "starter" : exercise) + ".cu",
                                       &EmbeddedFile::path)
                         ->text);
}

std::string copy_of_variant(const RunInfo& run_info, const Fault* fault) {
  const auto find = [&](const std::filesystem::path& path) { return find_source(path, fault); };
  Joiner joiner(find, false);
  joiner.add(run_info.main_file());
  const std::size_t end_of_variant = joiner.text().size();
  joiner.add(*find(run_info.name + "/start.cuh"));
  const std::string text = fmt::format(
      "// Your copy of a built-in variant. It keeps the\n// inputs, settings and reference of its "
      "lab.\n"
      "// warpwalk: lab {}\n#include <warpwalk/lab.hpp>\n\n{}\n{}",
      run_info.full_name(), joiner.text().substr(0, end_of_variant),
      joiner.text().substr(end_of_variant));
  std::string tidy;
  for (const char letter : text) {
    if (letter != '\n' || !tidy.ends_with("\n\n")) tidy += letter;
  }
  return tidy;
}

void write_own_file(const std::filesystem::path& path, std::string_view text) {
  if (extension_of(path) != ".cu")
    throw BadInput(fmt::format("The file’s name must end in .cu, but got '{}'.", path.string()));
  write_new_file(path, text);
}

bool open_in_editor(const std::filesystem::path& path) {
  constexpr std::array<std::string_view, 8> for_terminals = {"vi",    "vim", "nvim", "nano",
                                                             "micro", "hx",  "joe",  "ed"};
  std::vector<std::vector<std::string>> commands;
  for (const char* variable : {"VISUAL", "EDITOR"}) {
    const char* value = std::getenv(variable);
    if (value == nullptr || trim(value).empty()) continue;
    const std::vector<std::string_view> words = split(trim(value), ' ');
    std::vector<std::string>& command = commands.emplace_back(words.begin(), words.end());
    std::erase(command, "");
    if (std::ranges::count(for_terminals, std::filesystem::path(command[0]).filename().string()) >
        0)
      command.insert(command.begin(), {"x-terminal-emulator", "-e"});
  }
  commands.push_back({"xdg-open"});
  for (std::vector<std::string>& command : commands) {
    if (!find_program(command[0]) || !find_program("setsid")) continue;
    command.insert(command.begin(), {"setsid", "--fork"});
    command.push_back(std::filesystem::absolute(path));
    return Child(command).finish() == 0;
  }
  return false;
}

}  // namespace warpwalk
