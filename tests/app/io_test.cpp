// Meshes, NumPy arrays, rounding to f32, and dumps.
#include <numeric>

#include "app/io/dump.hpp"
#include "tests/support/reading.hpp"
#include "tests/support/samples.hpp"

namespace warpwalk {
namespace {

using namespace std::string_literals;
using namespace sample;

TEST(Meshes, GiveTheirVerticesOrTheirTriangles) {
  EXPECT_EQ(read_as("a.obj", square_obj, InputKind::points).count(), 4U);
  EXPECT_EQ(read_as("a.OBJ", square_obj, InputKind::triangles).numbers,
            (Numbers{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0}));
  EXPECT_EQ(read_as("a.ply", binary_ply, InputKind::points).numbers, (Numbers{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(read_as("a.xyz", "1 2 3 255 0 0\n4 5 6 0 0 0\n", InputKind::points).numbers,
            (Numbers{1, 2, 3, 4, 5, 6}));
  const Numbers triangle = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  EXPECT_EQ(read_as("a.stl", binary_stl, InputKind::triangles).numbers, triangle);
  EXPECT_EQ(read_as("a.stl", text_stl, InputKind::triangles).numbers, triangle);
  EXPECT_EQ(read_as("a.ply", faces_first_ply, InputKind::triangles).numbers, triangle);
}

TEST(Npy, IsReadInEitherOrderAndRefusedWhenCutShort) {
  EXPECT_EQ(read_as("a.npy", fortran_npy, InputKind::points).numbers, (Numbers{1, 4, 2, 5, 3, 6}));
  const std::string huge = npy("<f4", "99999999999,", "1234");
  EXPECT_PRED2(mentions, error_of([&] { read_as("a.npy", huge, InputKind::numbers); }),
               "cut short");
}

TEST(Npy, TakesEveryNumericTypeAndARowForEachAxis) {
  for (const auto& [type, bytes] : {std::pair("|u1", "\3"s),
                                    {">i2", "\0\3"s},
                                    {"<f2", "\0\x42"s},
                                    {">f4", "\x40\x40\0\0"s},
                                    {"<u8", raw<std::uint64_t>({3})},
                                    {"<f8", raw<double>({3})}})
    EXPECT_EQ(read_as("A.NPY", npy(type, "1,", bytes), InputKind::numbers).numbers, Numbers{3})
        << type;
  std::vector<int> axes(40);
  std::iota(axes.begin(), axes.end(), 0);
  const Input input = read_as("a.npy", npy("<i4", "2, 20", raw(axes)), InputKind::points);
  EXPECT_EQ(input.count(), 20U);
  EXPECT_EQ(input.numbers.at(3), 21);
}

TEST(Points, ThatAreNotFiniteAreRefusedByTheirLine) {
  for (const auto& [name, bytes] : {std::pair("a.csv", "1,2\n3,inf\n"),
                                    {"a.obj", "v 1 2 3\nv nan 0 0\n"},
                                    {"a.obj", "v 1 2 3\rv 1 x 0\r"}}) {
    const auto read = [file = name, text = bytes] { read_as(file, text, InputKind::points); };
    EXPECT_PRED2(mentions, error_of(read), "line 2");
  }
}

TEST(Rounding, IsWarnedOfOnlyWhereItMakesValuesEqual) {
  const auto notes = [](const char* lab, const char* values) {
    return testing::PrintToString(
        run_lab(*device_of(Backend::cpu), lab, {}, values)->run_info().notes);
  };
  EXPECT_PRED2(mentions, notes("bitonic", "0.100000001,5,0.100000002"), "rows 1 and 3");
  EXPECT_PRED2(mentions, notes("bitonic", "16777216,16777217"), "rows 1 and 2");
  EXPECT_PRED2(mentions, notes("bitonic", "1,16777217"), "--set type=i32 to keep");
  EXPECT_PRED2(mentions, notes("kdtree", "0,0; 9,1.00000001; 9,1.00000002"), "rows 2 and 3");
  EXPECT_EQ(notes("bitonic", "0.1,0.2,0.1,nan,nan,0,-0"), "{}");
  EXPECT_EQ(notes("kdtree", "0,0; 8,1.00000001; 9,1.00000002"), "{}");
}

TEST(Dumps, HoldTheBufferAsItIsAtTheStep) {
  const Scratch scratch;
  const auto run = run_lab(*device_of(Backend::cpu), "kdtree", {{"leaf", "1"}}, "0.5,1; -2,3");
  const int nodes = run->timeline().find("nodes");
  dump_buffer(run->source(), 1, nodes, scratch.path("a.csv"));
  EXPECT_EQ(scratch.read("a.csv"), "axis,split,left,right,begin,end\n-1,NaN,-1,-1,0,2\n");
  dump_buffer(run->source(), 0, 0, scratch.path("a.txt"));
  EXPECT_EQ(scratch.read("a.txt"), "0.5 1\n-2 3\n");
  dump_buffer(run->source(), 0, 0, scratch.path("a.npy"));
  EXPECT_EQ(read_as("a.npy", scratch.read("a.npy"), InputKind::points).numbers,
            (Numbers{0.5, 1, -2, 3}));
  EXPECT_PRED2(mentions,
               error_of([&] { dump_buffer(run->source(), 0, 0, scratch.path("absent/a.npy")); }),
               "absent/a.npy");
}

}  // namespace
}  // namespace warpwalk
