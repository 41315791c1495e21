// Brings a stored array into row-major order, the host's byte order and an aligned layout.
#include "app/io/array_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "app/io/files.hpp"
#include "app/io/npy_type.hpp"
#include "app/io/npz_archive.hpp"
#include "gpu/base/format.hpp"
#include "gpu/labs/setting.hpp"

namespace warpwalk {
namespace {

CellType cell_type_of(const NpyType& stored) {
  if (stored.numbers.size() == 1 && stored.numbers[0].name.empty())
    return number_type(stored.numbers[0].scalar);
  std::vector<Field> fields;
  fields.reserve(stored.numbers.size());
  for (const NpyNumber& number : stored.numbers)
    fields.push_back({intern(number.name), number.scalar, 0});
  return aligned_struct(std::move(fields));
}

bool is_long_double(const NpyNumber& number) { return number.size > scalar_size(number.scalar); }

void convert_element(const NpyType& stored, const char* from, const CellType& type, char* to) {
  for (std::size_t index = 0; index < stored.numbers.size(); ++index) {
    const NpyNumber& number = stored.numbers[index];
    const char* source = from + number.offset;
    char* field = to + type.fields[index].offset;
    if (is_long_double(number)) {
      const double rounded = decode_number(source, 'f', number.size, number.big_endian);
      std::memcpy(field, &rounded, sizeof rounded);
    } else if (number.big_endian) {
      std::reverse_copy(source, source + number.size, field);
    } else {
      std::memcpy(field, source, number.size);
    }
  }
}

/// Counts through the elements in row-major order, and gives each one's place in the file.
class StoredOrder {
 public:
  explicit StoredOrder(const NpyHeader& header)
      : shape_(header.shape), strides_(shape_.size()), coordinates_(shape_.size()) {
    std::size_t stride = 1;
    for (std::size_t nth = 0; nth < shape_.size(); ++nth) {
      const std::size_t axis = header.fortran_order ? nth : shape_.size() - 1 - nth;
      strides_[axis] = stride;
      stride *= shape_[axis];
    }
  }

  std::size_t next() {
    const std::size_t place = place_;
    for (std::size_t axis = shape_.size(); axis-- > 0;) {
      place_ += strides_[axis];
      if (++coordinates_[axis] < shape_[axis]) break;
      place_ -= strides_[axis] * shape_[axis];
      coordinates_[axis] = 0;
    }
    return place;
  }

 private:
  const std::vector<std::size_t>& shape_;
  std::vector<std::size_t> strides_;
  std::vector<std::size_t> coordinates_;
  std::size_t place_ = 0;
};

HostArray read_stored_array(std::string_view label, std::shared_ptr<const std::string> bytes,
                            Progress& progress, std::vector<std::string>& notes) {
  const FileContents file{label, *bytes, progress};
  const NpyHeader header = parse_npy_header(file);
  const NpyType stored = parse_npy_type(file, header.dtype);
  HostArray array{cell_type_of(stored),
                  {header.shape.begin(), header.shape.end()},
                  std::move(bytes),
                  npy_elements(file, header, stored.size)};
  const std::size_t count = array.bytes.size() / stored.size;
  if (count > max_size)
    file.refuse(fmt::format("it has {} elements, and a buffer holds {}. Save a slice of it",
                            format_count(static_cast<std::int64_t>(count)),
                            format_count(max_size)));
  if (std::ranges::any_of(stored.numbers, is_long_double))
    notes.push_back(fmt::format("{}: its long doubles are rounded to f64.", label));
  const bool is_plain = array.type.form == CellType::Form::number &&
                        stored.size == array.type.size && !stored.numbers[0].big_endian;
  if (is_plain && !header.fortran_order) return array;

  std::string cells(count * array.type.size, '\0');
  StoredOrder order(header);
  for (std::size_t cell = 0; cell < count; ++cell) {
    if (cell % (1 << 16) == 0)
      progress.report("Reading the array", static_cast<double>(cell) / static_cast<double>(count));
    convert_element(stored, &array.bytes[order.next() * stored.size], array.type,
                    &cells[cell * array.type.size]);
  }
  array.take_bytes(std::move(cells));
  return array;
}

}  // namespace

bool is_array_file(const std::string& path) {
  return extension_of(path) == ".npy" || extension_of(path) == ".npz";
}

ArrayFile::ArrayFile(const std::string& path, std::string bytes, Progress& progress)
    : file_name_(std::filesystem::path(path).filename()),
      bytes_(std::make_shared<const std::string>(std::move(bytes))),
      progress_(progress) {
  if (extension_of(path) != ".npz") {
    names_ = {std::filesystem::path(path).stem()};
    return;
  }
  const FileContents file{file_name_, *bytes_, progress};
  archive_ = std::make_unique<NpzArchive>(file);
  for (const NpzArchive::Array& array : archive_->arrays()) names_.push_back(array.name);
  if (names_.empty()) file.refuse("it holds no arrays");
}

ArrayFile::~ArrayFile() = default;

HostArray ArrayFile::read(std::size_t index, std::vector<std::string>& notes) const {
  if (archive_ == nullptr) return read_stored_array(file_name_, bytes_, progress_, notes);
  const NpzArchive::Array& array = archive_->arrays()[index];
  return read_stored_array(
      array.label, std::make_shared<const std::string>(archive_->unpack(array)), progress_, notes);
}

}  // namespace warpwalk
