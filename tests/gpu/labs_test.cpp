// Every variant against its reference, at the sizes where kernels go wrong.
#include <set>

#include "gpu/replay/store.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Labs);

void expect_correct(Device& device, const Trial& trial) {
  EXPECT_EQ(run_lab(device, trial.lab, trial.given)->check_result(), std::nullopt)
      << name_of(trial);
}

TEST_P(Labs, AreRightAroundEveryWarpAndBlockEdge) {
  for (const int size : {1, 2, 3, 5, 31, 32, 33, 48, 63, 64, 65, 127, 129, 1025}) {
    for (const Trial& trial : every_trial(size, 64)) expect_correct(device(), trial);
  }
}

TEST_P(Labs, AreRightAtALargeOddSize) {
  for (const Trial& trial : every_trial(GetParam() == Backend::cuda ? 300'007 : 9001, 128))
    expect_correct(device(), trial);
}

TEST_P(Labs, AreRightWithTheSmallestAndTheLargestBlock) {
  for (const Trial& trial : every_trial(301, 2)) expect_correct(device(), trial);
  for (const Trial& trial : every_trial(2500, 1024)) expect_correct(device(), trial);
}

TEST_P(Labs, AreRightWithEveryChoiceOfEverySetting) {
  for (const Trial& trial : every_trial(150, 32)) {
    for (const Setting& setting : find_lab(trial.lab).settings) {
      for (const std::string& choice :
           setting.name != "variant" ? setting.choices : std::vector<std::string>()) {
        Trial changed = trial;
        changed.given.set(setting.name, choice);
        expect_correct(device(), changed);
      }
    }
  }
}

TEST_P(Labs, HaveACaptionAndALabelForEveryStep) {
  for (const Trial& trial : every_trial(40, 4)) {
    const auto run = run_lab(device(), trial.lab, trial.given);
    for (int step = 0; step <= run->timeline().steps(); ++step) {
      const auto trace =
          step > 0 ? run->tracer().of_block(run->timeline().stage_index(step), 0) : nullptr;
      const StepText step_text = run->run_info().describe(step, trace.get());
      EXPECT_TRUE(step_text.caption.ends_with('.') && !step_text.label.empty())
          << name_of(trial) << ": " << step_text.caption;
    }
    for (const std::string& result : find_lab(run->run_info().name).results) {
      const bool optional =
          std::set<std::string>{"flags", "offsets", "nearest", "hit"}.contains(result);
      EXPECT_TRUE(optional || run->timeline().find(result) >= 0) << result;
    }
  }
}

TEST_P(Labs, HaveReferencesThatNoticeAWrongResult) {
  const std::set<std::string> checked = {"keys",       "index", "output",  "result", "order",
                                         "neighbours", "kept",  "nearest", "hit",    "c"};
  for (const Trial& trial : every_trial(100, 32)) {
    int damaged = 0;
    for (const std::string& name : find_lab(trial.lab).results) {
      const auto run = run_lab(device(), trial.lab, trial.given);
      if (!checked.contains(name) || run->timeline().find(name) < 0) continue;
      const BufferView view =
          run->source().view(run->timeline().steps(), run->timeline().find(name));
      if (view.length == 0) continue;
      device().fill(const_cast<unsigned char*>(view.data), 0x7E, view.info->type.size);
      // Otherwise the check would replay the run, which would undo the damage.
      const_cast<Store&>(dynamic_cast<Replay&>(run->source()).store())
          .checkpoint(static_cast<int>(run->timeline().stages.size()), true);
      EXPECT_NE(run->check_result(), std::nullopt) << name_of(trial) << ", " << name;
      ++damaged;
    }
    EXPECT_GT(damaged, 0) << name_of(trial);
  }
}

TEST_P(Labs, GenerateTheSameInputForTheSameSeed) {
  for (const Lab& lab : all_labs()) {
    const auto input = [&](Device& on, const std::string& shape, const char* seed) {
      return bytes_of(
          run_lab(on, lab.name,
                  {{"size", trial_size(lab, 300)}, {"distribution", shape}, {"seed", seed}})
              ->source(),
          0, 0);
    };
    const std::vector<std::string>& shapes = lab.find_setting("distribution")->choices;
    std::set<std::vector<unsigned char>> inputs;
    for (const std::string& shape : shapes) {
      EXPECT_TRUE(input(device(), shape, "7") == input(*device_of(Backend::cpu), shape, "7"))
          << lab.name << " " << shape;
      inputs.insert(input(device(), shape, "7"));
    }
    EXPECT_EQ(inputs.size(), shapes.size()) << lab.name;
    EXPECT_FALSE(input(device(), shapes[1], "7") == input(device(), shapes[1], "8")) << lab.name;
  }
}

TEST_P(Labs, RefuseASizeThatDoesNotFit) {
  const LabConfig config{&find_lab("bitonic"), {{"size", "1M"}}};
  EXPECT_PRED2(mentions, error_of([&] { check_config(config, 1 << 20); }),
               "The largest size that fits is 39,321");
  EXPECT_PRED2(mentions, error_of([&] {
                 run_lab(device(), "bitonic", {{"size", "2^40"}});
               }),
               "from 1 to 268,435,456");
}

}  // namespace
}  // namespace warpwalk
