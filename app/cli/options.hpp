// What the command line can say, and the commands that act on it. Each returns an exit status.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/io/load.hpp"

namespace warpwalk {

struct Options {
  std::string source;
  std::vector<std::string> settings;
  InputSource input;
  std::optional<std::string> step;
  std::optional<std::string> via;
  std::string device = "auto";
  std::string display = "auto";
  bool json = false;

  std::vector<std::string> dumps;
  std::string fault;
  bool check = false;
  std::string cell;
  bool forwards = false;
  std::string output;
  std::string resolution = "1600x900";
  std::optional<std::string> steps;
  std::vector<std::string> views;
  std::optional<std::string> size;
  std::vector<std::string> parts;
};

int run_command_line(int count, char** words);

int window_command(const Options& options);
int list_command(const Options& options);
int run_command(const Options& options);
int why_command(const Options& options);
int render_command(const Options& options);
int bench_command(const Options& options);
int doctor_command(const Options& options);

}  // namespace warpwalk
