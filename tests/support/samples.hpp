// Small files of each binary or mesh format.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "gpu/capture/warpwalk/capture.hpp"

namespace warpwalk::sample {

template <class T>
std::string raw(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                       bool fortran_order = false) {
  const std::string dictionary = "{'descr': '" + type +
                                 "', 'fortran_order': " + (fortran_order ? "True" : "False") +
                                 ", 'shape': (" + shape + "), }\n";
  return "\x93NUMPY\1" + std::string{'\0', static_cast<char>(dictionary.size()), '\0'} +
         dictionary + data;
}

/// One element, whose `fields` are a list in brackets.
inline std::string struct_npy(const std::string& fields, const std::string& data) {
  std::string file = npy(fields, "1,", data);
  file[file.find("'[")] = file[file.find("]'") + 1] = ' ';
  return file;
}

inline const std::string square_obj =
    "mtllib absent.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf -4 -3/1 \\\n-2//1 4 # a square\n";
inline const std::string binary_ply =
    "ply\nformat binary_little_endian 1.0\nelement vertex 2\nproperty float x\nproperty float "
    "y\nproperty float z\nend_header\n" +
    raw<float>({1, 2, 3, 4, 5, 6});
inline const std::string faces_first_ply =
    "ply\nformat ascii 1.0\nelement face 1\nproperty list uchar int vertex_indices\nelement vertex "
    "3\nproperty double x\nproperty double y\nproperty double z\nend_header\n3 0 1 2\n1 2 3\n4 5 "
    "6\n7 8 9\n";
inline const std::string binary_stl = "solid" + std::string(75, ' ') + raw<int>({1}) +
                                      raw<float>({0, 0, 1, 1, 2, 3, 4, 5, 6, 7, 8, 9}) +
                                      raw<short>({0});
inline const std::string text_stl =
    "solid a\nfacet normal 0 0 1\nouter loop\nvertex 1 2 3\nvertex 4 5 6\nvertex 7 8 "
    "9\nendloop\nendfacet\nendsolid\n";
inline const std::string fortran_npy = npy("<i2", "3, 2", raw<short>({1, 2, 3, 4, 5, 6}), true);

/// Three points, of which the second is NaN. The fields before x have other sizes and counts.
inline std::string pcd(const std::string& data) {
  return "# .PCD v0.7\nFIELDS label z y x\nSIZE 1 4 4 4\nTYPE U F F F\nCOUNT 2 1 1 1\nWIDTH "
         "3\nHEIGHT 1\nPOINTS 3\nDATA " +
         data;
}
inline const std::string ascii_pcd = pcd("ascii\n7 8 3 2 1\n7 8 nan nan nan\n7 9 6 5 4\n");
inline const std::string binary_pcd =
    pcd("binary\n\7\10" + raw<float>({3, 2, 1}) + "\7\10" + raw<float>({NAN, NAN, NAN}) + "\7\11" +
        raw<float>({6, 5, 4}));
/// In LZF, a byte n below 32 is followed by n + 1 plain bytes, and "\x20\1" copies 3 from 2 back.
inline const std::string compressed_pcd =
    pcd("binary_compressed\n" + raw<int>({44, 42}) + "\1\7\10\x20\1\30\11" +
        raw<float>({3, NAN, 6, 2, NAN, 5}) + "\13" + raw<float>({1, NAN, 4}));

/// Two points, with a scale of 0.5 and an x offset of 500,000.
inline std::string las(char minor_version, int format, short point_bytes) {
  std::string file(minor_version < 4 ? 227 : 375, '\0');
  const auto put = [&](std::size_t at, const std::string& bytes) {
    file.replace(at, bytes.size(), bytes);
  };
  put(0, "LASF");
  put(24, {1, minor_version});
  put(96, raw<int>({static_cast<int>(file.size())}));
  put(104, static_cast<char>(format) + raw<short>({point_bytes}));
  put(minor_version < 4 ? 107 : 247, raw<int>({2}));
  put(131, raw<double>({0.5, 0.5, 0.5, 500'000, 0, 0}));
  const std::string rest(point_bytes - 16, '\0');
  return file + raw<int>({2, 4, 6, 700}) + rest + raw<int>({-2, 10, 12, 9}) + rest;
}

/// A zip archive of .npy files, not compressed.
inline std::string npz(const std::vector<std::pair<std::string, std::string>>& arrays) {
  std::string entries;
  std::string directory;
  for (const auto& [stem, bytes] : arrays) {
    const std::string name = stem + ".npy";
    const auto size = static_cast<unsigned>(bytes.size());
    const std::string common = raw<short>({20, 0, 0, 0, 33}) +
                               raw<unsigned>({wwk::crc32(0, bytes.data(), size), size, size}) +
                               raw<short>({static_cast<short>(name.size()), 0});
    directory.append("PK\1\2").append(raw<short>({20})).append(common).append(10, '\0');
    directory.append(raw<int>({static_cast<int>(entries.size())})).append(name);
    entries.append("PK\3\4").append(common).append(name).append(bytes);
  }
  const auto count = static_cast<short>(arrays.size());
  return entries + directory + "PK\5\6" + raw<short>({0, 0, count, count}) +
         raw<int>({static_cast<int>(directory.size()), static_cast<int>(entries.size())}) +
         raw<short>({0});
}
inline const std::string columns_npz =
    npz({{"y", npy("<i2", "2,", raw<short>({3, 4}))}, {"x", npy("<f4", "2,", raw<float>({1, 2}))}});

inline const std::string concave_off = "OFF\n4 1 0\n0 0 0\n2 1 0\n4 0 0\n2 3 0\n4 0 1 2 3\n";

}  // namespace warpwalk::sample
