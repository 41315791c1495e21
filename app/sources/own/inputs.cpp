// Builds each kind of input from the built-in labs' generators and loaders.
#include "app/sources/own/inputs.hpp"

#include <fmt/core.h>

#include <cmath>

#include "gpu/base/format.hpp"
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

}  // namespace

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
