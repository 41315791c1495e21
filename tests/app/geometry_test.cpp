// Point clouds, mesh faces, archives of arrays, and the formats that are only named.
#include <glm/glm.hpp>

#include "tests/support/reading.hpp"
#include "tests/support/samples.hpp"

namespace warpwalk {
namespace {

using namespace sample;

const Numbers two_points = {1, 2, 3, 4, 5, 6};

TEST(Pcd, IsReadByFieldNameAndSkipsNan) {
  for (const std::string& file : {ascii_pcd, binary_pcd, compressed_pcd}) {
    const Input input = read_as("a.pcd", file, InputKind::points);
    EXPECT_EQ(input.numbers, two_points);
    EXPECT_EQ(notes_of(input), "a.pcd: skipped 1 point with NaN.\n");
    EXPECT_EQ(read_as("a.pcd", file, InputKind::numbers, "label_1").numbers, (Numbers{8, 8, 9}));
    EXPECT_EQ(read_as("a.txt", file, InputKind::points).numbers, two_points);
    EXPECT_PRED2(mentions, refusal_of("a.pcd", file.substr(0, file.size() - 10), InputKind::points),
                 "cut short");
    EXPECT_PRED2(mentions, refusal_of("a.pcd", file, InputKind::triangles), "no faces");
  }
}

TEST(Las, AppliesScaleAndOffsetInEachVersion) {
  for (const std::string& file : {las(2, 1, 28), las(4, 6, 34)}) {
    EXPECT_EQ(read_as("a.LAS", file, InputKind::points).numbers,
              (Numbers{500001, 2, 3, 499999, 5, 6}));
    EXPECT_EQ(read_as("a.las", file, InputKind::numbers, "intensity").numbers, (Numbers{700, 9}));
    EXPECT_PRED2(mentions, refusal_of("a.las", file.substr(0, file.size() - 1), InputKind::points),
                 "cut short");
  }
  EXPECT_PRED2(mentions, refusal_of("a.las", las(2, 128, 28), InputKind::points), "LAZ");
}

TEST(Off, IsReadWithEachFormOfHeader) {
  const Numbers triangle = {1, 2, 3, 4, 5, 6, 7, 8, 9};
  for (const std::string header :
       {"OFF\n3 1 0\n", "OFF3 1 0\n", "# a\r\nCOFF 3 1\r\n", "3 1 3\n"}) {
    const std::string file = header + "1 2 3\n4 5 6 255 0 0\n\n7 8 9\n3 0 1 2 0.5 0.5 0.5\n";
    EXPECT_EQ(read_as("a.off", file, InputKind::points).numbers, triangle) << header;
    EXPECT_EQ(read_as("a.off", file, InputKind::triangles).numbers, triangle) << header;
  }
  EXPECT_PRED2(mentions, refusal_of("a.off", "OFF\n2 1 0\n1 2 3\n3 0 1 2\n", InputKind::points),
               "cut short");
  EXPECT_PRED2(mentions, refusal_of("a.off", "4OFF\n1 0 0\n1 2 3 4\n", InputKind::points), "4OFF");
}

TEST(Ply, MayEndItsLinesWithCrEvenBeforeAnLfByte) {
  for (const char* end : {"\r", "\n", "\r\n"}) {
    const std::string header = fmt::format(
        "ply{0}format binary_little_endian 1.0{0}element vertex 1{0}property uchar x{0}property "
        "uchar y{0}end_header{0}",
        end);
    EXPECT_EQ(read_as("a.ply", header + "\n\r", InputKind::points).numbers, (Numbers{10, 13, 0}));
  }
}

/// The sum of the triangles' normals, and of their lengths. Each is twice the area.
std::pair<glm::dvec3, double> sum_normals(const Numbers& numbers) {
  glm::dvec3 normal(0);
  double area = 0;
  for (std::size_t at = 0; at < numbers.size(); at += 9) {
    const auto corner = [&](int index) {
      const double* xyz = &numbers[at + 3 * index];
      return glm::dvec3(xyz[0], xyz[1], xyz[2]);
    };
    const glm::dvec3 own = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
    normal += own;
    area += glm::length(own);
  }
  return {normal, area};
}

TEST(Faces, ThatAreConcaveKeepTheirAreaAndWindingInAnyPlane) {
  using Outline2d = std::vector<glm::dvec2>;
  const Outline2d ell = {{2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}, {1, 0}, {2, 0}};
  const Outline2d dart = {{0, 0}, {2, 1}, {4, 0}, {2, 3}};
  const Outline2d with_hole = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0},
                               {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
  for (auto [outline, area] : {std::pair(ell, 3.0), {dart, 4.0}, {with_hole, 8.0}}) {
    for (int turn = 0; turn < 2 * std::ssize(outline); ++turn) {
      std::rotate(outline.begin(), outline.begin() + 1, outline.end());
      if (turn == std::ssize(outline)) std::ranges::reverse(outline);
      const int axis = turn % 3;
      std::string file = fmt::format("OFF\n{} 1\n", outline.size());
      std::string face = std::to_string(outline.size());
      for (std::size_t at = 0; at < outline.size(); ++at) {
        glm::dvec3 point(7);
        point[(axis + 1) % 3] = outline[at].x;
        point[(axis + 2) % 3] = outline[at].y;
        file += fmt::format("{} {} {}\n", point.x, point.y, point.z);
        face += fmt::format(" {}", at);
      }
      const auto [normal, total] =
          sum_normals(read_as("a.off", file + face, InputKind::triangles).numbers);
      EXPECT_EQ(total, 2 * area) << file;
      EXPECT_EQ(normal[axis], turn < std::ssize(outline) ? 2 * area : -2 * area) << file;
    }
  }
}

TEST(Faces, WithNoInsideAreCounted) {
  const Input input = read_as("a.obj", "v 0 0 0\nv 3 1 0\nv 3 0 0\nv 0 2 0\nf 1 2 3 4\nf 1 2\n",
                              InputKind::triangles);
  EXPECT_EQ(input.count(), 2U);
  EXPECT_PRED2(mentions, notes_of(input), "crosses itself in 1 face");
  EXPECT_PRED2(mentions, notes_of(input), "skipped 1 face");
}

TEST(Npz, GivesTheArrayThatSuitsTheLab) {
  const std::string file = npz({{"faces", npy("<i4", "1, 3", raw<int>({0, 1, 0}))},
                                {"cloud", npy("<f8", "2, 3", raw(two_points))},
                                {"title", npy("<U1", "", raw<int>({'a'}))},
                                {"mass", npy("<f4", "2,", raw<float>({7, 8}))}});
  const Input points = read_as("a.npz", file, InputKind::points);
  EXPECT_EQ(points.numbers, two_points);
  EXPECT_PRED2(mentions, notes_of(points), "--array");
  EXPECT_EQ(read_as("a.npz", file, InputKind::numbers).numbers, (Numbers{7, 8}));
  EXPECT_EQ(read_as("a.npz", file, InputKind::numbers, "2", {{"array", "cloud"}}).numbers,
            (Numbers{2, 5}));
  EXPECT_EQ(read_as("a.npz", columns_npz, InputKind::points).numbers, (Numbers{1, 3, 2, 4}));

  std::string damaged = file;
  damaged[damaged.find(raw(two_points))] ^= 1;
  EXPECT_PRED2(mentions, refusal_of("a.npz", damaged, InputKind::points), "CRC");
  EXPECT_PRED2(mentions, refusal_of("a.npz", file.substr(0, 200), InputKind::points), "cut short");
}

TEST(Matrices, AreReadRowAfterRowAndMustBeSquare) {
  const std::string four = raw<float>({1, 2, 3, 4});
  EXPECT_EQ(read_as("a.npy", npy("<f4", "2, 2", four), InputKind::matrix).numbers,
            (Numbers{1, 2, 3, 4}));
  EXPECT_EQ(read_as("a.npy", npy("<f4", "2, 2", four, true), InputKind::matrix).numbers,
            (Numbers{1, 3, 2, 4}));
  EXPECT_EQ(read_as("a.npy", npy("<f4", "4,", four), InputKind::matrix).count(), 4U);
  EXPECT_EQ(read_as("a.csv", "1,2\n3,4\n", InputKind::matrix).count(), 4U);
  EXPECT_PRED2(
      mentions,
      refusal_of("a.npy", npy("<f4", "2, 8", four + four + four + four), InputKind::matrix),
      "2 rows of 8");
}

TEST(Formats, ThatAreNotReadAreNamedWithAWayToConvertThem) {
  for (const auto& [name, format, remedy] : {std::tuple("a.gltf", "glTF", "assimp"),
                                             {"a.LAZ", "LAZ", "pdal"},
                                             {"a.e57", "E57", "pdal"},
                                             {"a.xlsx", "xlsx", "CSV"},
                                             {"a.bin", "raw binary", "numpy"}}) {
    const std::string refusal = refusal_of(name, "1 2 3\n4 5 6\n", InputKind::points);
    EXPECT_PRED2(mentions, refusal, format);
    EXPECT_PRED2(mentions, refusal, remedy);
  }
  EXPECT_PRED2(mentions, refusal_of("a.dat", "ASTM-E57\n1 2 3\n", InputKind::points), "E57");
  for (const char* name : {"a.pcd", "a.las", "a.off"})
    EXPECT_EQ(evident_kind(name), InputKind::points);
}

}  // namespace
}  // namespace warpwalk
