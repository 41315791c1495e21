// Exports, checked with the programs that will read them.
#include <csignal>
#include <set>

#include "app/export/snapshot.hpp"
#include "app/io/image.hpp"
#include "app/io/markup.hpp"
#include "app/io/movie.hpp"
#include "tests/support/command.hpp"

namespace warpwalk {
namespace {

std::ptrdiff_t files_in(const Scratch& scratch) {
  return std::distance(std::filesystem::directory_iterator(scratch.path("")), {});
}

TEST(Markup, KeepsAnyBytesAsText) {
  EXPECT_EQ(escaped("<a b='c'>&é"), "&#60;a b=&#39;c&#39;&#62;&#38;é");
  EXPECT_EQ(escaped(std::string("\x01\xFF\xC3\0", 4)), "\uFFFD\uFFFD\uFFFD\uFFFD");
  EXPECT_EQ(base64("Man") + base64("Ma") + base64("M"), "TWFuTWE=TQ==");
}

TEST(Exports, AnSvgHasRealTextAndShapes) {
  const Scratch scratch;
  ASSERT_EQ(call("render bitonic --values 731,5,62 --view flow -o " + scratch.path("a.svg")).status,
            0);
  const std::string flow = scratch.read("a.svg");
  EXPECT_TRUE(mentions(flow, ">731</text>") && mentions(flow, "<path") &&
              !mentions(flow, "<image"));
  ASSERT_EQ(call("render kdtree --set size=40 --set leaf=5 -o " + scratch.path("b.svg")).status, 0);
  EXPECT_TRUE(mentions(scratch.read("b.svg"), "<circle"));
  EXPECT_FALSE(mentions(scratch.read("b.svg"), "<image"));
  ASSERT_EQ(call("render kdtree --set size=4000 -o " + scratch.path("c.svg")).status, 0);
  EXPECT_TRUE(mentions(scratch.read("c.svg"), "data:image/png;base64,iVBOR"));
}

TEST(Exports, TheLightThemeIsLightAndSideBySideShowsBothRuns) {
  const Scratch scratch;
  ASSERT_EQ(
      call("render scan --theme light --resolution 640x360 -o " + scratch.path("a.png")).status, 0);
  EXPECT_EQ(decode_png(scratch.read("a.png")).at(2, 2), rgb(0xFFFFFF));
  ASSERT_EQ(call("render scan --against variant=hillis-steele -o " + scratch.path("a.svg")).status,
            0);
  for (const char* text : {">blelloch<", ">hillis-steele<", "depth 11", "depth 10"})
    EXPECT_PRED2(mentions, scratch.read("a.svg"), text);
}

TEST(Exports, APdfHasAPageOfTextForEachStep) {
  const Scratch scratch;
  const Finished made =
      call("render bitonic --values 731,1,2 --steps 0..2 -o", {scratch.path("-a b.pdf")});
  ASSERT_EQ(made.status, 0) << made.errors;
  const std::string text = finish({"pdftotext", scratch.path("-a b.pdf"), "-"}).output;
  EXPECT_EQ(std::ranges::count(text, '\f'), 3);
  EXPECT_PRED2(mentions, text, "731");
}

TEST(Exports, ALessonsPdfHasItsTextItsCodeAndEachAnswerOnTheNextPage) {
  const Scratch scratch;
  std::string lesson =
      "# Sums\n## First\n```warpwalk\nlab: scan\nvalues: 700,31,5\nask: value output:2\nreveal: "
      "end\n"
      "```\nWhich **sum**?\n> Of two.\n## Second\n```warpwalk\nstep: 2\npanel: source\n```\n";
  for (int line = 0; line < 30; ++line) lesson += fmt::format("Line{}.\n\n", line);
  const Finished made =
      call("lesson", {scratch.write("a.md", lesson), "-o", scratch.path("a.pdf")});
  ASSERT_EQ(made.status, 0) << made.errors;
  const std::string text = finish({"pdftotext", scratch.path("a.pdf"), "-"}).output;
  const std::vector<std::string_view> pages = split(text, '\f');
  ASSERT_EQ(std::ranges::count(text, '\f'), 4) << "A long text goes on to another page.";
  EXPECT_TRUE(mentions(pages[0], "Which sum?") && !mentions(pages[0], "731")) << pages[0];
  EXPECT_TRUE(mentions(pages[1], "It is 731.") && mentions(pages[1], "Of two.")) << pages[1];
  EXPECT_PRED2(mentions, pages[2], "blelloch.cu");
  EXPECT_PRED2(mentions, pages[3], "Line29.");
}

TEST(Exports, AMovieMovesBetweenItsStepsWhateverItsName) {
  const Scratch scratch;
  for (const char* name : {"-a: it's $(x); %d.gif", "pipe:1 é.mp4"}) {
    const Finished made = call("render bitonic --set size=4 --steps 0..1 --resolution 321x181 -o",
                               {scratch.path(name)});
    ASSERT_EQ(made.status, 0) << made.errors;
    const Finished frames =
        finish({"ffmpeg", "-v", "error", "-i", scratch.write("movie", scratch.read(name)), "-f",
                "framemd5", "-"});
    std::set<std::string_view> pictures;
    for (const std::string_view line : split(frames.output, '\n')) {
      if (line.starts_with("0,")) pictures.insert(split(line, ',').back());
    }
    EXPECT_GT(pictures.size(), 8U) << name;
  }
}

TEST(Exports, AnMp4IsConvertedToBt709AndTaggedSo) {
  const Scratch scratch;
  Movie movie(scratch.path("a.mp4"), 32, 32, 1);
  movie.add({32, 32, std::vector<Colour>(std::size_t{32} * 32, rgb(0xFF0000))});
  movie.finish();
  EXPECT_EQ(finish({"ffprobe", "-v", "error", "-of", "csv=p=0", "-show_entries",
                    "stream=pix_fmt,color_range,color_space,color_transfer,color_primaries",
                    scratch.path("a.mp4")})
                .output,
            "yuv420p,tv,bt709,bt709,bt709\n");
  // Red has the luma 16 + 219 × 0.2126. With BT.601 it would be 81.
  const std::string planes =
      finish({"ffmpeg", "-v", "error", "-i", scratch.path("a.mp4"), "-f", "rawvideo", "-"}).output;
  EXPECT_NEAR(planes.at(0), 63, 1);
}

TEST(Exports, ALessonIsExportedFromItsSnapshot) {
  const Scratch scratch;
  const Scratch copies;
  const std::string input = scratch.write("a.csv", "731\n5\n");
  const std::string path =
      scratch.write("a.md", "## Before\n```warpwalk\nlab: bitonic\ninput: a.csv\n```\n");
  const Lesson lesson = open_lesson(path);
  Progress unwatched;
  const Snapshot snapshot(copies.path(""));
  snapshot.add_lesson(lesson);
  snapshot.add_run(
      start_run(state_from(lesson.pages[0].arguments).spec, *device_of(Backend::cpu), unwatched)
          ->run_info(),
      unwatched);
  std::filesystem::remove(input);
  std::filesystem::remove(path);
  ASSERT_EQ(
      call("lesson", {path, "--snapshot", copies.path(""), "-o", scratch.path("a.html")}).status,
      0);
  EXPECT_TRUE(mentions(scratch.read("a.html"), "Before") &&
              mentions(scratch.read("a.html"), ">731</text>"));
}

TEST(Exports, OneThatFailsOrIsStoppedLeavesTheOldFileAndNoOther) {
  const Scratch scratch;
  const std::string path = scratch.write("talk.mp4", "last week's");
  const Finished failed =
      finish({"env", "PATH=/nonexistent", program_path(), "render", "bitonic", "-o", path});
  EXPECT_TRUE(failed.status == 3 && mentions(failed.errors, "install ffmpeg")) << failed.errors;
  Process stopped(
      {program_path(), "render", "bitonic", "--set", "size=4096", "--progress", "-o", path});
  ASSERT_TRUE(eventually([&] { return mentions(stopped.errors(), "%"); }));
  EXPECT_EQ(files_in(scratch), 2);
  kill(stopped.id(), SIGTERM);
  EXPECT_EQ(stopped.status(), 128 + SIGTERM);
  EXPECT_EQ(files_in(scratch), 1);
  EXPECT_EQ(scratch.read("talk.mp4"), "last week's");
}

/// Presses keys in the page, and writes what can then be seen into its title.
constexpr const char* browser_script = R"(<script>
const seen = [];
const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
const visible = (what) => [...document.querySelectorAll(what)].filter((e) => e.offsetHeight > 0);
const look = () => seen.push(`${visible("h2").map((h) => h.innerText)}/${visible("figure").map((f) => f.classList[0])}/${visible(".verdict").map((v) => v.innerText)}`);
look();
press("ArrowRight"); look();
press("ArrowRight"); look();
visible("input")[0].value = "3"; visible("form button")[0].click(); look();
press("ArrowLeft"); look();
document.title = seen.join(" | ");
</script>)";

TEST(Exports, ALessonWorksInARealBrowser) {
  if (finish({"chromium", "--version"}).status != 0) GTEST_SKIP() << "There is no chromium.";
  const Scratch scratch;
  const std::string lesson = scratch.write(
      "a.md",
      "# T\n## One</script>\n```warpwalk\nlab: bitonic\nvalues: 9,1,5,7\nstep: 0\nplay: 1\n```\n"
      "## Two\n```warpwalk\nask: destination keys:0\nreveal: end\n```\n");
  ASSERT_EQ(call("lesson " + lesson + " -o " + scratch.path("a.html")).status, 0);
  const Finished browser = finish(
      {"timeout", "120", "chromium", "--headless", "--no-sandbox", "--disable-gpu",
       "--disable-background-networking", "--user-data-dir=" + scratch.path("profile"),
       "--dump-dom", "file://" + scratch.write("b.html", scratch.read("a.html") + browser_script)});
  EXPECT_PRED2(mentions, browser.output.substr(0, 600),
               "One&lt;/script&gt;/step/ | One&lt;/script&gt;/step/ | Two/question/ | "
               "Two/step/Right: 3. | One");
}

}  // namespace
}  // namespace warpwalk
