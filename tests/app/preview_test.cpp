// A large run's input is shown, and answers queries, while the rest of the run is being recorded.
#include <atomic>
#include <thread>

#include "app/sources/lab_source.hpp"
#include "app/state/session.hpp"
#include "app/views/registry.hpp"
#include "app/worker/queries/table.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

/// The bitonic lab, whose large runs are not recorded until the test allows it.
class HeldSource final : public LabSource {
 public:
  HeldSource() : LabSource(find_lab("bitonic")) {}

  StartRun load(const Spec& spec, LoadedFiles& loaded, Device& device,
                Progress& progress) const override {
    return [this, &progress, start = LabSource::load(spec, loaded, device, progress)] {
      std::unique_ptr<RunSource> run = start();
      while (is_held && run->timeline().primary_length() > 100) {
        progress.check();
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
      }
      if (fails && run->timeline().primary_length() > 100) throw OutOfMemory("It is too large.");
      return run;
    };
  }

  std::atomic<bool> is_held = true;
  std::atomic<bool> fails = false;
};

class InputFirst : public testing::Test {
 protected:
  void SetUp() override {
    session.set_interactive();
    state.playback.go_to(2);
    finish();
    state.spec.change("size", "16384");
    show(0);
  }

  /// Runs frames until the rows from `first` are shown.
  const RowsQuery::Answer& show(int first) {
    do {
      session.ask(RowsQuery{"index", first, 4});
      session.end_frame(state);
      session.wait_for_picture();
      session.begin_frame(state);
    } while (!session.has_picture());
    return *session.latest<RowsQuery>();
  }

  void finish() {
    do {
      session.end_frame(state);
      session.wait();
    } while (session.begin_frame(state));
  }

  HeldSource source;
  State state{.spec = {&source, {{"size", "8"}}}};
  Session session{*device_of(Backend::cpu), [] {}};
};

TEST_F(InputFirst, ItAnswersQueriesAndThenTheWantedStepAppears) {
  EXPECT_TRUE(session.run_info()->is_partial);
  EXPECT_FALSE(session.has_recorded(state.spec));
  EXPECT_EQ(session.step(), 0);
  EXPECT_EQ(show(9000).now.values.at(1).text(element_type<int>), "9001");
  state.playback.advance(1, session.step(), *session.run_info());
  state.playback.move(1, *session.run_info());
  source.is_held = false;
  finish();
  EXPECT_TRUE(session.has_recorded(state.spec));
  EXPECT_EQ(std::pair(session.step(), session.run_info()->steps()), std::pair(3, 105));
}

TEST_F(InputFirst, AnotherSettingReplacesIt) {
  state.spec.change("size", "20000");
  show(0);
  EXPECT_TRUE(session.run_info()->is_partial);
  EXPECT_EQ(session.run_info()->timeline->primary_length(), 20000);
}

TEST_F(InputFirst, CancellingGoesBackToTheLastWholeRun) {
  session.cancel(state);
  finish();
  EXPECT_EQ(std::pair(session.step(), session.run_info()->steps()), std::pair(2, 6));
}

TEST_F(InputFirst, AFailureIsReportedAndGoesBackToo) {
  source.fails = true;
  source.is_held = false;
  finish();
  EXPECT_EQ(session.run_info()->steps(), 6);
  ASSERT_TRUE(state.notice);
  EXPECT_EQ(state.notice->text, "It is too large.");
}

TEST(InputOfALab, HasACaptionAndAView) {
  struct Viewer : InputViewer {
    void show_input(std::unique_ptr<RunSource> run) override {
      input = std::move(run);
      throw Cancelled();
    }
    std::unique_ptr<RunSource> input;
  };
  for (const Lab& lab : all_labs()) {
    for (const Variant& variant : lab.variants) {
      if (variant.tuned) continue;
      Viewer viewer;
      const Settings given = {{"variant", variant.name},
                              {"size", std::to_string(lab.size_of(20000))}};
      EXPECT_THROW(start_lab(*device_of(Backend::cpu), viewer, {&lab, given}, &viewer), Cancelled);
      ASSERT_NE(viewer.input, nullptr) << lab.name;
      EXPECT_TRUE(viewer.input->run_info().describe(0, nullptr).caption.ends_with('.')) << lab.name;
      EXPECT_FALSE(default_views(viewer.input->run_info()).empty()) << lab.name;
    }
  }
}

}  // namespace
}  // namespace warpwalk
