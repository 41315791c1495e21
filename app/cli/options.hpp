// The command-line options, and the commands that use them. Each command returns an exit status.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpwalk {

struct Options {
  std::string source;
  std::string second_source;
  /// The flags that a lesson's page can also use, by name. See `ViewArguments`.
  std::map<std::string, std::vector<std::string>> directives;
  std::optional<std::string> step;
  std::optional<std::string> via;
  std::string device = "auto";
  std::string display = "auto";
  bool json = false;
  bool explain = false;
  bool words = false;

  std::vector<std::string> dumps;
  std::string record;
  bool check = false;
  std::string cell;
  std::string variable;
  bool forwards = false;
  std::string output;
  std::optional<std::string> resolution;
  std::optional<std::string> theme;
  std::optional<float> scale;
  bool present = false;
  bool progress = false;
  std::string snapshot;  ///< The folder of a `Snapshot`.
  std::vector<std::string> files;
  std::string exercise;
  std::string kernels_file;            ///< new --for
  std::vector<std::string> arguments;  ///< Those after --.

  std::string kernel_pattern;
  std::string launches;

  std::string lesson;
  bool verify = false;
  std::optional<std::string> steps;
  std::optional<std::string> size;
  std::vector<std::string> parts;
};

int run_command_line(int count, char** words);

int window_command(const Options& options);
int list_command(const Options& options);
int run_command(const Options& options);
int record_command(const Options& options);
int why_command(const Options& options);
int warp_command(const Options& options);
int render_command(const Options& options);
int lesson_command(const Options& options);
int new_command(const Options& options);
int grade_command(const Options& options);
int bench_command(const Options& options);
int doctor_command(const Options& options);

}  // namespace warpwalk
