// Starts the jobs of the space view.
#include "gpu/raster/space.hpp"

#include <algorithm>
#include <bit>

#include "gpu/base/cores.hpp"
#include "gpu/device/job.hpp"

namespace warpwalk {
namespace {

struct Nearest {
  Memory memory;
  Memory kept;
  SpaceScene scene;
};

Nearest find_nearest(Device& device, const SpaceDrawing& drawing) {
  Memory memory =
      Memory::filled(device, sizeof(std::uint64_t) * drawing.width * drawing.height, 0xFF);
  Memory kept = Memory::filled(device, drawing.kept ? drawing.items.length : 1, 0);
  if (drawing.kept) {
    run_job_over(device, drawing.kept->length,
                 MarkKept{reinterpret_cast<const int*>(drawing.kept->data), drawing.kept->length,
                          kept.data(), drawing.items.length});
  }
  const SpaceScene scene{reinterpret_cast<const float*>(drawing.items.data),
                         drawing.items.info->type.field_count(),
                         drawing.items.length,
                         drawing.order,
                         drawing.kept ? kept.data() : nullptr,
                         drawing.projection,
                         drawing.width,
                         drawing.height,
                         memory.data<unsigned long long>()};
  const bool has_triangles = drawing.items.info->role == Role::triangles;
  if (has_triangles && device.backend() == Backend::cpu && scene.count <= 1 << 18) {
    run_job(device, std::min(usable_cores(), 16), 1, FillBands{scene});
  } else if (has_triangles) {
    // A few triangles are large ones, and a GPU then needs more threads than there are triangles.
    const int lanes = device.backend() == Backend::cuda
                          ? std::clamp((1 << 21) / std::max(scene.count, 1), 1, 512)
                          : 1;
    run_job_over(device, std::int64_t{scene.count} * lanes, FillTriangles{scene, lanes});
  } else {
    const Memory shifts = Memory::holding(device, drawing.shifts);
    run_job_over(device, scene.count,
                 SplatPoints{scene, shifts.data<Shift>(), static_cast<int>(drawing.shifts.size()),
                             drawing.radius, drawing.cross_radius});
  }
  return {std::move(memory), std::move(kept), scene};
}

}  // namespace

Picture draw_space(Device& device, const SpaceDrawing& drawing) {
  Picture picture(device, drawing.width, drawing.height);
  picture.has_relief = true;
  const Nearest nearest = find_nearest(device, drawing);
  constexpr int most_starts = 1 << 14;
  const int last = std::max(drawing.items.length - 1, 0);
  const int shift = std::bit_width(static_cast<unsigned>(last / most_starts));
  const int start_count = drawing.items.info->role == Role::triangles ? 0 : (last >> shift) + 1;
  const Memory starts(device, sizeof(StartNode) * start_count);
  const ShadedTree tree{drawing.nodes, drawing.node_count, starts.data<StartNode>(), start_count,
                        shift};
  run_job_over(device, start_count, FindStartNodes{tree});
  const int colour_count = drawing.values ? ListValueColours::steps + 1 : 0;
  const Memory colours(device, sizeof(Colour) * colour_count);
  run_job_over(device, colour_count, ListValueColours{colours.data<Colour>()});
  const double extent = drawing.range.extent();
  run_job_over(device, std::int64_t{drawing.width} * drawing.height,
               ShadeSpace{nearest.scene, tree, drawing.values.value_or(Column{}),
                          static_cast<float>(drawing.range.low),
                          static_cast<float>(extent > 0 ? 1 / extent : 0), colours.data<Colour>(),
                          drawing.focus_low, drawing.focus_high, picture.pixels.data<Colour>()});
  return picture;
}

std::optional<int> pick_in_space(Device& device, const SpaceDrawing& drawing, int x, int y,
                                 int reach) {
  // The same view, cut down to the square around the pixel.
  SpaceDrawing square = drawing;
  square.width = square.height = 2 * reach + 1;
  square.projection.centre_x -= static_cast<float>(x - reach);
  square.projection.centre_y -= static_cast<float>(y - reach);
  const auto keys =
      find_nearest(device, square)
          .memory.download<std::uint64_t>(std::size_t{1} * square.width * square.height);
  std::optional<int> item;
  int least = reach * reach + 1;
  for (int pixel = 0; pixel < std::ssize(keys); ++pixel) {
    const int across = pixel % square.width - reach;
    const int down = pixel / square.width - reach;
    if (keys[pixel] == SpaceScene::nothing || across * across + down * down >= least) continue;
    least = across * across + down * down;
    item = static_cast<int>(keys[pixel] & 0xFFFFFFFFU);
  }
  if (item && drawing.order != nullptr) device.download(&*item, drawing.order + *item, sizeof(int));
  return item;
}

}  // namespace warpwalk
