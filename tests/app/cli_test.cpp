// The commands, as a script sees them: their JSON, their files and their exit status.
#include "app/io/image.hpp"
#include "gpu/capture/warpwalk/capture.hpp"
#include "tests/support/command.hpp"

namespace warpwalk {
namespace {

TEST(Commands, ListHasEverySettingWithItsLimits) {
  const Json bitonic = call("list --json").json()["labs"][0];
  EXPECT_EQ(bitonic["settings"][0]["choices"],
            Json::parse(R"(["global", "shared", "textbook", "fused"])"));
  EXPECT_EQ(bitonic["settings"][1]["max"], 1 << 28);
  EXPECT_PRED2(mentions, call("list").output, "a power of two from 2 to 1,024");
}

TEST(Commands, RunReportsAndDumpsAStep) {
  const Scratch scratch;
  const Json middle = call("run bitonic --values 3,1,2 --via end --step 1 --json --dump keys=" +
                           scratch.path("a.txt"))
                          .json();
  EXPECT_EQ(scratch.read("a.txt"), "1\n3\n2\n");
  EXPECT_TRUE(middle["correct"].is_null());
  EXPECT_EQ(middle["settings"]["size"], 3);
  EXPECT_EQ(middle["buffers"][0]["shape"], Json::array({3}));
  EXPECT_EQ(call("run bitonic --values 3,1,2 --json").json()["correct"], true);
}

TEST(Commands, NoOutputOverwritesAnInput) {
  const Scratch scratch;
  const std::string input = scratch.write("a.csv", "3\n1\n");
  const std::string recording = scratch.path("a.wwk");
  std::filesystem::create_symlink(input, scratch.path("soft.csv"));
  std::filesystem::create_hard_link(input, scratch.path("hard.csv"));
  ASSERT_EQ(call("run scan --record " + recording).status, 0);
  for (const std::string& line :
       {fmt::format("run bitonic --input {0} --dump keys={0}", input),
        fmt::format("run bitonic --input {} --dump keys={}", scratch.path("soft.csv"), input),
        fmt::format("run bitonic --input {} --dump keys={}", input, scratch.path("hard.csv")),
        fmt::format("run {0} --record {0}", recording),
        fmt::format("render reduce --input {0} -o {0}", scratch.write("a.png", "a")),
        fmt::format("render reduce --input {} -o {}", scratch.write("b002.png", "a"),
                    scratch.path("b%03d.png")),
        fmt::format("lesson {} -o {}",
                    scratch.write("a.md", "## A\n```warpwalk\nlab: scan\ninput: c.html\n```\n"),
                    scratch.write("c.html", "3\n1\n"))}) {
    const Finished refused = call(line);
    EXPECT_EQ(refused.status, 2) << line;
    EXPECT_PRED2(mentions, refused.errors, "would overwrite");
  }
  EXPECT_EQ(scratch.read("a.csv"), "3\n1\n");
  EXPECT_EQ(scratch.read("c.html"), "3\n1\n");
}

TEST(Commands, TakeOneInputAndTheFlagsThatSayHowToReadIt) {
  const Scratch scratch;
  const std::string run = "run scan --input " + scratch.write("a.csv", "n;2020\na;1.200\nb;7\n");
  EXPECT_PRED2(mentions, call(run + " --input " + scratch.path("a.csv")).errors, "more than once");
  EXPECT_PRED2(mentions, call(run + " --decimal dot").errors, "point|comma");
  call(run + " --header 1 --decimal comma --dump input=" + scratch.path("b.txt"));
  EXPECT_EQ(scratch.read("b.txt"), "1200\n7\n");
}

TEST(Commands, DumpQuotesNamesAndKeepsFormulasAsText) {
  const Scratch scratch;
  struct Item {
    int a, b, c;
  };
  const std::vector<Item> items = {{1, -2, 3}};
  {
    Capture capture(scratch.path("a.wwk"));
    capture.watch("items", items)
        .field("mass, \"kg\"", &Item::a)
        .field("=1+2", &Item::b)
        .field("id", &Item::c);
    capture.step("a");
  }
  call("run " + scratch.path("a.wwk") + " --dump items=" + scratch.path("a.csv"));
  EXPECT_EQ(scratch.read("a.csv"), "\"mass, \"\"kg\"\"\",\"'=1+2\",id\n1,-2,3\n");
}

TEST(Commands, WhyNamesTheWriterAndTheInput) {
  const Json why = call("why bitonic --values 3,1,2 --cell keys:2 --json").json();
  EXPECT_EQ(why["value"], 3);
  EXPECT_EQ(why["inputs"], Json::parse(R"([{"buffer": "keys", "cell": 0}])"));
  const int line = why["writes"][0]["line"];
  EXPECT_PRED2(mentions, variant_files("bitonic", "global")[0]->line(line), "keys[high] = a.key");
  EXPECT_PRED2(mentions,
               call("why bitonic --values 3,1,2 --step 0 --cell keys:0 --forwards").output,
               "last to keys[2]");
}

TEST(Commands, RenderWritesAFileForEachStepWithNoDisplay) {
  const Scratch scratch;
  EXPECT_EQ(call("render compact --resolution 640x360 --steps 1..2 -o " + scratch.path("%03d.png"))
                .status,
            0);
  // The caption differs at every step, so compare only the views below it.
  std::vector<std::vector<Colour>> views;
  for (const char* name : {"001.png", "002.png"}) {
    const Image image = decode_png(scratch.read(name));
    ASSERT_EQ(std::pair(image.width, image.height), std::pair(640, 360)) << name;
    views.emplace_back(image.pixels.begin() + std::ptrdiff_t{90} * image.width, image.pixels.end());
  }
  EXPECT_TRUE(views[0] != views[1]);
  EXPECT_EQ(scratch.read("003.png"), "");
}

TEST(Commands, BreakReportsFindingsAndFails) {
  const Finished broken = call("run compact --break read-before-start --json");
  EXPECT_EQ(broken.status, 1);
  const Json finding = broken.json()["findings"].at(0);
  EXPECT_EQ(finding["kind"], "out-of-bounds");
  EXPECT_EQ(finding["cell"], -1);
  EXPECT_EQ(finding["threads"], Json::parse("[0]"));
  EXPECT_EQ(finding["places"][0]["file"], "compact/keep.cuh");
  EXPECT_EQ(call("run compact --check").status, 0);
  EXPECT_PRED2(mentions, call("run compact --break truncated-blocks").output,
               "output[16] is unwritten, and");
  EXPECT_PRED2(mentions, call("run compact --break nothing").errors, "It has lost-last,");
  EXPECT_EQ(call("run compact --break lost-last --set variant=atomic").status, 2);
}

TEST(Commands, BenchHasFramesSeeksAndWhys) {
  const Json bench = call("bench bitonic --size 64 --device cpu --json").json();
  EXPECT_EQ(bench["frames"][0]["size"], 64);
  EXPECT_EQ(bench["seeks"].size(), 3U);
  EXPECT_EQ(bench["whys"][0]["variant"], "global");
  for (const char* part : {"frames", "seeks", "whys"})
    EXPECT_GT(bench[part][0]["ms"].get<double>(), 0) << part;
}

TEST(Commands, BenchTimesTheInterpreterAndTheChecker) {
  const Json bench = call("bench --part interpreter --device cpu --json").json();
  EXPECT_EQ(bench["correct"], true);
  ASSERT_EQ(bench["interpreter"].size(), 3U);
  EXPECT_EQ(bench["interpreter"][2]["variant"], "checking");
  for (const Json& row : bench["interpreter"]) {
    EXPECT_EQ(row["thread_instructions"], bench["interpreter"][0]["thread_instructions"]);
    EXPECT_GT(row["thread_instructions_per_second"].get<double>(), 0);
  }
}

TEST(Commands, BadInputGivesStatusTwoAndNamesTheCause) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"run quicksort", "bitonic"},
           {"run bitonic --set colour=3", "colour"},
           {"run bitonic --set block=3", "power of two"},
           {"run bitonic --set size", "NAME=VALUE"},
           {"run bitonic --values 1,two", "two"},
           {"run bitonic --input absent.csv", "absent.csv"},
           {"run bitonic --step 99", "0 to 10"},
           {"run bitonic --dump keys=a.xls", ".npy"},
           {"run compact --step 0 --dump output=a.npy", "step 13"},
           {"run bitonic --set type=i32 --values 1.5", "i32"},
           {"run kdtree --values 1,nan", "finite"},
           {"why bitonic --cell keys:99", "16 cells"},
           {"render bitonic -o a.bmp", ".png"},
           {"render bitonic -o a.png --resolution 9", "WxH"},
           {"render bitonic -o a.png --view space", "space"},
           {"bitonic --colour", "--colour"}}) {
    const Finished finished = call(line);
    EXPECT_EQ(finished.status, 2) << line;
    EXPECT_PRED2(mentions, finished.errors, cause) << line;
    EXPECT_EQ(finished.output, "") << line;
  }
}

TEST(Commands, WhatTheMachineLacksGivesStatusThree) {
  EXPECT_EQ(call("bitonic --device cpu").status, 3);
  EXPECT_EQ(call("render bitonic -o a.png --device cpu --display interop").status, 3);
  const Json doctor = call("doctor --json").json();
  const bool has_gpu = device_of(Backend::cuda) != nullptr;
  EXPECT_EQ(doctor["device"], has_gpu ? "cuda" : "cpu");
  EXPECT_EQ(doctor["window"], false);
  EXPECT_EQ(call("run bitonic --device cuda").status, has_gpu ? 0 : 3);
}

}  // namespace
}  // namespace warpwalk
