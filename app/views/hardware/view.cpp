// The hardware view: how one launch fits a GPU, and how fast it can be there.
#include <fmt/core.h>

#include <cmath>
#include <map>

#include "app/sources/launch_on_gpu.hpp"
#include "app/views/hardware/cards.hpp"
#include "app/views/view.hpp"
#include "gpu/analysis/gpu_models.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

struct CardBoxes {
  Rect sm;
  Rect block_sizes;
  Rect waves;
  Rect roofline;
};

constexpr float card_gap = 10;

bool has_two_card_rows(Rect area) { return area.width() >= 660; }
float least_card_height(Rect area) { return has_two_card_rows(area) ? 400 : 480; }

CardBoxes lay_out_cards(Rect area) {
  const auto take_top = [&](float height) {
    const Rect row = area.cut_top(std::round(height));
    area.cut_top(card_gap);
    return row;
  };
  const auto take_left = [](Rect& row, float share) {
    const Rect box = row.cut_left(std::round(share * (row.width() - card_gap)));
    row.cut_left(card_gap);
    return box;
  };
  if (has_two_card_rows(area)) {
    Rect upper = take_top(0.47F * area.height());
    const Rect sm = take_left(upper, 0.56F);
    const Rect waves = take_left(area, 0.44F);
    return {sm, upper, waves, area};
  }
  const float height = area.height();
  const Rect sm = take_top(0.365F * height);
  Rect middle = take_top(0.27F * height);
  const Rect block_sizes = take_left(middle, 0.52F);
  return {sm, block_sizes, middle, area};
}

void choose_gpu(Frame& frame, Rect box, const Gpu& shown) {
  const bool has_own = frame.session.device().backend() == Backend::cuda;
  std::vector<std::string> titles;
  if (has_own) titles.emplace_back("This GPU");
  for (const Gpu& gpu : gpu_models()) titles.push_back(gpu.title);
  const auto picked =
      ui::combo("gpu", box, shown.model.empty() ? titles.front() : shown.title, titles);
  if (!picked) return;
  const int model = *picked - (has_own ? 1 : 0);
  frame.state.gpu = model < 0 ? "" : gpu_models()[model].model;
}

class HardwareView final : public View {
 public:
  ViewSize size(const Frame& /*frame*/, Rect /*area*/) const override { return {.weight = 6}; }
  void draw(Frame& frame, Rect area, Gutters gutters) override;

 private:
  hardware::ModelledLaunch model(Frame& frame, const Gpu& gpu,
                                 const ResourcesQuery::Answer& launch);

  /// By kernel and capability, so that the view does not flicker from one launch to the next.
  std::map<std::pair<std::string, int>, std::optional<KernelUsage>> compiled_;
  std::weak_ptr<const Timeline> compiled_for_;
  double scrolled_ = 0;
};

hardware::ModelledLaunch HardwareView::model(Frame& frame, const Gpu& gpu,
                                             const ResourcesQuery::Answer& launch) {
  const LaunchResources& resources = launch.resources;
  // The user's code may have changed with the run.
  if (compiled_for_.lock() != frame.run_info.timeline && !resources.is_built_in) compiled_.clear();
  compiled_for_ = frame.run_info.timeline;

  std::optional<KernelUsage> usage = reported_usage(resources, gpu);
  std::string source =
      resources.is_debug_build ? "by the driver, in a debug build" : "by the driver";
  if (!usage) {
    const std::pair key(resources.kernel, gpu.capability);
    if (!compiled_.contains(key)) {
      const auto reply =
          frame.session.ask_exactly(CompiledUsageQuery{launch.stage, gpu.capability});
      if (reply) compiled_[key] = *reply;
    }
    const auto found = compiled_.find(key);
    if (found != compiled_.end()) usage = found->second;
    source = usage ? "by ptxas"
             : found == compiled_.end()
                 ? "Asking ptxas…"
                 : "Neither a driver nor ptxas has compiled it for this GPU.";
  }
  const Stage& stage = frame.timeline.stages[launch.stage];
  const BlockNeeds needs = needs_of(stage, resources, usage);
  return {gpu,
          stage.grid.count(),
          needs,
          occupancy_of(gpu, needs),
          source,
          usage || resources.reported || resources.static_shared_bytes,
          resources.is_debug_build,
          frame.state.future_hidden};
}

void HardwareView::draw(Frame& frame, Rect area, Gutters /*gutters*/) {
  ui::Header header(area, "Hardware", theme::view_padding);
  const Gpu& gpu = chosen_gpu(frame.state.gpu, frame.session.device(), frame.run_info);
  if (ui::shows_controls()) choose_gpu(frame, header.take(124), gpu);
  const Reply<ResourcesQuery> asked = frame.session.ask(ResourcesQuery());
  if (!asked || asked->stage < 0) return;
  const Stage& stage = frame.timeline.stages[asked->stage];
  header.note(
      fmt::format("{} · {}{}",
                  gpu.model.empty() ? gpu.name
                  : has_two_card_rows(area)
                      ? fmt::format("a model of the {}, from its published limits", gpu.title)
                      : "a model of the " + gpu.title,
                  frame.step < stage.first_step    ? "next launch: "
                  : frame.step > stage.last_step() ? "last launch: "
                                                   : "",
                  stage.name));

  const hardware::ModelledLaunch launch = model(frame, gpu, *asked);
  const Reply<WorkQuery> work = frame.session.ask_exactly(WorkQuery{asked->stage});
  const draw::Clip clip(area);
  Rect all{area.left + theme::view_padding, area.top + 1, area.right - theme::view_padding,
           area.bottom - 12};
  const float hidden =
      launch.is_in_question ? 0 : std::max(least_card_height(all) - all.height(), 0.0F);
  if (ui::shows_controls()) ui::scroll(area, scrolled_, area.height() + hidden, area.height(), 40);
  all.top -= std::round(static_cast<float>(scrolled_));
  all.bottom += hidden - std::round(static_cast<float>(scrolled_));

  const CardBoxes boxes = lay_out_cards(all);
  const Settings& settings = frame.run_info.settings;
  const bool follows_setting =
      frame.run_info.can.editable && frame.is_current() && settings.has("block");
  // A picture cannot be scrolled, so one that is too low has only the first card.
  if (launch.is_in_question || (hidden > 60 && !ui::shows_controls()))
    return hardware::draw_sm(
        {all.left, all.top, all.right, all.top + std::min(all.height() - hidden, 300.0F)}, launch);
  hardware::draw_sm(boxes.sm, launch);
  if (const auto threads = hardware::draw_block_sizes(boxes.block_sizes, launch, follows_setting))
    frame.state.change("block", std::to_string(*threads));
  hardware::draw_waves(boxes.waves, launch);
  hardware::draw_roofline(boxes.roofline, launch, work.answer);
}

bool hardware_applies(const RunInfo& run) {
  return run.can.launches && std::ranges::any_of(run.timeline->stages, is_valid_launch);
}

}  // namespace

ViewType hardware_view() {
  return {"hardware", "Hardware", make_view<HardwareView>, hardware_applies,
          [](const RunInfo& /*run*/, const ViewSet& /*special*/) { return false; }};
}

}  // namespace warpwalk
