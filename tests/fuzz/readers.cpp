// Feeds each reader, and takes what it gives as far as the program would.
#include "tests/fuzz/readers.hpp"

#include <nlohmann/json.hpp>

#include "app/io/expected.hpp"
#include "app/lessons/lesson.hpp"
#include "app/sources/code/diagnostics.hpp"
#include "app/sources/own/own_lab.hpp"
#include "app/sources/own/starters.hpp"
#include "app/sources/recordings/chunks.hpp"
#include "app/sources/recordings/recording.hpp"
#include "app/state/preferences.hpp"
#include "app/views/offscreen.hpp"
#include "gpu/capture/warpwalk/capture.hpp"
#include "tests/fuzz/ptx_readers.hpp"
#include "tests/support/failing_device.hpp"
#include "tests/support/fixtures.hpp"
#include "tests/support/samples.hpp"

namespace warpwalk {
namespace {

/// Its device has little memory, so that a large run is rejected instead of taking a long time.
struct Fixture {
  Fixture() {
    health.stated_free = 1 << 20;
    health.largest_allocation = 64 << 20;
  }

  Scratch scratch;
  FailingDevice::Health health;
  FailingDevice device{health};
  Progress progress;
  std::optional<Offscreen> screen;
  int revision = 0;
};

/// Each input is read for every kind of lab, and the small ones are run.
Reader data_reader(const InputSource& source, std::vector<std::string> samples) {
  return {std::move(samples),
          [source, fixture = std::make_shared<Fixture>()](const std::string& bytes) {
            int refusals = 0;
            for (const char* name : {"bitonic", "kdtree", "sah", "grid"}) {
              try {
                const Lab& lab = find_lab(name);
                const auto input = std::make_shared<Input>(
                    parse_input(bytes, source, lab.wants(lab.resolve({})), fixture->progress));
                if (input->count() * input->columns != input->numbers.size())
                  throw std::logic_error("A row is not whole.");
                if (input->count() <= 8)
                  start_lab(fixture->device, fixture->progress, {&lab, {}, input})->check_result();
              } catch (const Error&) {
                if (++refusals == 4) throw;
              }
            }
          },
          source.path};
}

/// Each input is read as the expected values of a 2 × 2 buffer, and compared with it.
Reader expected_reader(const std::string& name, std::vector<std::string> samples) {
  return {std::move(samples),
          [name, fixture = std::make_shared<Fixture>()](const std::string& bytes) {
            HostArray actual{element_type<int>, {2, 2}};
            actual.take_bytes(sample::raw<int>({1, 2, 3, 4}));
            std::vector<std::string> notes;
            compare_arrays(actual,
                           read_expected(fixture->scratch.write(name, bytes), {"c", actual.type},
                                         actual.length(), fixture->progress, notes),
                           {}, fixture->progress);
          },
          name};
}

// A recording is fuzzed as its chunks with this separator, and gets new headers and checksums each
// time, so that a mutation is not rejected at once. DATA chunks come first, so their offsets stay
// fixed.
constexpr std::string_view between_chunks = "\n####\n";

std::string unframed(const std::string& path) {
  ChunkFile file(path);
  std::string cells;
  std::string words;
  std::map<std::uint64_t, std::uint64_t> places;
  std::uint64_t place = 12 + 16;
  while (const std::optional<Chunk> chunk = file.next()) {
    std::string bytes;
    file.read(*chunk, 1, [&](std::string_view piece) { bytes += piece; });
    const bool comes_first =
        chunk->kind == "DATA" || (chunk->kind == "HEAD" && file.version() == 2);
    if (comes_first) places[chunk->place] = std::exchange(place, place + bytes.size() + 20);
    if (chunk->kind == "STEP") {
      nlohmann::json step_json = nlohmann::json::parse(bytes);
      for (nlohmann::json& entry : step_json["buffers"]) entry["at"] = places.at(entry["at"]);
      bytes = step_json.dump();
    }
    if (chunk->kind == "FILE" || chunk->kind == "NEXT") continue;
    if (chunk->kind == "CALL") {
      nlohmann::json call = nlohmann::json::parse(bytes);
      for (const char* key : {"pieces", "before", "after"}) {
        if (!call.contains(key)) continue;
        for (nlohmann::json& piece : call[key]) piece[3] = places.at(piece[3]);
      }
      bytes = call.dump();
    }
    (comes_first ? cells : words).append(chunk->kind + bytes).append(between_chunks);
  }
  return cells + words;
}

std::string framed(std::string_view chunks, unsigned version = wwk::version) {
  std::string file = "WARPWALK" + wwk::little_endian(version, 4);
  wwk::Writer writer([&](const char* bytes, std::size_t size) { file.append(bytes, size); });
  for (std::size_t end = 0; (end = chunks.find(between_chunks)) != std::string_view::npos;
       chunks.remove_prefix(end + between_chunks.size())) {
    if (end >= 4)
      writer.text(std::string(chunks.substr(0, 4)).c_str(), std::string(chunks.substr(4, end - 4)));
  }
  return file;
}

std::vector<std::string> sample_recordings() {
  const Scratch scratch;
  const std::string path = scratch.path("a.wwk");
  std::vector<std::string> samples;
  for (const Trial& trial :
       std::vector<Trial>{{"scan", {{"size", "2"}}},
                          {"radix", {{"size", "2"}}},
                          {"kdtree", {{"size", "2"}, {"leaf", "1"}, {"query", "0,0,0"}}},
                          {"grid", {{"size", "2"}, {"cell", "3"}}},
                          {"sah", {{"size", "2"}, {"ray", "0,0,2,0,0,-1"}}},
                          {"reduce", {{"size", "6"}, {"distribution", "picture"}}},
                          {"compact", {{"size", "3"}, {"keep", "after"}}}}) {
    write_recording(*run_lab(*device_of(Backend::cpu), trial.lab, trial.given), path);
    samples.push_back(unframed(path));
  }
  struct Spot {
    float x;
    double y;
  };
  const std::vector<Spot> spots = {{1, 2}, {3, 4}};
  Capture capture(path);
  capture.watch("spots", spots).field("x", &Spot::x).field("y", &Spot::y).as_points();
  capture.step("a");
  capture.watch("picture", "abcdefghijkl", 12).as_image(2, 3);
  capture.step("b");
  samples.push_back(unframed(path));
  return samples;
}

/// Draws a run with all the views that suit it.
void draw(Fixture& fixture, State state, std::size_t step) {
  if (!fixture.screen) fixture.screen.emplace(fixture.device, glm::ivec2(400, 300), "auto", false);
  state.spec.revision = ++fixture.revision;
  const RunInfo& run_info = fixture.screen->open(state);
  state.views = possible_views(run_info);
  state.playback.go_to(static_cast<int>(step % (run_info.steps() + 1)));
  fixture.screen->draw(state);
}

Reader recording_reader(bool drawn) {
  return {sample_recordings(),
          [drawn, fixture = std::make_shared<Fixture>()](const std::string& bytes) {
            const std::string file = framed(bytes);
            const Spec spec{&open_source(fixture->scratch.write("a.wwk", file))};
            RunAnalysis run(start_run(spec, fixture->device, fixture->progress));
            for (int step = run.timeline().steps(); step >= 0; --step) {
              run.run_info().describe(step, nullptr);
              for (const int buffer : run.timeline().buffers_at(step))
                bytes_of(run.source(), step, buffer);
            }
            examine(run);
            if (drawn) draw(*fixture, {.spec = spec}, wwk::crc32(0, bytes.data(), bytes.size()));
          }};
}

Reader program_recording_reader() {
  return {{unframed("tests/formats/program-2.wwk"), unframed("tests/formats/gpu-no-ptx-2.wwk")},
          [fixture = std::make_shared<Fixture>()](const std::string& bytes) {
            const Spec spec{&open_source(fixture->scratch.write("a.wwk", framed(bytes, 2)))};
            RunAnalysis run(start_run(spec, fixture->device, fixture->progress));
            // A launch that has become large would take long, as it should.
            for (const Stage& stage : run.timeline().stages) {
              if (stage.is_kernel() && stage.threads() > 1 << 12) return;
            }
            for (int step = run.timeline().steps(); step >= 0; --step) {
              run.run_info().describe(step, nullptr);
              for (const int buffer : run.timeline().buffers_at(step))
                bytes_of(run.source(), step, buffer);
            }
            examine(run);
          }};
}

Reader lesson_reader() {
  return {{project_file("app/lessons/texts/tour.md"), project_file("app/lessons/texts/10-races.md"),
           project_file("app/lessons/texts/09-kd-trees.md")},
          [](const std::string& bytes) {
            for (const Page& page : parse_lesson(bytes, "a.md").pages) {
              state_from(page.arguments);
              plain_text(page.text);
            }
          }};
}

/// Flags, as NAME VALUE on each line.
Reader settings_reader() {
  std::vector<std::string> seeds = {
      "lab bitonic|set size=2^2|set type=u32|set order=descending|step end|cell keys:1",
      "lab bitonic|set size=4|zoom 0.1,0.9|edit 1=5",
      "lab kdtree|set size=5|set leaf=1|set query=0.5,1,2|set k=3",
      "lab kdtree|set size=5|camera 1,0.5,2,0,0|spread 0.5|thread 0:1",
      "lab grid|values 0,1,2;3,4,5|set cell=2.5|set box=0,0,0,4,5,6|buffer cell|field 0",
      "lab grid|set size=9|set seed=9|set min-neighbours=0",
      "lab sah|set size=3|set ray=0,0,2,0,0,-1|set traversal-cost=1.5|set empty-bonus=0.2",
      "lab sah|set size=4|set depth=3",
      "lab compact|set keep=above|set threshold=-1e3|set delimiter=,|against variant=atomic",
      "lab scan|break in-place|set size=7|set block=4|set thread-order=backwards|step 2"};
  for (std::string& seed : seeds) std::ranges::replace(seed, '|', '\n');
  return {seeds, [fixture = std::make_shared<Fixture>()](const std::string& bytes) {
            ViewArguments arguments;
            for (const std::string_view line : split(bytes, '\n')) {
              const std::size_t space = std::min(line.find(' '), line.size());
              arguments.push_back(
                  {std::string(line.substr(0, space)), std::string(trim(line.substr(space)))});
            }
            // These would open files.
            std::erase_if(arguments, [](const Directive& one) {
              return one.name == "input" || is_source_file(one.value);
            });
            State state = state_from(arguments);
            if (state.spec.settings().whole("size") > 64) return;
            RunAnalysis run(start_run(state.spec, fixture->device, fixture->progress));
            state.go_to_pending(run.run_info());
            check_view_arguments(arguments, run.run_info(), run.timeline().steps());
            run.check_result();
          }};
}

Reader preferences_reader() {
  return {
      {R"({"version":1,"theme":"light","motion":false,"toured":true,"scale":1.5,"recent":["a.csv"],"right_width":400,"source_shares":{"cell":0.5}})"},
      [fixture = std::make_shared<Fixture>()](const std::string& bytes) {
        PreferenceFile file(fixture->scratch.write("a.json", bytes));
        Preferences changed = file.saved();
        changed.remember("b.csv");
        file.save(changed);
      }};
}

/// A user's file, up to where the compiler would take it.
Reader code_reader() {
  return {
      {starter_text(""), starter_text("scan"),
       "// warpwalk: lab scan shuffle\n// warpwalk: default size=3\n__global__ void k(const float* "
       "a, int b[]) { __shared__ int t[2][3]; /* \"a\" */ }\nk<<<1, 1>>>();\na.cu:3:1: error: no"},
      [fixture = std::make_shared<Fixture>()](const std::string& bytes) {
        if (mentions(bytes, "include \"")) return;
        const Lab& lab = own_lab(fixture->scratch.write("a.cu", bytes));
        lab.resolve({});
        compiler_diagnostics(bytes, lab.files, [](std::string_view message, std::string_view) {
          return shortened(message);
        });
      }};
}

const std::map<std::string, std::function<Reader()>> makers = {
    {"table",
     [] {
       return data_reader({"a.csv"},
                          {"x,\"y\"\n1,2\n3,4\n", "A title\r\n\r\nx;y;z\r\n1,5;NA;3\r\n4;5;6e1\r\n",
                           "# a\n1 2 3 4 5 6 7 8 9\n", "//X,Y\n2\n1,2\n// a\n3,4\n",
                           "x;y\na;1.200;2\n#b;9,5;1 000\n", ",2019,2020\na,5,6\nb,7,8\n",
                           "\xFF\xFE" + sample::raw<char16_t>({'1', '\t', '2', '\n'})});
     }},
    {"typed",
     [] {
       return data_reader({.values = ""}, {"3,1,nan", "[0,1];(2,3)", "0,0,0,1,0,0,0,1,0"});
     }},
    {"npy",
     [] {
       return data_reader(
           {"a.npy"},
           {sample::fortran_npy,
            sample::npy("<f4", "1, 3, 3", sample::raw<float>({1, 2, 3, 4, 5, 6, 7, 8, 9}))});
     }},
    {"npz",
     [] {
       return data_reader({"a.npz"},
                          {sample::columns_npz, sample::npz({{"a", sample::fortran_npy}})});
     }},
    {"expected_npy",
     [] {
       return expected_reader(
           "a.npy", {sample::fortran_npy, sample::npy(">c8", "2,", "0123456789abcdef"),
                     sample::struct_npy("[('a', '|u1'), ('', '|V2'), ('b', [('c', '>f2', (2,))])]",
                                        "1234567")});
     }},
    {"expected_table",
     [] {
       return expected_reader("a.csv",
                              {"c\n1\nNA\n3.5\nnan\n", ",0,1\n0,1,2\n1,3,4\n", "a;\"c\"\n1;2,5\n"});
     }},
    {"pcd",
     [] {
       return data_reader({"a.pcd"},
                          {sample::ascii_pcd, sample::binary_pcd, sample::compressed_pcd});
     }},
    {"las",
     [] {
       return data_reader({"a.las"}, {sample::las(2, 1, 28), sample::las(4, 6, 30)});
     }},
    {"off", [] { return data_reader({"a.off"}, {sample::concave_off}); }},
    {"obj", [] { return data_reader({"a.obj"}, {sample::square_obj}); }},
    {"ply",
     [] {
       return data_reader({"a.ply"}, {sample::binary_ply, sample::faces_first_ply});
     }},
    {"stl",
     [] {
       return data_reader({"a.stl"}, {sample::binary_stl, sample::text_stl});
     }},
    {"recording", [] { return recording_reader(false); }},
    {"program_recording", program_recording_reader},
    {"views", [] { return recording_reader(true); }},
    {"ptx", ptx_reader},
    {"dwarf", dwarf_reader},
    {"lesson", lesson_reader},
    {"settings", settings_reader},
    {"preferences", preferences_reader},
    {"code", code_reader}};

}  // namespace

std::vector<std::string> reader_names() {
  std::vector<std::string> names;
  names.reserve(makers.size());
  for (const auto& [name, make] : makers) names.push_back(name);
  return names;
}

Reader reader_named(const std::string& name) { return makers.at(name)(); }

}  // namespace warpwalk
