// Declares the commands and their flags. Only this file includes CLI11, which is slow to compile.
#include "app/cli/options.hpp"

#include <CLI/CLI.hpp>

#include "app/io/expected.hpp"
#include "app/io/files.hpp"
#include "app/io/overwrite.hpp"
#include "app/io/read_flags.hpp"
#include "gpu/base/error.hpp"
#include "gpu/labs/catalogue.hpp"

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

CLI::Option* add_directive(CLI::App& command, Options& options, const std::string& name,
                           const char* form, const char* help) {
  return add_list(command, ("--" + name).c_str(), options.directives[name], help)->type_name(form);
}

void add_program(CLI::App& command, Options& options) {
  constexpr const char* group = "For a program, whose own arguments follow --";
  const auto add = [&](const char* flag, const char* name, const char* form, const char* help) {
    add_list(command, flag, options.directives[name], help)->type_name(form)->group(group);
  };
  add("--with", "with", "FILE", "Another file of its code, an object or a library");
  add("-I,--include-dir", "include-dir", "DIR", "A folder of its headers");
  add("-D,--define", "define", "NAME[=VALUE]", "Define a macro");
  add("--compiler", "compiler", "auto|nvcc|clang", "auto takes nvcc if it is there");
  add("--time-limit", "time-limit", "SECONDS", "Stop it after this long; 60 by default");
}

CLI::Option* add_source(CLI::App& command, Options& options) {
  add_directive(command, options, "set", "NAME=VALUE", "A setting; 'warpwalk list' shows them all");
  add_directive(command, options, "input", "[BUFFER=]FILE",
                "Your data, instead of a generated input");
  add_directive(command, options, "columns", "A,B,C",
                "A table's columns, by name or by number from 1");
  for (const ReadFlag& flag : read_flags())
    add_directive(command, options, flag.name, flag.form, flag.help);
  // CLI11 splits a list option at commas if it is in brackets, which must not happen to typed text.
  command.add_option_function<std::string>(
      "--values", [&options](const std::string& text) { options.directives["values"] = {text}; },
      "Typed data: 3,1,2, or points as 0,1;2,3");
  add_directive(command, options, "edit", "CELL[:FIELD]=NUMBER", "Change one cell of the input");
  add_directive(command, options, "as", "BUFFER=TYPE[:SHAPE]",
                "Show a buffer’s bytes as f16:32x32, f32x3, text, points or image:WIDTH");
  add_directive(command, options, "break", "FAULT",
                "Insert a known bug; 'warpwalk list' shows them all");
  command
      .add_option("--step", options.step,
                  "The step to show: 0 is the input, and a phase's title means its last step")
      ->type_name("N|end|PHASE");
  command.add_option("--via", options.via, "Go to this step first")->type_name("N|end");
  add_device(command, options);
  add_program(command, options);
  return command.add_option("SOURCE", options.source,
                            "A lab's name, your own program or lab (.cu), or a recording (.wwk)");
}

void add_theme(CLI::App& command, Options& options) {
  command.add_option("--theme", options.theme, "The colours")
      ->check(CLI::IsMember({"dark", "light"}));
}

void add_comparison(CLI::App& command, Options& options) {
  add_directive(command, options, "against", "SOURCE|NAME=VALUE|correct",
                "Compare with a second run: another source or setting, or the correct code");
  add_directive(command, options, "expect", "BUFFER=FILE",
                "What a buffer should hold at --step, as .npy, .npz, .csv or .txt");
  add_directive(command, options, "expect-step", "N|end", "The step for --expect, if not --step");
  add_directive(command, options, "tolerance", "T",
                "Equal within T x max(1, |expected|); 1e-5 for --expect on floats, and else 0");
}

void add_gpu(CLI::App& command, Options& options) {
  add_directive(
      command, options, "gpu", "NAME",
      "The GPU to work out occupancy for, such as h100 or rtx4090; by default this machine's");
}

void add_views(CLI::App& command, Options& options) {
  add_directive(command, options, "view", "NAME", "A view to show, instead of the default ones");
  add_comparison(command, options);
  add_directive(command, options, "buffer", "NAME", "The buffer of the array view");
  add_directive(command, options, "field", "N", "Its field, from 0");
  add_directive(command, options, "cell", "BUFFER:INDEX", "The cell to select");
  add_directive(command, options, "follow", "forwards", "Also trace its value forwards");
  add_directive(command, options, "thread", "BLOCK[:THREAD]", "The block and thread to show");
  add_directive(command, options, "line", "N|end|TEXT[#K]",
                "That thread's warp's Nth line of the step, or its Kth pass over a line with TEXT");
  add_directive(command, options, "variable", "NAME", "That thread's variable to explain");
  add_directive(command, options, "colour", "values|reads", "What the matrix view's colours mean");
  add_gpu(command, options);
  add_directive(command, options, "zoom", "FROM,TO", "The part of the buffer in view, from 0 to 1");
  add_directive(command, options, "camera", "YAW,PITCH,ZOOM,X,Y", "The space view's camera");
  add_directive(command, options, "spread", "SHARE",
                "How far a tree's cells are pulled apart, from 0 to 1");
  add_theme(command, options);
}

