// Declares the commands and their flags. It alone includes CLI11, which is slow to compile.
#include "app/cli/options.hpp"

#include <CLI/CLI.hpp>

#include "gpu/runtime/error.hpp"

namespace warpwalk {
namespace {

void add_device(CLI::App& command, Options& options) {
  command.add_option("--device", options.device, "Where the kernels run")
      ->check(CLI::IsMember({"auto", "cuda", "cpu"}));
  command.add_option("--display", options.display, "How CUDA's pictures reach OpenGL")
      ->check(CLI::IsMember({"auto", "interop", "copy"}));
}

void add_json(CLI::App& command, Options& options) {
  command.add_flag("--json", options.json, "Print one JSON value and nothing else");
}

CLI::Option* add_list(CLI::App& command, const char* flag, std::vector<std::string>& values,
                      const char* help) {
  return command.add_option(flag, values, help)->allow_extra_args(false);
}

CLI::Option* add_source(CLI::App& command, Options& options) {
  add_list(command, "--set", options.settings, "A setting; 'warpwalk list' has them all")
      ->type_name("NAME=VALUE");
  CLI::Option* file =
      command.add_option("--input", options.input.path, "Your data, instead of a generated input");
  file->type_name("FILE");
  command
      .add_option("--columns", options.input.columns,
                  "A table's columns, by name or by number from 1")
      ->type_name("A,B,C");
  command.add_option("--values", options.input.values, "Typed data: 3,1,2, or points as 0,1;2,3")
      ->excludes(file);
  command.add_option("--step", options.step, "The step to show; 0 is the input")
      ->type_name("N|end");
  command.add_option("--via", options.via, "Go to this step first")->type_name("N|end");
  command.add_option("--break", options.fault, "Put a known bug in; 'warpwalk list' has them all")
      ->type_name("FAULT");
  add_device(command, options);
  return command.add_option("SOURCE", options.source, "A lab's name");
}

void add_views(CLI::App& command, Options& options) {
  add_list(command, "--view", options.views, "A view to show, instead of the usual ones")
      ->type_name("NAME");
  command.add_option("--cell", options.cell, "The cell to select")->type_name("BUFFER:INDEX");
}

}  // namespace

int run_command_line(int count, char** words) {
  Options options;
  CLI::App program(
      "Runs real GPU algorithms, and walks through them. With no command, it opens the window.",
      "warpwalk");
  program.set_version_flag("--version", WARPWALK_VERSION);
  program.require_subcommand(0, 1);
  add_source(program, options);
  add_views(program, options);

  int (*chosen)(const Options&) = window_command;
  const auto add_command = [&](const char* name, const char* help,
                               int (*command)(const Options&)) -> CLI::App& {
    return *program.add_subcommand(name, help)->callback([&chosen, command] { chosen = command; });
  };

  add_json(add_command("list", "List the labs, their settings and their buffers", list_command),
           options);

  CLI::App& run =
      add_command("run", "Run a lab, check its result, and save its buffers", run_command);
  add_source(run, options)->required();
  add_list(run, "--dump", options.dumps, "Save a buffer as .npy, .csv or .txt")
      ->type_name("BUFFER=FILE");
  run.add_flag("--check", options.check, "Look for races, stray accesses and other bugs");
  add_json(run, options);

  CLI::App& why = add_command("why", "Tell how a cell got its value", why_command);
  add_source(why, options)->required();
  why.add_option("--cell", options.cell, "The cell to explain")
      ->type_name("BUFFER:INDEX")
      ->required();
  why.add_flag("--forwards", options.forwards, "Also follow the value from this step on");
  add_json(why, options);

  CLI::App& render =
      add_command("render", "Draw the views to a picture, with no display", render_command);
  add_source(render, options)->required();
  render
      .add_option("-o,--output", options.output,
                  "A .png; %03d in its name gives a file for each step")
      ->type_name("FILE")
      ->required();
  render.add_option("--resolution", options.resolution, "In pixels")
      ->type_name("WxH")
      ->capture_default_str();
  render.add_option("--steps", options.steps, "The steps to draw, a file for each")
      ->type_name("A..B");
  add_views(render, options);

  CLI::App& bench =
      add_command("bench", "Time the kernels against CUB, and the app itself", bench_command);
  bench.add_option("LAB", options.source, "Only this lab");
  bench.add_option("--size", options.size, "Measure at this size, instead of the usual ones");
  add_list(bench, "--part", options.parts,
           "Only results, frames, changes, seeks, back-steps or whys")
      ->type_name("NAME");
  add_device(bench, options);
  add_json(bench, options);

  CLI::App& doctor =
      add_command("doctor", "Check the GPU and OpenGL, and say how to mend them", doctor_command);
  add_device(doctor, options);
  add_json(doctor, options);

  try {
    program.parse(count, words);
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    throw BadInput(std::string(error.what()) + ". See warpwalk --help.");
  }
  return chosen(options);
}

}  // namespace warpwalk
