// Reads the declarations, and builds a lab from them.
#include "app/sources/own/own_lab.hpp"

#include <fmt/core.h>

#include <mutex>

#include "app/io/readers.hpp"
#include "app/sources/code/bare_code.hpp"
#include "app/sources/code/compile_error.hpp"
#include "app/sources/code/declarations.hpp"
#include "app/sources/code/source_files.hpp"
#include "app/sources/own/captions.hpp"
#include "app/sources/own/inputs.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

/// A lab's input and reference, with every setting fixed except those that generate the input.
struct Exercise {
  const char* lab;
  const char* input;
  Settings fixed;
};

const std::vector<Exercise>& exercises() {
  static const std::vector<Exercise> all = {{"scan", "i32", {}},
                                            {"bitonic", "keys", {{"type", "i32"}}},
                                            {"compact", "i32", {}},
                                            {"reduce", "i32", {}}};
  return all;
}

/// A student's result buffer may be missing, or shorter than the reference expects.
std::function<Mismatch(const RunBuffers&)> guarded_check(const Lab& base) {
  return [&base](const RunBuffers& run) -> Mismatch {
    try {
      return base.check_result(run);
    } catch (const std::out_of_range&) {
      return "A buffer of the result is too short.";
    } catch (const MissingResult& missing) {
      return missing.what();
    }
  };
}

void make_choice_fixed(Setting& setting, const std::string& value) {
  setting.choices = {setting.fallback = value};
  setting.applies = [](const Settings&) { return false; };
}

class LabBuilder {
 public:
  explicit LabBuilder(const std::vector<const SourceFile*>& files) : files_(files) {
    take_input("i32");
  }

  Lab build() {
    const SourceFile& file = *files_.front();
    // Read the declaration of the input first, wherever it is in the file.
    for (const bool basics : {true, false}) {
      for (int number = 1; number <= std::ssize(file.lines); ++number) {
        try {
          read(declaration_in(file.line(number)), basics);
        } catch (const BadInput& error) {
          throw CompileError(files_, {{&file, number, error.what()}});
        }
      }
    }
    lab_.name = lab_.title = file.name();
    lab_.describe = describe_own_step;

    lab_.files = files_;
    return std::move(lab_);
  }

 private:
  Setting& setting(std::string_view name) {
    return lab_.settings[&lab_.require_setting(name) - lab_.settings.data()];
  }

  void limit(const Variant& variant) {
    lab_.variants = {variant};
    for (const auto& [name, value] : variant.defaults.all()) setting(name).fallback = value;
    make_choice_fixed(setting("variant"), variant.name);
    setting("size").max = static_cast<double>(lab_.size_of(most_own_size));
    setting("thread-order").applies_to = {};
  }

  void take_input(std::string_view kind) {
    lab_ = lab_with_input(kind);
    limit(Variant(lab_.variants.front()));
  }

  void declare_input(std::string_view words) {
    const std::string_view kind = next_word(words);
    const std::string name(trim(words));
    if (!std::ranges::all_of(name, is_name_letter) || name.size() > 60)
      throw BadInput("An input is KIND, or KIND NAME, as in `input f32 weights`.");
    if (!std::exchange(has_input_, true)) {
      take_input(kind);
      if (!name.empty()) rename_input(lab_, name);
      input_names_ = {
          name.empty() ? (kind == "keys" || kind == "points" ? std::string(kind) : "input") : name};
      return;
    }
    if (name.empty() || std::ranges::count(input_names_, name) > 0)
      throw BadInput("Each further input needs a name of its own, such as: input f32 weights");
    add_input(lab_, kind, input_names_.emplace_back(name));
  }

  void take_exercise(std::string_view name) {
    check_exercise_name(name);
    const auto exercise = std::ranges::find(exercises(), name, &Exercise::lab);
    const Lab& base = find_lab(name);
    take_input(exercise->input);
    lab_.variants.front().uses_warps = true;
    setting("block").fallback = "32";
    if (name == "compact") setting("distribution").fallback = "half-zero";
    lab_.prepare = [own = lab_.prepare,
                    settings = base.resolve(exercise->fixed)](InputSetup& made) {
      own(made);
      for (const auto& [key, value] : settings.all()) {
        if (!made.settings.has(key) || key == "variant") made.derived.set(key, value);
      }
    };
    lab_.check_result = guarded_check(base);
    lab_.reference = base.name;
  }

