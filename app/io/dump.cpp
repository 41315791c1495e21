// Writes .npy, .csv and .txt, a piece at a time.
#include "app/io/dump.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/io/files.hpp"
#include "app/io/npy_type.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/settings.hpp"
#include "gpu/model/host_array.hpp"

namespace warpwalk {
namespace {

std::string npy_scalar(Scalar scalar) {
  std::string name = npy_name(scalar);
  if (scalar_size(scalar) == 1) name[0] = '|';
  return "'" + name + "'";
}

/// NumPy has no bf16, and an f32 holds each one exactly. `nullopt` if the type has none.
std::optional<CellType> without_bf16(const CellType& type) {
  if (std::ranges::count(type.fields, Scalar::bf16, &Field::scalar) == 0) return std::nullopt;
  std::vector<Field> fields = type.fields;
  for (Field& field : fields)
    field.scalar = field.scalar == Scalar::bf16 ? Scalar::f32 : field.scalar;
  CellType wide = aligned_struct(std::move(fields));
  wide.form = type.form;
  return wide;
}

/// A bf16 is the upper half of an f32, so each field's bytes go to the end of its wider place.
std::string widened(std::string_view cells, const CellType& type, const CellType& wide) {
  std::string made(cells.size() / type.size * wide.size, '\0');
  for (int index = 0; index < type.field_count(); ++index) {
    const int size = scalar_size(type.fields[index].scalar);
    std::size_t to = wide.fields[index].offset + scalar_size(wide.fields[index].scalar) - size;
    for (std::size_t from = type.fields[index].offset; from < cells.size();
         from += type.size, to += wide.size)
      cells.copy(&made[to], size, from);
  }
  return made;
}

std::string npy_header(const CellType& type, const std::vector<std::int64_t>& shape) {
  std::string description = npy_scalar(type.fields[0].scalar);
  if (type.form == CellType::Form::record) {
    description = "[";
    int end = 0;
    const auto pad_to = [&](int offset) {
      if (offset > end) description += fmt::format("('', '|V{}'), ", offset - end);
    };
    for (const Field& field : type.fields) {
      pad_to(field.offset);
      std::string name = field.name;
      std::ranges::replace_if(
          name,
          [](unsigned char letter) { return letter < ' ' || letter == '\'' || letter == '\\'; },
          '_');
      description += fmt::format("('{}', {}), ", name, npy_scalar(field.scalar));
      end = field.offset + scalar_size(field.scalar);
    }
    pad_to(type.size);
    description += "]";
  }
  std::string extents;
  for (const std::int64_t extent : shape) extents += fmt::format("{}, ", extent);
  std::string dictionary =
      fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}), }}", description, extents);
  // Version 1 has two bytes for the length, and is Latin-1. Version 3 has four, and is UTF-8.
  const bool is_plain =
      dictionary.size() < 65000 &&
      std::ranges::all_of(dictionary, [](unsigned char byte) { return byte < 128; });
  std::string head = std::string("\x93NUMPY") + (is_plain ? '\1' : '\3') + '\0';
  const std::size_t length_bytes = is_plain ? 2 : 4;
  dictionary.append(63 - (head.size() + length_bytes + dictionary.size()) % 64, ' ') += '\n';
  for (std::size_t byte = 0; byte < length_bytes; ++byte)
    head += static_cast<char>(dictionary.size() >> 8 * byte);
  return head + dictionary;
}

/// A spreadsheet runs a cell that begins like a formula, unless an apostrophe comes first.
std::string csv_name(std::string name) {
  if (trim(name).find_first_of("=+-@") == 0 || name.find_first_of("\t\r") == 0) name.insert(0, "'");
  if (name.find_first_of(",;|\"'#%/ \t\r\n") == std::string::npos) return name;
  std::string quoted = "\"";
  for (const char letter : name) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

std::string csv_header(const BufferInfo& info) {
  if (info.type.form == CellType::Form::number) return csv_name(info.name) + "\n";
  std::string header;
  for (const Field& field : info.type.fields) header += csv_name(field.name) + ",";
  header.back() = '\n';
  return header;
}

std::string as_lines(const BufferView& view, int cell, std::string_view bytes, char separator) {
  const BufferInfo& info = *view.info;
  std::string lines;
  for (std::size_t at = 0; at < bytes.size(); at += info.type.size) {
    lines += as_line(info, view.value_of(cell++, &bytes[at]), separator, Notation::decimal);
  }
  return lines;
}

}  // namespace

std::string as_line(const BufferInfo& info, const Value& value, char separator, Notation notation) {
  std::string line;
  for (const Field& field : info.type.fields) {
    line += (info.is_unwritten(value) ? "NA" : value.text(field, notation)) + separator;
  }
  line.back() = '\n';
  return line;
}

std::vector<std::int64_t> shape_of(const Timeline& timeline, int step, int buffer) {
  const BufferInfo& info = timeline.buffers[buffer];
  std::vector<std::int64_t> shape = timeline.shape(step, buffer);
  if (info.role == Role::triangles) {
    shape.insert(shape.end(), {3, 3});
  } else if (info.type.form == CellType::Form::vector) {
    shape.push_back(info.type.field_count());
  }
  return shape;
}

std::string base_type_name(const CellType& type) {
  return type.form == CellType::Form::record ? type.name : number_type(type.fields[0].scalar).name;
}

void check_dump_name(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension != ".npy" && extension != ".csv" && extension != ".txt") {
    throw BadInput(fmt::format("Cannot tell how to write '{}'. End its name in .npy, .csv or .txt.",
                               path.string()));
  }
}

void dump_buffer(RunSource& source, const Position& at, int buffer,
                 const std::filesystem::path& path) {
  check_dump_name(path);
  const std::string extension = extension_of(path);
  const BufferInfo& info = source.run_info().buffer(buffer);
  const bool raw = extension == ".npy" || (extension == ".txt" && info.is_text());
  const BufferView view = raw ? source.view(at, buffer) : source.settled_view(at, buffer);
  OutputFile file(path);
  const std::optional<CellType> wide = extension == ".npy" ? without_bf16(info.type) : std::nullopt;
  if (extension == ".npy")
    file.write(npy_header(wide.value_or(info.type), shape_of(source.timeline(), at.step, buffer)));
  if (extension == ".csv") file.write(csv_header(info));
  const std::size_t piece = std::size_t{0x40000} * info.type.size;
  std::string bytes;
  for (std::size_t done = 0; done < view.bytes(); done += piece) {
    source.progress().report("Saving",
                             static_cast<double>(done) / static_cast<double>(view.bytes()));
    bytes.resize(std::min(piece, view.bytes() - done));
    source.device().download(bytes.data(), view.data + done, bytes.size());
    if (wide) bytes = widened(bytes, info.type, *wide);
    const auto first = static_cast<int>(done / info.type.size);
    file.write(raw ? bytes : as_lines(view, first, bytes, extension == ".csv" ? ',' : ' '));
  }
  file.commit();
}

}  // namespace warpwalk