/// Returns --line.
CLI::Option* add_line(CLI::App& command, Options& options) {
  add_directive(command, options, "thread", "BLOCK[:THREAD]",
                "The thread whose warp is meant; 0:0 by default");
  return add_directive(command, options, "line", "N|end|TEXT",
                       "Stop when that warp has executed N lines of the step");
}

void add_window(CLI::App& command, Options& options) {
  command.add_option("--scale", options.scale, "The size of text and lines; 1 is 100%")
      ->check(CLI::Range(1.0, 3.0));
  command.add_flag("--present", options.present, "Start in full screen, as F5 does");
}

CLI::Option* add_output(CLI::App& command, Options& options, const char* help) {
  command.add_option("--resolution", options.resolution, "In pixels")->type_name("WxH");
  command.add_flag("--progress", options.progress,
                   "Report progress, even if standard error is not a terminal");
  command.add_option("--snapshot", options.snapshot, "For an export from the window")->group("");
  return command.add_option("-o,--output", options.output, help)->type_name("FILE");
}

using AddCommand =
    std::function<CLI::App&(const char* name, const char* help, int (*)(const Options&))>;

/// The commands that take a SOURCE.
void add_run_commands(const AddCommand& add_command, Options& options) {
  CLI::App& run =
      add_command("run", "Run a lab, check its result, and save its buffers", run_command);
  add_source(run, options)->required();
  add_list(run, "--dump", options.dumps, "Save a buffer as .npy, .csv or .txt")
      ->type_name("BUFFER=FILE");
  run.add_flag("--check", options.check, "Look for races, out-of-bounds accesses and other bugs");
  run.add_option("--record", options.record, "Save every step, with its time")
      ->type_name("FILE.wwk");
  add_comparison(run, options);
  add_directive(run, options, "buffer", "NAME", "The only buffer for --against to compare");
  add_line(run, options)->excludes("--expect")->excludes("--against");
  add_gpu(run, options);
  add_json(run, options);

  CLI::App& why = add_command("why", "Explain how a cell or a variable got its value", why_command);
  add_source(why, options)->required();
  why.add_option("--cell", options.cell, "The cell to explain")->type_name("BUFFER:INDEX");
  why.add_option("--variable", options.variable, "The variable of --thread to explain")
      ->type_name("NAME")
      ->excludes("--cell");
  why.add_flag("--forwards", options.forwards, "Also follow the value from this step on")
      ->excludes("--variable")
      ->excludes(add_line(why, options));
  add_json(why, options);

  CLI::App& warp = add_command(
      "warp", "List the lines that a warp executes in a step, with its lanes and variables",
      warp_command);
  add_source(warp, options)->required();
  add_line(warp, options);
  add_json(warp, options);

  CLI::App& render =
      add_command("render", "Draw the views to a picture, a movie or a web page, with no display",
                  render_command);
  add_source(render, options)->required();
  add_output(render, options,
             "A .png, .svg, .gif, .mp4, .html or .pdf; %03d gives a file for each step")
      ->required();
  render.add_option("--steps", options.steps, "The steps to draw")->type_name("A..B");
  add_views(render, options);
}

void add_record_command(const AddCommand& add_command, Options& options) {
  CLI::App& record =
      add_command("record", "Run the command that follows --, and record what it does on the GPU",
                  record_command);
  record.add_option("-o,--output", options.output, "The recording to write")
      ->type_name("FILE.wwk")
      ->required();
  record.add_option("--kernels", options.kernel_pattern, "Keep only the kernels whose names match")
      ->type_name("REGEX");
  record.add_option("--launches", options.launches, "Keep only these of their launches, from 1")
      ->type_name("A..B");
  record.add_option("--max-size", options.size, "Stop recording at this size; 8G by default")
      ->type_name("BYTES");
  record.add_flag("--progress", options.progress,
                  "Report progress, even if standard error is not a terminal");
  record.add_option("COMMAND", options.arguments, "A program and its arguments");
}

