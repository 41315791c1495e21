// The readers and the writers of files.
#include <rapidcheck.h>

#include "app/io/dump.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

using namespace std::string_literals;
using Numbers = std::vector<double>;

Input read_as(const char* name, const std::string& bytes, InputKind kind,
              const char* columns = "") {
  const Scratch scratch;
  Progress progress;
  return load_input({scratch.write(name, bytes), {}, columns}, kind, progress);
}

template <class T>
std::string raw(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string npy(const std::string& dictionary, const std::string& data) {
  return "\x93NUMPY\x01\x00"s + static_cast<char>(dictionary.size()) + '\0' + dictionary + data;
}

const std::string square_obj =
    "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf -4 -3 -2 -1\n";
const std::string binary_ply =
    "ply\nformat binary_little_endian 1.0\nelement vertex 2\nproperty float x\nproperty float "
    "y\nproperty float z\nend_header\n" +
    raw<float>({1, 2, 3, 4, 5, 6});
const std::string binary_stl = "solid" + std::string(75, ' ') + raw<int>({1}) +
                               raw<float>({0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9}) + "\0\0"s;
const std::string fortran_npy = npy("{'descr': '<i2', 'fortran_order': True, 'shape': (3, 2), }\n",
                                    raw<short>({1, 2, 3, 4, 5, 6}));

TEST(Tables, ColumnsAreChosenByNameOrNumberPastQuotedFields) {
  const std::string table = "name,Lat,lon\r\n\"Union, \"\"East\"\"\",1.5,-2\r\nWest,3,4e1\r\n";
  EXPECT_EQ(read_as("a.csv", table, InputKind::numbers, "LAT").numbers, (Numbers{1.5, 3}));
  EXPECT_EQ(read_as("a.csv", table, InputKind::points, "3,2").numbers, (Numbers{-2, 1.5, 40, 3}));
  EXPECT_PRED2(mentions,
               complaint_of([&] { read_as("a.csv", table, InputKind::numbers, "height"); }),
               "height");
}

TEST(Tables, ComeInTheShapesThatPeopleSave) {
  for (const std::string& table : {"1.5\n2\n3\n"s, "1.5,2,3"s, "\xEF\xBB\xBFvalue\n1.5\n\n2\n3"s,
                                   "# a note\n1.5 2 3\n"s, "a;b\n1,5;x\n2;y\n3;z\n"s}) {
    EXPECT_EQ(read_as("a.csv", table, InputKind::numbers).numbers, (Numbers{1.5, 2, 3})) << table;
  }
}

TEST(Tables, RowsWithAMissingCellAreSkippedAndCounted) {
  const Input input = read_as("a.csv", "x,y\n1,2\nNA,3\n4,\n5,6\n", InputKind::points);
  EXPECT_EQ(input.numbers, (Numbers{1, 2, 5, 6}));
  EXPECT_PRED2(mentions, input.notes.back(), "2 rows");
}

TEST(Meshes, GiveTheirVerticesOrTheirTriangles) {
  EXPECT_EQ(read_as("a.obj", square_obj, InputKind::points).count(), 4U);
  EXPECT_EQ(read_as("a.OBJ", square_obj, InputKind::triangles).numbers,
            (Numbers{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0}));
  EXPECT_EQ(read_as("a.ply", binary_ply, InputKind::points).numbers, (Numbers{1, 2, 3, 4, 5, 6}));
  EXPECT_EQ(read_as("a.xyz", "1 2 3 255 0 0\n4 5 6 0 0 0\n", InputKind::points).numbers,
            (Numbers{1, 2, 3, 4, 5, 6}));
  const Numbers triangle = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  EXPECT_EQ(read_as("a.stl", binary_stl, InputKind::triangles).numbers, triangle);
  EXPECT_EQ(read_as("a.stl",
                    "solid a\nfacet normal 0 0 1\nouter loop\nvertex 1 2 3\nvertex 4 5 6\nvertex 7 "
                    "8 9\nendloop\nendfacet\nendsolid\n",
                    InputKind::triangles)
                .numbers,
            triangle);
  EXPECT_EQ(
      read_as("a.ply",
              "ply\nformat ascii 1.0\nelement face 1\nproperty list uchar int "
              "vertex_indices\nelement vertex 3\nproperty double x\n"
              "property double y\nproperty double z\nend_header\n3 0 1 2\n1 2 3\n4 5 6\n7 8 9\n",
              InputKind::triangles)
          .numbers,
      triangle);
}

TEST(Npy, IsReadInEitherOrderAndRefusedWhenCutShort) {
  EXPECT_EQ(read_as("a.npy", fortran_npy, InputKind::points).numbers, (Numbers{1, 4, 2, 5, 3, 6}));
  const std::string huge =
      npy("{'descr': '<f4', 'fortran_order': False, 'shape': (99999999999,), }\n", "1234");
  EXPECT_PRED2(mentions, complaint_of([&] { read_as("a.npy", huge, InputKind::numbers); }),
               "a.npy");
}

TEST(Readers, NeverFailButWithAMessageOnADamagedFile) {
  const std::vector<std::pair<const char*, std::string>> files = {{"a.obj", square_obj},
                                                                  {"a.ply", binary_ply},
                                                                  {"a.stl", binary_stl},
                                                                  {"a.npy", fortran_npy},
                                                                  {"a.csv", "x,\"y\"\n1,2\n3,4\n"}};
  setenv("RC_PARAMS", "seed=1 max_success=1500", 1);
  EXPECT_TRUE(rc::check([&] {
    auto [name, bytes] = *rc::gen::elementOf(files);
    const auto anywhere = rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, bytes.size()));
    bytes[*anywhere] = *rc::gen::arbitrary<char>();
    if (*rc::gen::arbitrary<bool>()) bytes.resize(*anywhere);
    try {
      const Input input = read_as(name, bytes, InputKind::points);
      RC_ASSERT(input.count() * input.columns == input.numbers.size());
    } catch (const BadInput& error) {
      RC_ASSERT(mentions(error.what(), name));
    }
  }));
}

TEST(Dumps, HoldTheBufferAsItIsAtTheStep) {
  const Scratch scratch;
  const auto run = run_lab(*device_of(Backend::cpu), "kdtree", {{"leaf", "1"}}, "0.5,1; -2,3");
  const int nodes = run->script().find("nodes");
  dump_buffer(run->timeline(), 1, nodes, scratch.path("a.csv"));
  EXPECT_EQ(scratch.read("a.csv"), "axis,split,left,right,begin,end\n-1,NaN,-1,-1,0,2\n");
  dump_buffer(run->timeline(), 0, 0, scratch.path("a.txt"));
  EXPECT_EQ(scratch.read("a.txt"), "0.5 1\n-2 3\n");
  dump_buffer(run->timeline(), 0, 0, scratch.path("a.npy"));
  EXPECT_EQ(read_as("a.npy", scratch.read("a.npy"), InputKind::points).numbers,
            (Numbers{0.5, 1, -2, 3}));
  EXPECT_PRED2(mentions, complaint_of([&] {
                 dump_buffer(run->timeline(), 0, 0, scratch.path("absent/a.npy"));
               }),
               "absent/a.npy");
}

}  // namespace
}  // namespace warpwalk
