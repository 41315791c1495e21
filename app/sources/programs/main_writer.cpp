// Chooses a launch that suits each kernel's signature and shared arrays, and writes it as code.
#include "app/sources/programs/main_writer.hpp"

#include <fmt/format.h>

#include <array>
#include <map>

#include "app/sources/code/bare_code.hpp"
#include "app/sources/code/source_files.hpp"
#include "app/sources/own/own_lab.hpp"
#include "app/sources/programs/signatures.hpp"

namespace warpwalk {
namespace {

using Constants = std::map<std::string, int, std::less<>>;

constexpr const char* main_heading = R"(// Launches each kernel of {0} once.
// The sizes and values are guesses from the kernels' signatures: change them to suit.
#include <cstdio>
#include <type_traits>
#include <vector>

#include "{1}"

// Copies the numbers below `count`, shuffled, to the device. Other types get zeros.
template <class T>
void fill_buffer(T* buffer, int count) {{
  std::vector<T> values(count);
  if constexpr (std::is_convertible_v<float, T>) {{
    for (int i = 0; i < count; ++i) values[i] = float((37LL * i + 5) % count);
  }}
  cudaMemcpy(buffer, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
}}

// Prints the first cells, if they are numbers.
template <class T>
void print_buffer(const char* name, const T* buffer, int count) {{
  std::vector<T> values(count);
  cudaMemcpy(values.data(), buffer, count * sizeof(T), cudaMemcpyDeviceToHost);
  if constexpr (std::is_convertible_v<T, float>) {{
    printf("%s:", name);
    for (int i = 0; i < count && i < 8; ++i) printf(" %g", float(values[i]));
    printf("\n");
  }}
}}
)";

/// The names that are given a number, by #define or by an initializer.
Constants constants_in(const std::vector<const SourceFile*>& files) {
  Constants constants;
  for (const SourceFile* file : files) {
    const std::string code = bare_code(*file);
    const std::vector<std::string_view> words = words_of(code);
    for (std::size_t at = 2; at < words.size(); ++at) {
      const std::optional<int> number = parse_index(words[at]);
      if (number > 0 && words[at - 2] == "define") constants.emplace(words[at - 1], *number);
      if (number > 0 && words[at - 1] == "=") constants.emplace(words[at - 2], *number);
    }
  }
  return constants;
}

bool has_words(const std::vector<std::string>& body, std::initializer_list<std::string> words) {
  return has_in_a_row(body, words);
}

class LaunchWriter {
 public:
  LaunchWriter(const KernelSignature& kernel, const Constants& constants)
      : kernel_(kernel),
        is_2d_(has_words(kernel.body, {"threadIdx", ".", "y"}) ||
               has_words(kernel.body, {"blockIdx", ".", "y"})) {
    const std::optional<int> tile = shared_extent(constants);
    const auto is_size = [](const KernelParameter& parameter) {
      return parameter.pointers == 0 && is_whole(parameter) && !is_small(parameter);
    };
    const bool is_square = is_2d_ || std::ranges::count_if(kernel.parameters, is_size) > 1;
    block_ = tile.value_or(is_2d_ ? 8 : is_square ? 32 : 64);
    // With one block, a value is also a valid index of a shared array.
    blocks_ = has_words(kernel.body, {"blockIdx"}) && (is_2d_ || !(tile || is_square)) ? 2 : 1;
    cells_ = block_ * blocks_ * (is_square ? block_ * blocks_ : 1);
  }

  /// The body of the function that launches it.
  std::string code() const {
    std::string before;
    std::string after;
    std::string freeing;
    std::vector<std::string> arguments;
    for (const KernelParameter& parameter : kernel_.parameters) {
      const std::string type = type_of(parameter);
      const std::string name =
          parameter.name.empty() ? fmt::format("argument{}", arguments.size()) : parameter.name;
      arguments.push_back(name);
      if (parameter.pointers > 1)
        return fmt::format("  // Write this launch yourself: {} has several dimensions.\n", name);
      if (parameter.pointers == 0) {
        before += fmt::format("  {} {} = {};\n", type, name, value_of(parameter));
        continue;
      }
      const auto [uses, writes] = uses_of(parameter);
      before +=
          fmt::format("  {0}* {1};\n  cudaMalloc(&{1}, {2} * sizeof({0}));\n", type, name, cells_);
      before += writes == uses && uses > 0
                    ? fmt::format("  cudaMemset({}, 0, {} * sizeof({}));\n", name, cells_, type)
                    : fmt::format("  fill_buffer({}, {});\n", name, cells_);
      if (!parameter.is_const && (writes > 0 || !has_plain_write()))
        after += fmt::format("  print_buffer(\"{0}\", {0}, {1});\n", name, cells_);
      freeing += fmt::format("  cudaFree({});\n", name);
    }
    return fmt::format("{}  {}<<<{}>>>({});\n  cudaDeviceSynchronize();\n{}{}", before, instance(),
                       configuration(), fmt::join(arguments, ", "), after, freeing);
  }

 private:
  /// The side of the kernel's first shared array, if a block can have that side.
  std::optional<int> shared_extent(const Constants& constants) const {
    const std::vector<std::string>& body = kernel_.body;
    auto word = std::find(std::ranges::find(body, "__shared__"), body.end(), "[");
    std::optional<int> extent;
    for (; word != body.end() && *word != "]"; ++word) {
      const auto named = constants.find(*word);
      extent = std::max(extent, named != constants.end() ? named->second : parse_index(*word));
    }
    return extent > 1 && extent <= (is_2d_ ? 32 : 1024) ? extent : std::nullopt;
  }