void add_other_commands(const AddCommand& add_command, Options& options) {
  CLI::App& lesson = add_command("lesson", "Play a lesson, check it, or export it", lesson_command);
  lesson.add_option("NAME", options.lesson, "A lesson's name, or a Markdown file")->required();
  lesson.add_flag("--verify", options.verify, "Run every page, and check what it claims");
  add_output(lesson, options, "A .html or a .pdf with the whole lesson, or a .png of its cover");
  add_theme(lesson, options);
  add_window(lesson, options);
  add_device(lesson, options);

  CLI::App& start = add_command(
      "new", "Write a starter for a lab of your own, or a main() for your kernels", new_command);
  start.add_option("FILE", options.output, "A .cu file that does not exist yet")->required();
  start
      .add_option("--exercise", options.exercise,
                  "A skeleton to fill in: scan, bitonic, compact or reduce")
      ->type_name("LAB");
  start
      .add_option("--for", options.kernels_file, "Write a main() that launches this file's kernels")
      ->type_name("KERNELS.cu")
      ->excludes("--exercise");

  CLI::App& grade = add_command(
      "grade", "Mark exercises. This runs their code with your permissions", grade_command);
  grade.add_option("FILE", options.files, "Files that began as 'warpwalk new --exercise'")
      ->required();
  add_directive(grade, options, "compiler", "auto|nvcc|clang", "auto takes nvcc if it is there");
  add_json(grade, options);

  CLI::App& bench =
      add_command("bench", "Time the kernels against CUB, and the app itself", bench_command);
  bench.add_option("LAB", options.source, "Only this lab");
  bench.add_option("--size", options.size, "Measure at this size, instead of the default ones");
  add_list(bench, "--part", options.parts,
           "Only results, frames, changes, seeks, back-steps, line-steps, whys or interpreter")
      ->type_name("NAME");
  add_device(bench, options);
  add_json(bench, options);

  CLI::App& doctor = add_command("doctor", "Check the GPU and OpenGL, and say how to fix problems",
                                 doctor_command);
  add_device(doctor, options);
  add_json(doctor, options);
  doctor
      .add_flag("--explain", options.explain,
                "List the possible problems of a machine, with their fixes")
      ->excludes("--json");
}

/// Moves what follows -- to `options`, and returns the number of words before it. Without a program
/// or a command to record, -- only ends the options, as in `warpwalk run -- -odd.wwk`.
int take_arguments(int count, char** words, Options& options) {
  char** const dashes = std::find(words, words + count, std::string_view("--"));
  const auto takes_them = [](std::string_view word) {
    return word == "record" || extension_of(word) == ".cu";
  };
  if (dashes == words + count || std::none_of(words, dashes, takes_them) ||
      words[1] == std::string_view("grade"))
    return count;
  options.arguments.assign(dashes + 1, words + count);
  return static_cast<int>(dashes - words);
}

void check_files(Options& options) {
  std::vector<std::string> inputs = options.directives["input"];
  // A lab with several inputs tells them apart by name, and checks them itself.
  const auto lab = std::ranges::find(all_labs(), options.source, &Lab::name);
  if (extension_of(options.source) == ".cu" ||
      (lab != all_labs().end() && !lab->square_inputs.empty())) {
    for (const std::string& input : options.directives["input"])
      inputs.push_back(input.substr(input.find('=') + 1));
  } else if (inputs.size() > 1) {
    throw BadInput("--input is given more than once, but a lab reads one file. Give it once.");
  } else if (!inputs.empty() && !options.directives["values"].empty()) {
    throw BadInput("--input excludes --values.");
  }
  inputs.insert(inputs.end(), {options.source, options.lesson});
  for (const std::string& other : options.directives["with"]) inputs.push_back(other);
  for (const std::string& other : options.directives["against"]) inputs.push_back(other);
  for (const std::string& expected : options.directives["expect"])
    inputs.push_back(expected_file(expected.substr(expected.find('=') + 1)));
  std::vector<std::string> outputs = {options.record, options.output};
  for (const std::string& dump : options.dumps) outputs.push_back(dump.substr(dump.find('=') + 1));
  check_no_input_is_overwritten(inputs, outputs);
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
  program.add_option("OTHER", options.second_source, "A second source, to show beside the first");
  add_views(program, options);
  add_window(program, options);

  int (*chosen)(const Options&) = window_command;
  const auto add_command = [&](const char* name, const char* help,
                               int (*command)(const Options&)) -> CLI::App& {
    return *program.add_subcommand(name, help)->callback([&chosen, command] { chosen = command; });
  };

  CLI::App& list =
      add_command("list", "List the labs, their settings and their buffers", list_command);
  add_json(list, options);
  // With no group, it is left out of the help.
  list.add_flag("--words", options.words, "For the shell's completion")->group("");

  add_run_commands(add_command, options);
  add_record_command(add_command, options);
  add_other_commands(add_command, options);

  try {
    program.parse(take_arguments(count, words, options), words);
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    throw BadInput(std::string(error.what()) + ". See warpwalk --help.");
  }
  check_files(options);
  return chosen(options);
}

}  // namespace warpwalk
