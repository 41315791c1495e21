// Reads a file with the reader of its format.
#include "app/io/load.hpp"

#include <fmt/core.h>

#include "app/io/files.hpp"
#include "app/io/formats.hpp"
#include "gpu/base/format.hpp"

namespace warpwalk {
namespace {

Input read_by_format(const ReadRequest& request, const std::string& path) {
  const FileFormat* format = find_format(path, request.bytes);
  if (format == nullptr) return read_table(request);
  if (format->read == nullptr)
    request.refuse(fmt::format("it is {}, which Warpwalk does not read. {}", format->description,
                               format->how_to_convert));
  if (format->kind == InputKind::numbers_or_image && request.kind != format->kind)
    request.refuse("it is a picture, which only the lab reduce reads");
  return format->read(request);
}

/// A lab gets a matrix as one list of numbers, row after row.
void flatten_matrix(const ReadRequest& request, Input& input) {
  if (input.columns == 1) return;
  if (input.count() != static_cast<std::size_t>(input.columns))
    request.refuse(fmt::format(
        "it has {} of {} numbers, and this lab needs a square matrix. To fill the square from one "
        "column, name that with --columns",
        counted(static_cast<std::int64_t>(input.count()), "row"), input.columns));
  input.columns = 1;
  input.available_columns.clear();
  input.chosen_columns.clear();
}

}  // namespace

std::optional<InputKind> evident_kind(const std::string& path) {
  const FileFormat* format = find_format(path, {});
  return format != nullptr ? format->kind : std::nullopt;
}

Input load_input(const InputSource& source, InputKind kind, Progress& progress) {
  return parse_input(source.values ? *source.values : read_file(source.path, progress), source,
                     kind, progress);
}

Input parse_input(std::string bytes, const InputSource& source, InputKind kind,
                  Progress& progress) {
  const std::string name =
      source.values ? "The typed input" : std::filesystem::path(source.path).filename().string();
  const ReadRequest request{{name, bytes, progress}, kind, source.columns, source.flags};
  Input input;
  if (kind == InputKind::text) {
    input.bytes = std::move(bytes);
  } else {
    input = source.values ? read_typed(request) : read_by_format(request, source.path);
    input.file_bytes = std::move(bytes);
  }
  if (input.count() == 0) request.refuse("it holds no data");
  if (kind == InputKind::matrix) flatten_matrix(request, input);
  input.path = source.values ? "" : source.path;
  input.name = source.values ? "the typed input" : name;
  return input;
}

}  // namespace warpwalk