  void take_lab(std::string_view words) {
    const Lab& base = find_lab(next_word(words));
    const std::string variant = trim(words).empty()
                                    ? base.variants.front().name
                                    : base.require_setting("variant").validate(words);
    lab_ = base;
    limit(*std::ranges::find(base.variants, variant, &Variant::name));
    lab_.check_result = guarded_check(base);
    lab_.reference = base.name;
  }

  void take_defaults(std::string_view words) {
    for (std::string_view word; !(word = next_word(words)).empty();) {
      const std::vector<std::string_view> sides = split(word, '=');
      if (sides.size() != 2)
        throw BadInput(fmt::format("A default is NAME=VALUE, and not '{}'.", word));
      setting(sides[0]).fallback = setting(sides[0]).validate(sides[1]);
    }
    lab_.variants.front().defaults = {};
    lab_.resolve({});
  }

  void read(std::string_view line, bool basics) {
    if (line.empty()) return;
    const std::string_view what = next_word(line);
    if (basics != (what == "input" || what == "exercise" || what == "lab")) return;
    if (what == "input" && (!has_input_ || !input_names_.empty())) return declare_input(line);
    if (basics && std::exchange(has_input_, true))
      throw BadInput("Only one of input, exercise and lab can be declared.");
    if (what == "exercise") return take_exercise(trim(line));
    if (what == "lab") return take_lab(line);
    if (what == "default") return take_defaults(line);
    if (what != "setting")
      throw BadInput(
          fmt::format("'{}' is not a declaration. The declarations are input, setting, default, "
                      "exercise and lab.",
                      what));
    Setting added = declared_setting(line);
    // An exercise's reference reads these settings, so a student's file must not redefine them.
    if (lab_.find_setting(added.name) != nullptr ||
        (!lab_.reference.empty() && find_lab(lab_.reference).find_setting(added.name) != nullptr))
      throw BadInput(fmt::format("The setting {} already exists.", added.name));
    lab_.settings.insert(lab_.settings.end() - 1, std::move(added));
  }

  const std::vector<const SourceFile*>& files_;
  Lab lab_;
  bool has_input_ = false;
  std::vector<std::string> input_names_;
};

}  // namespace

std::vector<std::string> exercise_names() {
  std::vector<std::string> names(exercises().size());
  std::ranges::transform(exercises(), names.begin(), &Exercise::lab);
  return names;
}

void check_exercise_name(std::string_view name) {
  if (std::ranges::count(exercise_names(), name) == 0)
    throw BadInput(
        fmt::format("There is no exercise '{}'. There are {}.", name, listed(exercise_names())));
}

bool is_own_lab(const std::vector<const SourceFile*>& files) {
  constexpr std::array<std::string_view, 4> start = {"start", "(", "Run", "&"};
  return std::ranges::any_of(files, [&](const SourceFile* file) {
    const std::string code = bare_code(*file);
    std::vector<std::string_view> words = words_of(code);
    std::erase_if(words, [](std::string_view word) { return word == "warpwalk" || word == ":"; });
    return has_in_a_row(words, start) ||
           std::ranges::any_of(file->lines, [](std::string_view line) {
             const std::optional<std::string_view> header = included_by(line);
             return header && header->substr(1) == "warpwalk/lab.hpp";
           });
  });
}

const Lab& own_lab(const std::filesystem::path& path) {
  const std::vector<const SourceFile*> files = read_sources(path);
  static std::mutex mutex;
  static std::map<std::vector<const SourceFile*>, Lab> labs;
  const std::lock_guard lock(mutex);
  const auto known = labs.find(files);
  return known != labs.end() ? known->second : labs[files] = LabBuilder(files).build();
}

}  // namespace warpwalk
