// The pixels of the space and matrix views, and the CPU's painting of triangles.
#include <cmath>
#include <numbers>

#include "gpu/raster/image.hpp"
#include "gpu/raster/mesh.hpp"
#include "gpu/raster/space.hpp"
#include "tests/support/fixtures.hpp"

namespace warpwalk {
namespace {

ON_EACH_DEVICE(SpacePictures);

constexpr int space_side = 203;
constexpr int chain_depth = 60;

/// Each level splits off a leaf: 3 pixels along x or y, or 661 places.
std::vector<Node> chain_of_nodes() {
  std::vector<Node> nodes;
  for (int level = 0; level < chain_depth; ++level) {
    nodes.push_back(
        {level % 2, 3.0F * static_cast<float>(level + 1), 2 * level + 1, 2 * level + 2});
    nodes.push_back({-1, NAN, -1, -1, 661 * level, 661 * (level + 1)});
  }
  nodes.push_back({-1, NAN, -1, -1});
  return nodes;
}

template <class GoesRight>
Colour chain_colour(GoesRight goes_right) {
  TreePath path;
  while (path.depth < chain_depth && goes_right(path.depth)) path = path.child(true);
  return node_colour(path.depth < chain_depth ? path.child(false) : path);
}

/// A unit of x or y is a pixel.
template <class Item>
std::vector<Colour> draw_flat(Device& device, Role role, const std::vector<Item>& items) {
  const BufferInfo info{"items", Item::type(), role};
  const Memory coordinates = Memory::holding(device, items);
  const Memory nodes = Memory::holding(device, chain_of_nodes());
  return draw_space(device,
                    {.items = {&info, coordinates.data(), static_cast<int>(items.size())},
                     .nodes = nodes.data<Node>(),
                     .node_count = 2 * chain_depth + 1,
                     .projection = {{}, 1, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, Projection::distance},
                     .width = space_side,
                     .height = space_side,
                     .radius = 0.5F})
      .download();
}

TEST_P(SpacePictures, EachPointHasTheColourOfItsLeaf) {
  std::vector<Point<2>> points;
  for (int y = 0; y < space_side; ++y) {
    for (int x = 0; x < space_side; ++x)
      points.push_back({static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F});
  }
  const std::vector<Colour> pixels = draw_flat(device(), Role::points, points);
  for (int place = 0; place < std::ssize(points); ++place) {
    ASSERT_EQ(pixels[place] | rgb(0),
              chain_colour([&](int level) { return place >= 661 * (level + 1); }))
        << place;
  }
}

TEST_P(SpacePictures, EachSpotOfATriangleHasTheColourOfItsLeaf) {
  const std::vector<Colour> pixels =
      draw_flat(device(), Role::triangles,
                std::vector<Triangle>{{{{0, 0, 0}, {0, 150, 0}, {300, 0, 0}}},
                                      {{{0, 150, 0}, {300, 400, 0}, {300, 0, 0}}},
                                      {{{0, 150, 0}, {0, 400, 0}, {300, 400, 0}}}});
  for (int pixel = 0; pixel < std::ssize(pixels); ++pixel) {
    const Colour colour = chain_colour([&](int level) {
      return (level % 2 == 0 ? pixel % space_side : pixel / space_side) >= 3 * (level + 1);
    });
    ASSERT_EQ(pixels[pixel] | rgb(0), mix(rgb(0), colour, 0.42F + 0.58F * 0.8F)) << pixel;
  }
}

std::vector<Colour> paint_fan(const std::vector<MeshVertex>& vertices, int side) {
  std::vector<std::uint16_t> indices;
  for (std::size_t at = 1; at + 1 < vertices.size(); ++at)
    indices.insert(indices.end(), {std::uint16_t(at), 0, std::uint16_t(at + 1)});
  std::vector<Colour> pixels(std::size_t{1} * side * side);
  const Mesh mesh{vertices.data(), indices, {-9, -9, 999, 999}, {}};
  paint_meshes({&mesh, 1}, rgb(0), {pixels.data(), side, side, side, false, 1, 1});
  return pixels;
}

ON_EACH_DEVICE(MatrixPictures);

TEST_P(MatrixPictures, APixelIsTheMeanOfTheCellsUnderIt) {
  constexpr int side = 36;
  std::vector<float> cells(side * side - 5);
  for (int cell = 0; cell < std::ssize(cells); ++cell)
    cells[cell] = cell % 97 == 0 ? NAN : static_cast<float>(cell * 37 % 101);
  const BufferInfo info{.name = "m", .type = describe_type<float>(), .input = true, .width = side};
  const Memory memory = Memory::holding(device(), cells);
  for (const int each : {1, 2, 3}) {
    const Sampling axis{0, 1.0 * each, side / each + 1};
    const std::vector<Colour> pixels =
        draw_image(device(), {&info, memory.data(), static_cast<int>(cells.size())}, {0, 100}, axis,
                   axis)
            .download();
    for (int at = 0; at < std::ssize(pixels); ++at) {
      for (const int shift : {0, 8, 16, 24}) {
        int sum = 0;
        for (int sample = 0; sample < each * each; ++sample) {
          const int x = at % axis.pixels * each + sample % each;
          const int cell = (at / axis.pixels * each + sample / each) * side + x;
          if (x >= side || cell >= std::ssize(cells)) continue;
          const Colour colour =
              std::isnan(cells[cell]) ? not_finite_colour(NAN) : value_colour(cells[cell] / 100);
          sum += static_cast<int>(colour >> shift & 0xFF);
        }
        ASSERT_NEAR(pixels[at] >> shift & 0xFF, 1.0 * sum / (each * each), 2) << each << ' ' << at;
      }
    }
  }
}

TEST(Meshes, TrianglesThatShareEdgesPaintEachPixelOnce) {
  constexpr int side = 61;
  constexpr Colour grey = 0x80FFFFFF;
  for (const float reach : {50.0F, 1e7F}) {
    std::vector<MeshVertex> fan = {{30.5F, 30.5F, 0, 0, grey}};
    for (int spoke = 0; spoke <= 48; ++spoke) {
      const float angle = static_cast<float>(spoke % 48) * std::numbers::pi_v<float> / 24;
      fan.push_back({30.5F + reach * std::cos(angle), 30.5F + reach * std::sin(angle), 0, 0, grey});
    }
    EXPECT_EQ(std::ranges::count(paint_fan(fan, side), rgb(0x808080)), side * side) << reach;
  }
}

TEST(Meshes, ATriangleWithACornerThatIsNotFinitePaintsNothing) {
  for (const float bad : {NAN, INFINITY, -INFINITY}) {
    for (const MeshVertex corner : {MeshVertex{bad, 9, 0, 0, ~0U}, MeshVertex{9, bad, 0, 0, ~0U}}) {
      EXPECT_EQ(
          std::ranges::count(paint_fan({{0, 0, 0, 0, ~0U}, {8, 1, 0, 0, ~0U}, corner}, 16), rgb(0)),
          256);
    }
  }
}

}  // namespace
}  // namespace warpwalk