  static bool is_whole(const KernelParameter& parameter) {
    return std::ranges::any_of(parameter.type, [](std::string_view word) {
      return word.starts_with("int") || word.starts_with("uint") || word == "unsigned" ||
             word == "long" || word == "short" || word == "size_t";
    });
  }

  /// Whether its name says that it is a distance or a count of rounds, and not a size.
  static bool is_small(const KernelParameter& parameter) {
    constexpr std::array<std::string_view, 9> names = {
        "stride", "offset", "step", "steps", "shift", "radius", "bit", "iterations", "rounds"};
    return std::ranges::count(names, parameter.name) > 0;
  }

  static bool is_type(const KernelParameter& parameter) {
    return has_words(parameter.type, {"typename"}) || has_words(parameter.type, {"class"});
  }

  std::string type_of(const KernelParameter& parameter) const {
    std::string text;
    for (const std::string& word : parameter.type) {
      if (!text.empty() && is_name_letter(text.back()) && is_name_letter(word[0])) text += ' ';
      const auto chosen =
          std::ranges::find(kernel_.template_parameters, word, &KernelParameter::name);
      text += chosen != kernel_.template_parameters.end() ? template_argument(*chosen) : word;
    }
    return text == "void" ? "unsigned char" : text;
  }

  std::string template_argument(const KernelParameter& parameter) const {
    if (is_type(parameter)) return "float";
    return is_whole(parameter) ? std::to_string(block_) : "true";
  }

  std::string value_of(const KernelParameter& parameter) const {
    const std::string type = type_of(parameter);
    if (type == "float" || type == "double") return "2";
    if (!is_whole(parameter) || std::isdigit(type.back()) != 0) return "{}";
    return is_small(parameter) ? "1" : std::to_string(block_ * blocks_);
  }

  /// How often the body names a pointer, and how often that is to store or to add through it.
  std::pair<int, int> uses_of(const KernelParameter& parameter) const {
    const std::vector<std::string>& body = kernel_.body;
    const auto word = [&](std::size_t at) { return at < body.size() ? body[at] : ""; };
    std::pair<int, int> counts;
    for (std::size_t at = 1; at < body.size(); ++at) {
      if (body[at] != parameter.name) continue;
      std::size_t next = at + 1;
      for (int depth = 0; next < body.size() && (depth > 0 || body[next] == "["); ++next)
        depth += body[next] == "[" ? 1 : body[next] == "]" ? -1 : 0;
      if (word(next) == "+") ++next;
      const bool is_stored = word(next) == "=" && word(next + 1) != "=";
      ++counts.first;
      if (is_stored || word(at - (body[at - 1] == "&" ? 3 : 2)).starts_with("atomic"))
        ++counts.second;
    }
    return counts;
  }

  bool has_plain_write() const {
    return std::ranges::any_of(kernel_.parameters, [&](const KernelParameter& parameter) {
      return parameter.pointers > 0 && uses_of(parameter).second > 0;
    });
  }

  std::string instance() const {
    std::vector<std::string> arguments;
    for (const KernelParameter& parameter : kernel_.template_parameters)
      arguments.push_back(template_argument(parameter));
    return arguments.empty() ? kernel_.name
                             : fmt::format("{}<{}>", kernel_.name, fmt::join(arguments, ", "));
  }

  std::string configuration() const {
    std::string shape = is_2d_ ? fmt::format("dim3({0}, {0}), dim3({1}, {1})", blocks_, block_)
                               : fmt::format("{}, {}", blocks_, block_);
    if (!has_words(kernel_.body, {"extern", "__shared__"})) return shape;
    return fmt::format("{}, {} * sizeof(double)", shape, 2 * block_ * (is_2d_ ? block_ : 1));
  }

  const KernelSignature& kernel_;
  bool is_2d_;
  int block_;  ///< In each dimension, as is `blocks_`.
  int blocks_;
  int cells_;
};

}  // namespace

std::string main_for(const std::filesystem::path& kernels_file,
                     const std::filesystem::path& main_file) {
  const std::vector<const SourceFile*> files = read_sources_leniently({kernels_file}, {});
  const SourceFile& file = *files.front();
  const std::string code = bare_code(file);
  constexpr std::array<std::string_view, 3> own_main = {"int", "main", "("};
  if (const auto words = words_of(code); is_own_lab(files) || has_in_a_row(words, own_main))
    throw BadInput(fmt::format("{} launches its kernels already. Open it as it is.", file.name()));
  const std::vector<KernelSignature> kernels = kernels_in(file);
  if (kernels.empty())
    throw BadInput(fmt::format("{} defines no __global__ function to launch.", file.name()));

  const std::filesystem::path folder =
      std::filesystem::absolute(main_file).lexically_normal().parent_path();
  std::string text = fmt::format(fmt::runtime(main_heading), file.name(),
                                 std::filesystem::proximate(file.path, folder).string());
  const Constants constants = constants_in(files);
  std::string calls;
  for (const KernelSignature& kernel : kernels) {
    std::string function = "try_" + kernel.name.substr(kernel.name.rfind(':') + 1);
    while (calls.find(" " + function + "(") != std::string::npos) function += "_again";
    text += fmt::format("\nvoid {}() {{\n{}}}\n", function, LaunchWriter(kernel, constants).code());
    calls += fmt::format("  {}();\n", function);
  }
  return text + fmt::format("\nint main() {{\n{}}}\n", calls);
}

}  // namespace warpwalk
