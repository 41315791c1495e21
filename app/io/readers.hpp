// The readers of each file format. Each throws `BadInput` for a file that it cannot make sense of.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gpu/base/progress.hpp"
#include "gpu/labs/input.hpp"

namespace warpwalk {

struct Reading {
  std::string_view name;
  std::string_view bytes;
  InputKind kind;
  std::string_view columns;  ///< As `--columns` gives them; empty to have them chosen.
  Progress& progress;

  /// Throws `BadInput` with "NAME: `cause`".
  [[noreturn]] void refuse(std::string_view cause) const;
  /// Refuses more columns than anyone could choose among.
  void check_width(std::size_t width) const;
  /// Reports progress now and then, from a place in `bytes`.
  void pace(std::size_t item, const char* place) const;
};

struct Mesh {
  std::vector<double> vertices;    ///< x, y and z, as the file lists them.
  std::vector<long long> corners;  ///< Three vertex numbers, from 0, for each triangle.

  /// Splits a polygon into a fan of triangles.
  void add_polygon(const std::vector<long long>& polygon);
};

/// Delimited text: CSV, TSV, .xyz or a plain list.
Input read_table(const Reading& reading);
Input read_npy(const Reading& reading);
Input read_image(const Reading& reading);
/// "3,1,2", or points as "0,1;2,3".
Input read_typed(const Reading& reading);

Mesh read_obj(const Reading& reading);
Mesh read_ply(const Reading& reading);
Mesh read_stl(const Reading& reading);

/// UTF-8, from UTF-16, Latin-1 or UTF-8 with a byte order mark. `storage` holds it if it is new.
std::string_view as_utf8(std::string_view bytes, std::string& storage);

/// The columns to read, from 0: those that `reading` asks for, or else a choice among `numeric`.
/// The choice is recorded in `input`. `names` may be empty or hold empty names.
std::vector<int> choose_columns(const Reading& reading, const std::vector<std::string>& names,
                                const std::vector<bool>& numeric, Input& input);

/// A number of 1 to 16 bytes as NumPy names kinds: 'f', 'i' or 'u'.
double decode_number(const char* bytes, char kind, int size, bool big_endian);

/// Cuts the next word, between white space, off the front of `text`; empty at the end.
std::string_view next_word(std::string_view& text);

}  // namespace warpwalk
