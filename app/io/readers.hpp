// The reader of each file format, and what they share. Each throws `BadInput` for an invalid file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/io/read_flags.hpp"
#include "gpu/base/progress.hpp"
#include "gpu/labs/input.hpp"

namespace warpwalk {

/// The bytes of a file, and its name for messages.
struct FileContents {
  std::string_view name;
  std::string_view bytes;
  Progress& progress;

  /// Throws `BadInput` with "NAME: `cause`."
  [[noreturn]] void refuse(std::string_view cause) const;
  /// Adds "NAME: `text`." to the notes of `input`.
  void add_note(Input& input, std::string_view text) const;
  /// Refuses more than 65,536 columns.
  void check_width(std::size_t width) const;
  /// Call it for each item. It reports `position`, a pointer into `bytes`, for one item in 16,384.
  void report_progress(std::size_t item, const char* position) const;
};

/// A file, and what the lab and the user want from it.
struct ReadRequest : FileContents {
  InputKind kind;
  std::string_view columns;  ///< Like `--columns` gives them. If empty, the reader chooses.
  const ReadFlags& flags;

  bool wants_geometry() const { return kind == InputKind::points || kind == InputKind::triangles; }
  /// The same request with the bytes in UTF-8. They are kept in `storage` if they were converted.
  ReadRequest as_text(std::string& storage) const;
};

/// Delimited text: CSV, TSV, .xyz or a plain list.
Input read_table(const ReadRequest& request);
/// "3,1,2", or points as "0,1;2,3".
Input read_typed(const ReadRequest& request);
Input read_npy(const ReadRequest& request);
Input read_npz(const ReadRequest& request);
Input read_image(const ReadRequest& request);
Input read_pcd(const ReadRequest& request);
Input read_las(const ReadRequest& request);
Input read_obj(const ReadRequest& request);
Input read_off(const ReadRequest& request);
Input read_ply(const ReadRequest& request);
Input read_stl(const ReadRequest& request);

/// Decodes a number of 1 to 16 bytes. `kind` is 'f', 'i' or 'u', as in NumPy.
double decode_number(const char* bytes, char kind, int size, bool big_endian);

/// Removes the next word from the front of `text`, and returns it. Empty at the end.
std::string_view next_word(std::string_view& text);

/// Removes the next line from the front of `text`, and returns it without its LF, CR or CR LF.
/// Without `allow_crlf`, an LF after a CR stays: it may be the first byte of binary data.
std::string_view next_line(std::string_view& text, bool allow_crlf = true);

/// Whether the first line ends with a CR that has no LF after it.
bool first_line_ends_with_cr(std::string_view text);

}  // namespace warpwalk
