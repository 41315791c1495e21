// The text of a PTX module, and an index of its declarations. Bodies are parsed when they are used.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "gpu/ptx/types.hpp"

namespace warpwalk::ptx {

struct Variable {
  std::string_view name;
  Space space = Space::global;
  Type type = Type::b8;
  std::uint64_t size = 0;  ///< In bytes. 0 for an array with no length, as dynamic shared memory.
  std::uint32_t alignment = 1;
  bool is_extern = false;
  bool is_managed = false;
  std::string_view initializer;  ///< The text after `=`.
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  std::string_view body;  ///< Between the braces. Null if it is only declared.
  int body_line = 0;
  int most_threads = 0;  ///< From `__launch_bounds__`; 0 if it has none.

  bool is_defined() const { return body.data() != nullptr; }
};

/// Gives the address of one of the module's global or constant variables.
using AddressOf = std::function<std::uint64_t(const Variable&)>;

class Module {
 public:
  static constexpr std::size_t most_bytes = std::size_t{1} << 29;

  /// Throws `BadInput`, naming the line, if the text is not PTX.
  explicit Module(std::string text);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  std::string_view text() const { return text_; }
  const std::vector<Function>& functions() const { return functions_; }
  /// Those declared outside all functions.
  const std::vector<Variable>& variables() const { return variables_; }
  /// Each returns null if there is none.
  const Function* find_function(std::string_view name) const;
  const Variable* find_variable(std::string_view name) const;
  /// The paths of `.file`, by number.
  const std::map<int, std::string>& files() const { return files_; }
  /// The text between the braces of a section, such as ".debug_info". Empty if there is none.
  std::string_view section(std::string_view name) const;

  /// What a pointer to the function holds.
  std::uint64_t address_of(const Function& function) const;
  /// Writes the `variable.size` bytes that it starts with.
  void initialize(const Variable& variable, const AddressOf& address_of, std::byte* to) const;

 private:
  friend class ModuleParser;

  std::string text_;
  std::vector<Function> functions_;
  std::vector<Variable> variables_;
  std::unordered_map<std::string_view, int> function_index_;
  std::unordered_map<std::string_view, int> variable_index_;
  std::map<int, std::string> files_;
  std::map<std::string_view, std::string_view> sections_;
};

/// Whether a file belongs to the toolkit, the compiler, a library or Warpwalk, and not to the user.
bool is_system_file(std::string_view path);

}  // namespace warpwalk::ptx
