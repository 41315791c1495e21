// Projects the face onto a coordinate plane, and lets GEOS triangulate it where a fan is wrong.
#include "app/io/triangulate.hpp"

#include <geos_c.h>
#include <glm/glm.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <new>

namespace warpwalk {
namespace {

using FlatPoint = std::array<double, 2>;

/// Positive if the corners go counterclockwise.
double twice_area(FlatPoint a, FlatPoint b, FlatPoint c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/// Drops the axis that is closest to the normal, so that the outline goes counterclockwise.
std::vector<FlatPoint> project_face(std::span<const glm::dvec3> face) {
  glm::dvec3 normal(0);
  for (std::size_t last = 2; last < face.size(); ++last)
    normal += glm::cross(face[last - 1] - face[0], face[last] - face[0]);
  int dropped = 2;
  for (const int axis : {0, 1}) {
    if (std::abs(normal[axis]) > std::abs(normal[dropped])) dropped = axis;
  }
  std::vector<FlatPoint> outline;
  for (const glm::dvec3 corner : face) {
    const glm::dvec3 offset = corner - face[0];
    outline.push_back(
        {offset[(dropped + 1) % 3], offset[(dropped + 2) % 3] * (normal[dropped] < 0 ? -1 : 1)});
  }
  return outline;
}

/// Empty if GEOS finds no triangulation.
std::vector<std::size_t> constrained_delaunay(std::vector<FlatPoint> outline) {
  thread_local const std::unique_ptr<GEOSContextHandle_HS, decltype(&GEOS_finish_r)> context(
      GEOS_init_r(), GEOS_finish_r);
  GEOSContextHandle_t geos = context.get();
  const auto destroy = [geos](GEOSGeometry* geometry) { GEOSGeom_destroy_r(geos, geometry); };
  using Geometry = std::unique_ptr<GEOSGeometry, decltype(destroy)>;

  std::map<FlatPoint, std::size_t> corner_at;
  for (std::size_t corner = 0; corner < outline.size(); ++corner)
    corner_at.emplace(outline[corner], corner);
  outline.push_back(outline.front());
  GEOSCoordSequence* closed =
      GEOSCoordSeq_copyFromBuffer_r(geos, outline.front().data(), outline.size(), 0, 0);
  GEOSGeometry* ring = closed != nullptr ? GEOSGeom_createLinearRing_r(geos, closed) : nullptr;
  if (ring == nullptr) throw std::bad_alloc();
  const Geometry polygon(GEOSGeom_createPolygon_r(geos, ring, nullptr, 0), destroy);
  if (polygon == nullptr) throw std::bad_alloc();
  const Geometry parts(GEOSConstrainedDelaunayTriangulation_r(geos, polygon.get()), destroy);

  std::vector<std::size_t> triangles;
  for (int part = 0; parts != nullptr && part < GEOSGetNumGeometries_r(geos, parts.get()); ++part) {
    const GEOSCoordSequence* corners = GEOSGeom_getCoordSeq_r(
        geos, GEOSGetExteriorRing_r(geos, GEOSGetGeometryN_r(geos, parts.get(), part)));
    std::array<FlatPoint, 3> points{};
    for (unsigned at = 0; at < 3; ++at)
      GEOSCoordSeq_getXY_r(geos, corners, at, &points[at][0], &points[at][1]);
    if (twice_area(points[0], points[1], points[2]) < 0) std::swap(points[1], points[2]);
    for (const FlatPoint point : points) triangles.push_back(corner_at.at(point));
  }
  return triangles;
}

}  // namespace

FaceResult triangulate(std::span<const glm::dvec3> face, std::vector<std::size_t>& triangles) {
  triangles.clear();
  for (std::size_t last = 2; last < face.size(); ++last)
    triangles.insert(triangles.end(), {0, last - 1, last});
  if (face.size() <= 3) return FaceResult::inside_outline;

  // The signed areas of a fan add up to the area of the face. Triangles cover more than that only
  // if they overlap or leave the outline. Coordinates that are not finite are refused later.
  const std::vector<FlatPoint> outline = project_face(face);
  const auto total_area = [&](const std::vector<std::size_t>& corners, bool with_sign) {
    double total = 0;
    for (std::size_t at = 0; at < corners.size(); at += 3) {
      const double area =
          twice_area(outline[corners[at]], outline[corners[at + 1]], outline[corners[at + 2]]);
      total += with_sign ? area : std::abs(area);
    }
    return total;
  };
  const double area = total_area(triangles, true);
  const auto covers_face = [&](const std::vector<std::size_t>& corners) {
    return std::abs(total_area(corners, false) - area) <= 1e-9 * area;
  };
  if (!std::isfinite(area) || covers_face(triangles)) return FaceResult::inside_outline;
  if (face.size() > most_concave_corners) return FaceResult::too_many_corners;
  std::vector<std::size_t> inside = constrained_delaunay(outline);
  if (inside.empty() || !covers_face(inside)) return FaceResult::crosses_itself;
  triangles = std::move(inside);
  return FaceResult::inside_outline;
}

}  // namespace warpwalk
