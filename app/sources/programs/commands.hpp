// The commands with which nvcc or clang compiles and links a program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/sources/code/build_cache.hpp"
#include "app/sources/programs/build.hpp"

namespace warpwalk {

/// The files that become one object. There are several only if they share device code.
struct BuildUnit {
  std::vector<std::filesystem::path> files;
  std::string extension;  ///< Of the language that it is compiled as.

  bool is_joined() const { return files.size() > 1; }
};

class BuildCommands {
 public:
  using Words = std::vector<std::string>;

  /// Chooses the compiler. Throws `Unavailable`, saying what to install, if there is none.
  BuildCommands(const BuildRequest& request, const std::vector<const SourceFile*>& files);

  bool uses_clang() const { return uses_clang_; }
  const std::string& compiler() const { return compiler_; }
  /// A hash of the tools, and of the environment that they read.
  BuildKey key() const;

  /// The text that is compiled for a unit: it defines the macros, and includes the files. nvcc
  /// passes its arguments through a shell, so no name or value of the user's is among them.
  std::string text_of(const BuildUnit& unit) const;
  /// To be run in order, on that text at PATH. They leave PATH.o, and lists of the files that they
  /// read in PATH*.d.
  std::vector<Words> compile(const BuildUnit& unit, const std::string& path) const;
  /// Compiles only its device code, optimized, and has ptxas report on each kernel.
  Words report_usage(const BuildUnit& unit, const std::string& path) const;
  /// What the linker needs besides the object of a joined unit, which has these bytes.
  Words joined_link_flags(std::string_view object) const;
  Words link(const Words& inputs, const std::string& executable) const;

 private:
  bool is_lab() const { return !request_.lab_unit.empty(); }
  Words compiler_words(const BuildUnit& unit) const;

  const BuildRequest& request_;
  bool uses_clang_ = false;
  bool uses_openmp_ = false;
  std::string compiler_;
  std::string linker_;
  Words architecture_ = {"-arch=compute_80"};
  std::filesystem::path runtime_folder_;  ///< Empty for a GPU.
};

}  // namespace warpwalk
