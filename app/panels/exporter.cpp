// Asks what to export, starts the command, and shows its progress.
#include "app/panels/exporter.hpp"

#include <fmt/core.h>

#include <array>

#include "app/export/snapshot.hpp"
#include "app/export/steps.hpp"
#include "app/panels/setting_control.hpp"
#include "app/views/program_arguments.hpp"
#include "app/views/registry.hpp"

namespace warpwalk {
namespace {

struct ExportKind {
  const char* title;
  const char* extension;
  const char* resolution;
  const char* about;
};

constexpr std::array export_kinds = {
    ExportKind{"PNG", "png", "1920x1080", "This step, as a picture."},
    ExportKind{"SVG", "svg", "1600x900",
               "This step, as shapes and text that a slide program can edit."},
    ExportKind{"GIF", "gif", "1200x675", "A range of steps with their motion, as a loop."},
    ExportKind{"MP4", "mp4", "1920x1080", "A range of steps with their motion, as a movie."},
    ExportKind{"PDF", "pdf", "1280x720", "A range of steps, a page each, with real text."},
    ExportKind{"Web page", "html", "1120x675",
               "A range of steps with their source, in one offline file."},
    ExportKind{"Lesson", "html", "1120x675",
               "The whole lesson in one offline file, which prints as a worksheet."},
    ExportKind{"Slides", "pdf", "1600x1080",
               "The whole lesson as a PDF, with each answer on the next page."}};
constexpr int first_range_kind = 2;
constexpr int first_lesson_kind = 6;

bool names_line(const ViewArguments& arguments) {
  return std::ranges::count(arguments, "line", &Directive::name) > 0;
}

}  // namespace

void Exporter::offer(Dialogs& dialogs, const State& state, Session& session,
                     const ViewArea& view_area, const Lesson* lesson) {
  constexpr int usual_steps = 40;
  if (busy()) return;
  const RunInfo& run_info = *session.run_info();
  arguments_ = view_arguments_of(state, run_info, session.step());
  std::erase_if(arguments_, [](const Directive& directive) {
    return directive.name == "device" || is_program_directive(directive);
  });
  lesson_ = lesson != nullptr ? std::optional(*lesson) : std::nullopt;
  device_ = backend_name(session.device().backend());
  views_ = {"All visible"};
  for (const ViewType& view : view_types()) {
    if (possible_views(run_info).contains(view.name)) views_.emplace_back(view.name);
  }
  if (kind_ >= first_lesson_kind && !lesson_) kind_ = 0;
  view_ = 0;
  light_ = theme::is_light;
  resolution_ = export_kinds[kind_].resolution;
  const int first = std::clamp(run_info.steps() - usual_steps, 0, session.step());
  steps_ = fmt::format("{}..{}", first, std::min(first + usual_steps, run_info.steps()));
  const Dialogs::Use export_to = [this, &session, &view_area](State& /*now*/,
                                                              const std::filesystem::path& path) {
    start(session, view_area.second_run_info(), path);
  };
  dialogs.show("Export", {lesson_ ? 580 : 520, 350},
               [this, &dialogs, export_to](State& /*state*/, Rect box) {
                 if (!draw_choices(box)) return false;
                 const std::string stem = std::filesystem::path(arguments_.front().value).stem();
                 dialogs.choose_file("Export to",
                                     fmt::format("{}.{}", stem, export_kinds[kind_].extension),
                                     export_to);
                 return true;
               });
}

bool Exporter::draw_choices(Rect box) {
  Rect row = box.cut_top(theme::control_height);
  for (int kind = 0; kind < (lesson_ ? std::ssize(export_kinds) : first_lesson_kind); ++kind) {
    const char* title = export_kinds[kind].title;
    if (ui::chip(title, row.cut_left(ui::chip_width(title, Font::control)), kind == kind_, {},
                 Font::control))
      resolution_ = export_kinds[kind_ = kind].resolution;
  }
  draw::text_in(box.cut_top(32), Font::label, theme::secondary, export_kinds[kind_].about);
  const Rect foot = box.cut_bottom(theme::control_height);
  Rect right = box.cut_right(box.width() / 2 - 8);
  box.cut_right(16);
  const auto labelled = [](Rect& column, const char* title, const char* help) {
    const ui::Scope scope(title);
    draw_control_label(column, title, help);
    return column.cut_top(theme::control_height);
  };
  resolution_ =
      ui::text_field("resolution", labelled(box, "Resolution", "Width x height, in pixels."),
                     resolution_)
          .value_or(resolution_);
  if (const auto picked =
          ui::combo("theme", labelled(right, "Theme", "Light suits paper and most slides."),
                    light_ ? "light" : "dark", {"dark", "light"}))
    light_ = *picked == 1;
  if (kind_ < first_lesson_kind)
    view_ = ui::combo("view", labelled(box, "Views", "All the visible views, or one of them."),
                      views_[view_], views_)
                .value_or(view_);
  if (kind_ >= first_range_kind && kind_ < first_lesson_kind && names_line(arguments_))
    draw::text_in(
        labelled(right, "Lines", "Up to 40. For whole steps, first leave the line with Esc."),
        Font::control, theme::secondary, "from this one on");
  else if (kind_ >= first_range_kind && kind_ < first_lesson_kind)
    steps_ = ui::text_field("steps",
                            labelled(right, "Steps", "From the first to the last: 0..end."), steps_)
                 .value_or(steps_);
  return ui::button("Export…", Rect(foot).cut_right(110));
}

void Exporter::start(Session& session, const RunInfo* second, const std::string& path) {
  const auto folder = std::make_shared<const TemporaryFolder>();
  const Snapshot snapshot(folder->path());
  if (kind_ >= first_lesson_kind) snapshot.add_lesson(*lesson_);
  session.perform([this, folder, snapshot, path,
                   second_run = second != nullptr ? std::optional(*second)
                                                  : std::nullopt](QueryContext& context) {
    Progress& progress = context.source().progress();
    snapshot.add_run(context.run_info(), progress);
    if (second_run) snapshot.add_run(*second_run, progress, true);
    return [this, folder, path](State& now) {
      path_ = path;
      snapshot_folder_ = folder;
      now.attempt([&] { child_.emplace(command(path_)); });
    };
  });
}

std::vector<std::string> Exporter::command(const std::string& path) const {
  std::vector<std::string> words;
  if (kind_ >= first_lesson_kind) {
    words = {"lesson", lesson_->source};
  } else {
    ViewArguments shown = arguments_;
    if (view_ > 0) {
      std::erase_if(shown, [](const Directive& directive) { return directive.name == "view"; });
      shown.push_back({"view", views_[view_]});
    }
    if (kind_ >= first_range_kind && holds_several_steps(path) && !names_line(shown))
      shown.push_back({"steps", steps_});
    words = as_arguments(shown);
    words.insert(words.begin(), "render");
  }
  words.insert(words.begin(), own_program());
  words.insert(words.end(), {"--progress", "--snapshot", snapshot_folder_->path(), "--device",
                             device_, "--theme", light_ ? "light" : "dark",
                             "--resolution=" + resolution_, "--output", path});
  return words;
}

void Exporter::stop() {
  child_.reset();
  snapshot_folder_.reset();
}

void Exporter::cancel(State& state) {
  stop();
  state.notice = {"The export was cancelled."};
}

void Exporter::draw(State& state, Rect views) {
  if (!child_) return;
  const std::optional<int> status = child_->status();
  const std::string log = child_->log();
  if (!status) {
    const std::size_t end = log.rfind('%');
    const std::size_t start = log.rfind(' ', end) + 1;
    const double percent =
        end == std::string::npos ? 0 : parse_number(log.substr(start, end - start)).value_or(0);
    if (draw_progress_card(views, {"Exporting", percent / 100})) cancel(state);
    return;
  }
  constexpr std::string_view prefix = "warpwalk: ";
  const std::size_t error = log.rfind(prefix);
  state.notice = {
      *status == 0 ? fmt::format("Exported {}.", path_)
      : error == std::string::npos
          ? fmt::format("The export ended with status {}.", *status)
          : std::string(
                trim(split(std::string_view(log).substr(error + prefix.size()), '\n').front())),
      *status != 0};
  stop();
}

}  // namespace warpwalk
