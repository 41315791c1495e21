// Builds each kind of input from the built-in labs' generators and loaders.
#include "app/sources/own/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/io/readers.hpp"
#include "app/sources/code/declarations.hpp"
#include "app/sources/own/own_lab.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/catalogue.hpp"
#include "gpu/labs/inputs/numbers.hpp"
#include "gpu/labs/inputs/pictures.hpp"
#include "gpu/labs/inputs/points.hpp"

namespace warpwalk {
namespace {

/// A square matrix, as large as `size` allows.
void add_matrix(InputSetup& made) {
  const int size = made.settings.whole("size");
  const int side = static_cast<int>(std::sqrt(size));
  if (made.input != nullptr && side * side != size)
    throw BadInput(fmt::format("{} has {}, which do not form a square matrix.", made.input->name,
                               counted(size, "number")));
  made.settings.set("size", std::to_string(side * side));
  add_numbers(made, "input", Scalar::f32);
  made.buffers.back().info.width = side;
}

void add_words(InputSetup& made) {
  made.settings.set("delimiter", " ");
  add_text(made);
  made.settings.erase("delimiter");
}

/// The words after `input` in each of the lab's declarations: a kind, and perhaps a name.
std::vector<std::pair<std::string_view, std::string_view>> declared_inputs(const Lab& lab) {
  std::vector<std::pair<std::string_view, std::string_view>> all;
  for (const std::string_view line : lab.files.front()->lines) {
    std::string_view words = declaration_in(line);
    if (next_word(words) != "input") continue;
    const std::string_view kind = next_word(words);
    all.emplace_back(kind, trim(words));
  }
  return all;
}

/// A declared input has its kind. Otherwise the code asks for numbers: `run.input<int>("name")`.
std::string_view kind_of(const Lab& lab, const std::string& buffer) {
  for (const auto& [kind, name] : declared_inputs(lab)) {
    if (name == buffer) return kind;
  }
  constexpr std::array<std::pair<const char*, const char*>, 4> kinds = {
      {{"int", "i32"}, {"unsigned", "u32"}, {"unsigned int", "u32"}, {"float", "f32"}}};
  for (const auto& [type, kind] : kinds) {
    const std::string call = fmt::format("input<{}>(\"{}\")", type, buffer);
    const auto has_call = [&](std::string_view line) { return line.find(call) != line.npos; };
    for (const SourceFile* file : lab.files) {
      if (std::ranges::any_of(file->lines, has_call)) return kind;
    }
  }
  throw BadInput(fmt::format(
      "{0} has no input called '{1}'. Declare it: // warpwalk: input f32 {1}", lab.name, buffer));
}

/// Makes a buffer as the first input of a lab of that kind would be made.
void put_input(std::string_view kind, const std::string& name, const Input* input,
               InputSetup& made) {
  const Lab alone = lab_with_input(kind);
  InputSetup own{made.device, input, made.given, alone.resolve({})};
  own.settings.set("size",
                   input != nullptr ? std::to_string(input->count()) : made.settings.text("size"));
  own.settings.set("seed",
                   std::to_string(made.seed() + static_cast<unsigned>(made.buffers.size())));
  const std::string& distribution = made.settings.text("distribution");
  if (std::ranges::count(alone.require_setting("distribution").choices, distribution) > 0)
    own.settings.set("distribution", distribution);
  if (input != nullptr) own.notes = input->notes;
  alone.prepare(own);
  if (own.origin && own.origin != made.origin)
    throw BadInput(fmt::format(
        "The points of {} are too far from the origin for f32. Make them the first input.", name));
  std::ranges::copy(own.notes, std::back_inserter(made.notes));
  InputBuffer& buffer = own.buffers.front();
  buffer.info.name = name;
  const auto known = std::ranges::find_if(
      made.buffers, [&](const InputBuffer& other) { return other.info.name == name; });
  if (known == made.buffers.end()) return made.buffers.push_back(std::move(buffer));
  buffer.info.role = known->info.role;
  *known = std::move(buffer);
}

}  // namespace

void rename_input(Lab& lab, const std::string& name) {
  lab.prepare = [prepare = lab.prepare, name](InputSetup& made) {
    prepare(made);
    made.buffers.front().info.name = name;
  };
}

void add_input(Lab& lab, std::string_view kind, const std::string& name) {
  lab_with_input(kind);
  lab.prepare = [prepare = lab.prepare, kind = std::string(kind), name](InputSetup& made) {
    prepare(made);
    put_input(kind, name, nullptr, made);
  };
}

std::string main_input_of(const Lab& lab) {
  const auto declared = declared_inputs(lab);
  if (!declared.empty() && !declared.front().second.empty())
    return std::string(declared.front().second);
  const InputKind kind = lab.wants(lab.resolve({}));
  if (kind == InputKind::points) return "points";
  if (kind == InputKind::triangles) return "triangles";
  const bool is_sort = declared.empty()
                           ? !lab.reference.empty() &&
                                 std::ranges::count(find_lab(lab.reference).results, "keys") > 0
                           : declared.front().first == "keys";
  return is_sort ? "keys" : "input";
}

InputKind declared_input_kind(const Lab& lab, const std::string& buffer) {
  return lab_with_input(kind_of(lab, buffer)).wants({});
}

void load_other_inputs(const Lab& lab, InputSetup& made) {
  for (const auto& [buffer, input] : made.other_inputs) {
    if (std::cmp_greater(input->count(), most_own_size))
      throw BadInput(fmt::format("{} holds {} elements, and the limit is {}.", input->name,
                                 format_count(static_cast<std::int64_t>(input->count())),
                                 format_count(most_own_size)));
    put_input(kind_of(lab, buffer), buffer, input.get(), made);
  }
}

Lab lab_with_input(std::string_view kind) {
  Lab lab{.variants = {{"own", "the file’s."}},
          .bytes_per_element = [](const Settings&) { return 64; }};
  std::vector<std::string> distributions = number_distributions();
  int size = 16;
  if (kind == "i32" || kind == "u32" || kind == "f32") {
    lab.prepare = [scalar = scalar_named(kind)](InputSetup& made) {
      add_numbers(made, "input", scalar);
    };
  } else if (kind == "keys") {
    lab.prepare = [](InputSetup& made) {
      add_keys_and_index(made, Scalar::i32, std::max(100, made.settings.whole("size")));
    };
  } else if (kind == "text") {
    lab.wants = [](const Settings&) { return InputKind::text; };
    lab.prepare = add_words;
    size = 64;
  } else if (kind == "matrix") {
    lab.wants = [](const Settings&) { return InputKind::matrix; };
    lab.prepare = add_matrix;
    size = 1024;
  } else if (kind == "points") {
    lab.wants = [](const Settings&) { return InputKind::points; };
    lab.prepare = [](InputSetup& made) { add_points(made, 3, true); };
    distributions = point_distributions();
    size = 1024;
  } else if (kind == "picture") {
    lab.wants = [](const Settings&) { return InputKind::numbers_or_image; };
    lab.prepare = [](InputSetup& made) {
      if (made.input != nullptr && made.input->image_width == 0)
        throw BadInput(made.input->name + " is not a PNG or JPEG picture.");
      add_picture(made, "input");
    };
    distributions = {"picture"};
    size = 6144;
  } else {
    throw BadInput(fmt::format(
        "There is no input '{}'. There are i32, u32, f32, keys, text, matrix, points and picture.",
        kind));
  }
  lab.settings = lab_settings(lab.variants, size, 32, distributions, {});
  return lab;
}

}  // namespace warpwalk
