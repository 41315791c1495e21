// Lessons, the views that they and commands name, and what is remembered.
#include "app/lessons/question.hpp"
#include "app/state/preferences.hpp"
#include "app/state/step_name.hpp"
#include "tests/support/command.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(Lessons);

std::string page_saying(const std::string& lines) {
  return "# A\n\n## B\n```warpwalk\nlab: scan\n" + lines + "\n```\nText.\n";
}

TEST_P(Lessons, EveryShippedPageRunsAndIsTrue) {
  std::vector<Lesson> lessons = shipped_lessons();
  EXPECT_EQ(lessons.size(), 15U);
  for (const Lesson& lesson : lessons) {
    EXPECT_TRUE(lesson.pages.size() >= 8 && lesson.pages.size() <= 15) << lesson.name;
    EXPECT_FALSE(cover_of(lesson).empty()) << lesson.name;
  }
  lessons.push_back(open_lesson("tour"));
  for (const Lesson& lesson : lessons) {
    for (const Page& page : lesson.pages)
      EXPECT_EQ(error_of([&] { verify(page, device()); }), "no error");
  }
}

TEST_P(Lessons, AnswersComeFromTheRun) {
  const auto answer = [](const std::string& lines) {
    return verify(parse_lesson(page_saying(lines), "a.md").pages[0], device()).value();
  };
  EXPECT_EQ(answer("values: 4,5,6\nask: value output:2\nreveal: end").text, "9");
  EXPECT_EQ(answer("set: size=16\nask: barriers").text, "10");
  EXPECT_EQ(answer("set: size=64\nask: barriers").text, "14");
  const Solution moved =
      answer("lab: bitonic\nvalues: 9,1,5,7\nask: destination keys:0\nreveal: end");
  EXPECT_EQ(std::pair(moved.text, moved.step), std::pair(std::string("3"), 3));
  EXPECT_TRUE(moved.is_matched_by(" 3.0") && !moved.is_matched_by(""));
}

TEST(LessonFiles, AMistakeIsReportedWithItsLine) {
  for (const auto& [line, expected] : std::vector<std::pair<std::string, std::string>>{
           {"set: size=0", "size"},
           {"set: colour=red", "no setting called 'colour'"},
           {"stepp: 3", "'stepp' is not a directive"},
           {"step 3", "NAME: VALUE"},
           {"step: Sideways", "'Up-sweep'"},
           {"step: Up-sweep #9", "has 4 steps"},
           {"cell: input:99", "no input[99]"},
           {"view: space", "space view"},
           {"zoom: 1,0", "FROM,TO"},
           {"ask: weather", "cannot be asked"},
           {"expect: steps = 1", "but it is 11"},
           {"panel: moon", "no panel 'moon'"}}) {
    const std::string message = error_of([text = page_saying(line)] {
      verify(parse_lesson(text, "a.md").pages[0], *device_of(Backend::cpu));
    });
    EXPECT_TRUE(message.starts_with("a.md:6: ") && mentions(message, expected)) << message;
  }
  EXPECT_PRED2(mentions, error_of([] { parse_lesson("<!-- warpwalk lesson 2 -->", "a.md"); }),
               "a.md:1: This lesson has format 2");
  EXPECT_PRED2(mentions, error_of([] { parse_lesson("## A\n```warpwalk\nlab: scan\n", "a.md"); }),
               "a.md:2: This block is never closed");
}

TEST(LessonFiles, APageKeepsTheRunOfTheOneBefore) {
  const Lesson lesson = parse_lesson(page_saying("set: size=8\nview: flow\ncell: input:1") +
                                         "## C\r\n```warpwalk\r\nset: block=4\r\n```\r\n",
                                     "a.md");
  const State second = state_from(lesson.pages[1].arguments);
  EXPECT_EQ(second.spec.given, (Settings{{"size", "8"}, {"block", "4"}}));
  EXPECT_TRUE(second.views->contains("flow") && !second.selection);
}

TEST(LessonFiles, EachNamedInputIsBesideTheLessonAndCarriesOver) {
  const Scratch scratch;
  scratch.write("a.csv", "1,2\n3,4\n");
  scratch.write("b.csv", "5,6\n7,8\n");
  scratch.write("b=c.csv", "0,1\n1,0\n");
  std::string text = "# A\n";
  for (const char* lines :
       {"lab: matmul\nstep: end\ninput: a.csv\ninput: b=b.csv\nexpect: value c:0 = 19",
        "input: b=a.csv\nexpect: value c:0 = 7", "input: b=c.csv\nexpect: value c:0 = 3",
        "input: none\nexpect: length c = 64"})
    text += fmt::format("## B\n```warpwalk\n{}\n```\n", lines);
  const std::string path = scratch.write("mine.md", text);
  const Finished verified = call("lesson --verify", {path});
  EXPECT_EQ(verified.status, 0) << verified.errors;

  append_page(path, "C", "", {{"lab", "matmul"}, {"input", "b=" + scratch.path("b.csv")}});
  EXPECT_PRED2(mentions, scratch.read("mine.md"), "lab: matmul\ninput: b=b.csv\n");
}

