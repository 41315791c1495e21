// The list of formats.
#include "app/io/formats.hpp"

#include <algorithm>
#include <vector>

#include "app/io/files.hpp"

namespace warpwalk {
namespace {

FileFormat not_read(std::string_view extensions, std::string_view signature,
                    std::string_view description, std::string_view how_to_convert) {
  return {extensions, signature, nullptr, std::nullopt, description, how_to_convert};
}

std::vector<FileFormat> list_formats() {
  constexpr const char* with_assimp = "Convert it with: assimp export FILE mesh.ply";
  constexpr const char* with_pdal = "Convert it with: pdal translate FILE cloud.las";
  constexpr const char* as_mesh = "Export it as PLY, OBJ or STL";
  constexpr const char* with_numpy = "Load it in Python, and write the array with numpy.save";
  return {
      {".npy", "\x93NUMPY", read_npy},
      {".npz", "", read_npz},
      {".png", "\x89PNG", read_image, InputKind::numbers_or_image},
      {".jpg .jpeg", "\xFF\xD8\xFF", read_image, InputKind::numbers_or_image},
      {".pcd", "# .PCD", read_pcd, InputKind::points},
      {".las", "LASF", read_las, InputKind::points},
      {".obj", "", read_obj, InputKind::points},
      {".off", "OFF\n", read_off, InputKind::points},
      {".ply", "ply\nformat", read_ply, InputKind::points},
      {".stl", "", read_stl, InputKind::points},
      not_read(".gltf .glb", "glTF", "a glTF scene", with_assimp),
      not_read(".fbx .dae .3ds .3mf .x3d .wrl", "", "a 3D scene", with_assimp),
      not_read(".blend .usd .usda .usdc .usdz .drc", "", "a 3D scene", as_mesh),
      not_read(".step .stp .iges .igs .dxf .dwg", "", "a CAD model", as_mesh),
      not_read(".vtk .vtp .vtu", "# vtk DataFile", "a VTK data set", as_mesh),
      not_read(".laz", "", "a compressed LAZ point cloud", with_pdal),
      not_read(".e57", "ASTM-E57", "an E57 point cloud", with_pdal),
      not_read(".ptx", "", "a PTX scan or PTX code", "Export a scan as LAS or PLY"),
      not_read(".xlsx .xlsm .xls .ods .numbers", "", "a spreadsheet workbook (xlsx or similar)",
               "Save the sheet as CSV"),
      not_read(".bin .raw", "", "raw binary data with no type or shape",
               "Convert it in Python; for a KITTI scan: numpy.save('cloud.npy', "
               "numpy.fromfile(FILE, 'f4').reshape(-1, 4))"),
      not_read(".parquet .feather .arrow", "", "a Parquet or Arrow table",
               "Load it with pandas, and write it with to_csv"),
      not_read(".h5 .hdf5 .nc .mat", "\x89HDF", "an HDF5, NetCDF or MATLAB file", with_numpy),
      not_read(".pt .pth .pkl .pickle .safetensors", "", "saved Python data", with_numpy),
      not_read(".json .jsonl .geojson .xml .kml .gpx", "<?xml", "a JSON or XML document",
               "Convert its numbers to CSV"),
      not_read(".bmp .gif .tif .tiff .webp .exr .ppm .pgm", "", "a picture in another format",
               "Save it as PNG or JPEG"),
      not_read(".gz .bz2 .xz .zst .7z .tar", "\x1F\x8B", "an archive", "Unpack it first"),
      not_read(".zip", "PK\3\4", "a zip archive",
               "Unpack it first. If it is a .npz file, give it that extension"),
  };
}

}  // namespace

const FileFormat* find_format(const std::string& path, std::string_view bytes) {
  static const std::vector<FileFormat> formats = list_formats();
  const std::string extension = extension_of(path);
  for (const FileFormat& format : formats) {
    for (std::string_view rest = format.extensions; !rest.empty();) {
      if (next_word(rest) == extension) return &format;
    }
  }
  const auto found = std::ranges::find_if(formats, [&](const FileFormat& format) {
    return !format.signature.empty() && bytes.starts_with(format.signature);
  });
  return found == formats.end() ? nullptr : &*found;
}

}  // namespace warpwalk
