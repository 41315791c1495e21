// Writes .npy, .csv and .txt, a piece at a time.
#include "app/io/dump.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/io/files.hpp"
#include "gpu/base/error.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

std::string npy_scalar(Scalar scalar) {
  const int size = scalar_size(scalar);
  return fmt::format("'{}{}{}'", size == 1 ? '|' : '<', number_type(scalar).name[0], size);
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
          name, [](char letter) { return letter < ' ' || letter == '\'' || letter == '\\'; }, '_');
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
  const std::string magic("\x93NUMPY\x01\x00", 8);
  dictionary.append(63 - (magic.size() + 2 + dictionary.size()) % 64, ' ') += '\n';
  return magic + static_cast<char>(dictionary.size() % 256) +
         static_cast<char>(dictionary.size() / 256) + dictionary;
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

std::string as_lines(const BufferInfo& info, std::string_view bytes, char separator) {
  std::string lines;
  for (std::size_t at = 0; at < bytes.size(); at += info.type.size) {
    lines += as_line(info, Value(&bytes[at], info.type.size), separator, Notation::decimal);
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

void dump_buffer(RunSource& source, int step, int buffer, const std::filesystem::path& path) {
  check_dump_name(path);
  const std::string extension = extension_of(path);
  const BufferView view = source.view(step, buffer);
  const BufferInfo& info = *view.info;
  OutputFile file(path);
  if (extension == ".npy")
    file.write(npy_header(info.type, shape_of(source.timeline(), step, buffer)));
  if (extension == ".csv") file.write(csv_header(info));
  const bool raw = extension == ".npy" || (extension == ".txt" && info.is_text());
  const std::size_t piece = std::size_t{0x40000} * info.type.size;
  std::string bytes;
  for (std::size_t done = 0; done < view.bytes(); done += piece) {
    source.progress().report("Saving",
                             static_cast<double>(done) / static_cast<double>(view.bytes()));
    bytes.resize(std::min(piece, view.bytes() - done));
    source.device().download(bytes.data(), view.data + done, bytes.size());
    file.write(raw ? bytes : as_lines(info, bytes, extension == ".csv" ? ',' : ' '));
  }
  file.commit();
}

}  // namespace warpwalk
