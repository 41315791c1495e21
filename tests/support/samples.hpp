// Small files of each binary or mesh format.
#pragma once

#include <string>
#include <vector>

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

}  // namespace warpwalk::sample