TEST(StepNames, FollowAPhaseToAnotherSizeAndNameEveryStep) {
  const auto small = run_lab(*device_of(Backend::cpu), "scan", {{"size", "8"}});
  const auto large = run_lab(*device_of(Backend::cpu), "scan", {{"size", "64"}});
  EXPECT_EQ(find_step(small->run_info(), "up-sweep"), 4);
  EXPECT_EQ(find_step(large->run_info(), "Up-sweep"), 7);
  EXPECT_EQ(find_step(large->run_info(), "Down-sweep #0"), 8);
  for (const Trial& trial : every_trial(40, 4)) {
    const auto run = run_lab(*device_of(Backend::cpu), trial.lab, trial.given);
    for (int step = 0; step <= run->timeline().steps(); ++step)
      EXPECT_EQ(find_step(run->run_info(), name_step(run->run_info(), step)), step);
  }
}

TEST(SavedViews, AreRestoredFromAnAddedPage) {
  const Scratch scratch;
  State state{.spec = {&open_source("compact"), {{"keep", "after"}}, {.values = " it's \"a\",b "}}};
  state.spec.edit({{0, 1}, 0, 65});
  state.against = SecondRun{{{"block", "4"}}};
  state.selection = {"input", 2};
  state.threads = {0, 0, 3};
  state.zoom = {0.25, 0.5};
  state.camera.yaw = -1.3F;
  Progress unwatched;
  RunAnalysis run(start_run(state.spec, *device_of(Backend::cpu), unwatched));
  for (const int step : {0, 3})
    append_page(scratch.path("mine.md"), "A page", "Words.",
                view_arguments_of(state, run.run_info(), step));

  State again = state_from(open_lesson(scratch.path("mine.md")).pages.at(1).arguments);
  again.go_to_pending(run.run_info());
  EXPECT_TRUE(again.spec == state.spec && again.against == state.against &&
              again.selection == state.selection && again.zoom == state.zoom &&
              again.camera == state.camera);
  EXPECT_EQ(std::pair(again.playback.wanted(), again.threads.thread),
            std::pair(3, std::optional(3)));
}

TEST(SavedViews, AsACommandSurviveARealShell) {
  const Scratch scratch;
  const std::string text = "-it's, $(a) `b` [c,d] é";
  std::string line = as_command(
      {{"lab", "compact"}, {"set", "keep=after"}, {"values", text}, {"step", "Up-sweep #1"}});
  line.replace(0, std::strlen("warpwalk"), "\"$0\" run");
  const Finished shell =
      finish({"sh", "-c", line + " --json --dump input=" + scratch.path("a.txt"), program_path()});
  EXPECT_EQ(shell.json()["step"], 3) << shell.errors;
  EXPECT_EQ(scratch.read("a.txt"), text);
}

TEST(PreferenceFiles, AreReadAsTheyWereSaved) {
  const Scratch scratch;
  Preferences chosen{.light = true,
                     .motion = false,
                     .scale = 1.5F,
                     .right_width = 333,
                     .source_shares = {{"table", 0.25F}}};
  chosen.remember("/a/b.csv");
  PreferenceFile(scratch.path("new/preferences.json")).save(chosen);
  EXPECT_EQ(PreferenceFile(scratch.path("new/preferences.json")).saved(), chosen);
  const PreferenceFile first(scratch.write(
      "one.json", R"({"version": 1, "theme": "light", "scale": 99, "recent": ["/x"]})"));
  EXPECT_EQ(first.saved(), (Preferences{.light = true, .scale = 3, .recent = {"/x"}}));
}

TEST(PreferenceFiles, ADamagedOneIsRenamedAndANewerOneIsKept) {
  const Scratch scratch;
  for (const char* text : {"{\"version\": 1, \"sca", R"({"version": 1, "recent": 5})", "[]"}) {
    EXPECT_PRED2(mentions,
                 PreferenceFile(scratch.write("a.json", text)).take_warning().value_or(""),
                 "was renamed");
    EXPECT_EQ(scratch.read("a.json.damaged"), text);
  }
  for (const char* text : {R"({"version": 2})", R"({"version": 4294967297})"}) {
    PreferenceFile newer(scratch.write("b.json", text));
    newer.save({.light = true});
    EXPECT_PRED2(mentions, newer.take_warning().value_or(""), "newer");
    EXPECT_EQ(scratch.read("b.json"), text);
  }
}

}  // namespace
}  // namespace warpwalk
