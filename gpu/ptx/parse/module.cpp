// Indexes a module's functions, variables, files and sections.
#include "gpu/ptx/module.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>

#include "gpu/base/error.hpp"
#include "gpu/base/format.hpp"
#include "gpu/ptx/parse/declaration.hpp"

namespace warpwalk::ptx {

class ModuleParser {
 public:
  explicit ModuleParser(Module& module) : module_(module), lexer_(module.text_) {}

  void read() {
    if (!lexer_.at(".version")) lexer_.fail("it does not begin with .version");
    while (!lexer_.at(Token::Kind::end)) read_directive();
  }

 private:
  void read_directive() {
    bool is_extern = false;
    while (lexer_.at(".extern") || lexer_.at(".visible") || lexer_.at(".weak") ||
           lexer_.at(".common"))
      is_extern |= lexer_.next().text == ".extern";
    if (!lexer_.at(Token::Kind::directive))
      lexer_.fail(fmt::format("'{:.40}' is not a directive", lexer_.peek().text));
    const Token token = lexer_.next();
    const std::string_view word = token.text.substr(1);
    if (word == "entry" || word == "func") {
      read_function(word == "entry");
    } else if (const std::optional<Space> space = space_named(word)) {
      for (Variable& variable : read_variables(lexer_, *space)) {
        variable.is_extern = is_extern;
        add(module_.variables_, module_.variable_index_, variable, !is_extern);
      }
    } else if (word == "file") {
      read_file();
      lexer_.skip_line(token.line);
    } else if (word == "section") {
      const std::string_view name = lexer_.next().text;
      while (!lexer_.at("{")) lexer_.next();
      module_.sections_[name] = lexer_.skip_braces();
    } else if (word == "address_size") {
      if (lexer_.count(64) != 64) lexer_.fail("its addresses do not have 64 bits");
    } else if (word == "version" || word == "target") {
      lexer_.skip_line(token.line);
    } else {
      lexer_.skip_statement();
    }
  }

  /// A definition replaces an earlier declaration.
  template <class T, class Index>
  static void add(std::vector<T>& all, Index& index, const T& item, bool defines) {
    const auto [known, is_new] = index.try_emplace(item.name, all.size());
    if (is_new) all.push_back(item);
    if (!is_new && defines) all[known->second] = item;
  }

  void read_file() {
    const auto number = static_cast<int>(lexer_.count(INT_MAX));
    std::string path = lexer_.string();
    if (lexer_.at(Token::Kind::string)) {
      const std::string name = lexer_.string();
      path = name.starts_with('/') ? name : path + "/" + name;
    }
    module_.files_[number] = path;
  }

  std::vector<Variable> read_parameters() {
    std::vector<Variable> parameters;
    if (!lexer_.accept("(")) return parameters;
    while (!lexer_.accept(")")) {
      // A parameter in a register is in no state space.
      const bool in_register = lexer_.accept(".reg");
      if (!in_register) lexer_.expect(".param");
      parameters.push_back(read_variable(lexer_, in_register ? Space::generic : Space::parameter));
      lexer_.accept(",");
    }
    return parameters;
  }

  void read_function(bool is_kernel) {
    Function function{.is_kernel = is_kernel, .results = read_parameters()};
    function.name = lexer_.name();
    function.parameters = read_parameters();
    while (!lexer_.at("{") && !lexer_.accept(";")) {
      const std::string_view word = lexer_.next().text;
      if (word == ".pragma") lexer_.skip_statement();
      if (word != ".maxntid" && word != ".reqntid") continue;
      function.most_threads = 1;
      do {
        function.most_threads *= static_cast<int>(lexer_.count(1024));
        function.most_threads = std::min(function.most_threads, 1024);
      } while (lexer_.accept(","));
    }
    if (lexer_.at("{")) {
      function.body_line = lexer_.peek().line;
      function.body = lexer_.skip_braces();
    }
    add(module_.functions_, module_.function_index_, function, function.is_defined());
  }

  Module& module_;
  Lexer lexer_;
};

Module::Module(std::string text) : text_(std::move(text)) {
  if (text_.size() > most_bytes)
    throw BadInput(fmt::format("The PTX exceeds the limit of {}.", format_bytes(most_bytes)));
  ModuleParser(*this).read();
}

const Function* Module::find_function(std::string_view name) const {
  const auto found = function_index_.find(name);
  return found == function_index_.end() ? nullptr : &functions_[found->second];
}

const Variable* Module::find_variable(std::string_view name) const {
  const auto found = variable_index_.find(name);
  return found == variable_index_.end() ? nullptr : &variables_[found->second];
}

std::string_view Module::section(std::string_view name) const {
  const auto found = sections_.find(name);
  return found == sections_.end() ? std::string_view() : found->second;
}

bool is_system_file(std::string_view path) {
  constexpr std::array<std::string_view, 4> roots = {"/usr/include/", "/usr/lib/", "/usr/lib64/",
                                                     "/usr/local/include/"};
  constexpr std::array<std::string_view, 14> folders = {
      "-linux/include/", "/include/cccl/",  "/include/thrust/", "/include/cub/",
      "/include/cuda/",  "/include/crt/",   "/include/c++/",    "/lib/clang/",
      "/lib/gcc/",       "/site-packages/", "/dist-packages/",  "/capture/clang/include/",
      "/clang-include/", "/lab-include/"};
  const auto has = [&](std::string_view part) { return path.find(part) != std::string_view::npos; };
  constexpr std::array<std::string_view, 3> own = {"gpu/kernel/plain.cuh", "gpu/kernel/run.hpp",
                                                   "gpu/model/geometry.hpp"};
  if (std::ranges::any_of(own, [&](auto name) { return path.ends_with(name); })) return true;
  const bool in_toolkit = path.starts_with("/usr/local/cuda") || path.starts_with("/opt/cuda");
  return std::ranges::any_of(roots, [&](auto root) { return path.starts_with(root); }) ||
         std::ranges::any_of(folders, has) || (in_toolkit && has("/include/"));
}

}  // namespace warpwalk::ptx
