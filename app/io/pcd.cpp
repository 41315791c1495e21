// Reads a PCD file of the Point Cloud Library: ascii, binary or binary_compressed.
#include <fmt/core.h>
#include <lzf.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "app/io/column_choice.hpp"
#include "app/io/files.hpp"
#include "app/io/number_format.hpp"
#include "gpu/base/format.hpp"
#include "gpu/base/settings.hpp"

namespace warpwalk {
namespace {

/// One number of each point. A field whose COUNT is above 1 gives several columns.
struct PcdColumn {
  char kind;
  int size;
  std::size_t field_offset;  ///< The bytes of one point in all earlier fields.
  std::size_t field_bytes;
  std::size_t offset_in_field;
};

class PcdReader {
 public:
  explicit PcdReader(const ReadRequest& request) : request_(request), rest_(request.bytes) {}

  Input read() {
    read_header();
    read_fields();
    chosen_ = choose_cloud_fields(request_, names_, input_);
    if (data_ == "ascii") {
      read_ascii();
    } else if (data_ == "binary") {
      read_binary(rest_, false);
    } else {
      read_binary(decompress(), true);
    }
    if (skipped_ > 0 && input_.numbers.empty()) request_.refuse("all of its points are NaN");
    if (skipped_ > 0)
      request_.add_note(input_, fmt::format("skipped {} with NaN", counted(skipped_, "point")));
    return std::move(input_);
  }

 private:
  std::size_t whole_number(std::string_view word, const char* keyword) const {
    const std::optional<int> number = parse_whole_number(word);
    if (!number)
      request_.refuse(
          fmt::format("its header needs a whole number for {}, and has '{:.40}'", keyword, word));
    return *number;
  }

  void read_header() {
    const bool allow_crlf = !first_line_ends_with_cr(rest_);
    while (!header_.contains("data")) {
      if (rest_.empty()) request_.refuse("it has no DATA line. It is cut short, or not a PCD file");
      std::string_view line = next_line(rest_, allow_crlf);
      ++line_;
      const std::string keyword = lower_case(next_word(line));
      header_[keyword == "columns" ? "fields" : keyword] = trim(line);
    }
    data_ = lower_case(header_["data"]);
    if (data_ != "ascii" && data_ != "binary" && data_ != "binary_compressed")
      request_.refuse(
          fmt::format("its DATA is '{:.40}', not ascii, binary or binary_compressed", data_));
    header_.try_emplace("height", "1");
    count_ = header_.contains("points") ? whole_number(header_["points"], "POINTS")
                                        : whole_number(header_["width"], "WIDTH") *
                                              whole_number(header_["height"], "HEIGHT");
  }

  void read_fields() {
    const auto next_entry = [&](const char* keyword, std::string_view otherwise) {
      return header_.contains(keyword) ? next_word(header_[keyword]) : otherwise;
    };
    for (std::string_view name; !(name = next_entry("fields", "")).empty();) {
      const std::size_t size = whole_number(next_entry("size", "4"), "SIZE");
      const std::size_t count = whole_number(next_entry("count", "1"), "COUNT");
      const std::string type = lower_case(next_entry("type", "f"));
      const bool is_integer = type == "i" || type == "u";
      if (!((is_integer || type == "f") && (size == 4 || size == 8)) &&
          !(is_integer && (size == 1 || size == 2)))
        request_.refuse(
            fmt::format("its field {:.40} has TYPE '{:.40}' and SIZE {}, which is not valid", name,
                        type, size));
      // A field called _ is padding, which only binary data has.
      if (name == "_" && data_ != "binary") continue;
      request_.check_width(columns_.size() + count);
      for (std::size_t at = 0; at < count && name != "_"; ++at) {
        names_.push_back(count == 1 ? std::string(name) : fmt::format("{:.40}_{}", name, at));
        columns_.push_back(
            {type[0], static_cast<int>(size), point_bytes_, size * count, size * at});
      }
      point_bytes_ += size * count;
    }
    if (columns_.empty()) request_.refuse("its header has no FIELDS");
  }

  /// `value` gives the number in a column.
  void add_point(const auto& value) {
    const std::size_t before = input_.numbers.size();
    for (const int column : chosen_) {
      input_.numbers.push_back(value(column));
      if (!std::isnan(input_.numbers.back())) continue;
      input_.numbers.resize(before);
      ++skipped_;
      return;
    }
  }

  [[noreturn]] void refuse_count(std::size_t held) const {
    request_.refuse(fmt::format("its header declares {}, and it holds {}{}",
                                counted(static_cast<std::int64_t>(count_), "point"), held,
                                held < count_ ? ". It may be cut short" : ""));
  }

  void read_ascii() {
    std::vector<std::string_view> words;
    std::size_t held = 0;
    while (!rest_.empty()) {
      request_.report_progress(line_++, rest_.data());
      std::string_view line = next_line(rest_);
      words.clear();
      for (std::string_view word; !(word = next_word(line)).empty();) words.push_back(word);
      if (words.empty() || words[0].starts_with('#')) continue;
      if (words.size() != columns_.size())
        request_.refuse(fmt::format("line {} has {} values, and its header declares {}", line_,
                                    words.size(), columns_.size()));
      ++held;
      add_point([&](int column) {
        const std::optional<double> number = parse_number(words[column]);
        if (!number)
          request_.refuse(
              fmt::format("on line {}, '{:.40}' is not a number", line_, words[column]));
        return *number;
      });
    }
    if (held != count_) refuse_count(held);
  }

  /// With `by_field`, the data has one field of all points, then the next field.
  void read_binary(std::string_view data, bool by_field) {
    if (data.size() / point_bytes_ < count_) refuse_count(data.size() / point_bytes_);
    const FileContents contents{request_.name, data, request_.progress};
    input_.numbers.reserve(count_ * chosen_.size());
    for (std::size_t point = 0; point < count_; ++point) {
      contents.report_progress(point, &data[point * point_bytes_]);
      add_point([&](int index) {
        const PcdColumn& column = columns_[index];
        const std::size_t field = by_field
                                      ? count_ * column.field_offset + point * column.field_bytes
                                      : point * point_bytes_ + column.field_offset;
        return decode_number(&data[field + column.offset_in_field], column.kind, column.size,
                             false);
      });
    }
  }

  std::string decompress() const {
    if (rest_.size() <= 8) request_.refuse("it has no compressed data. It may be cut short");
    const auto packed = static_cast<unsigned>(decode_number(&rest_[0], 'u', 4, false));
    const auto unpacked = static_cast<unsigned>(decode_number(&rest_[4], 'u', 4, false));
    if (packed > rest_.size() - 8)
      request_.refuse("it ends inside its compressed data. It may be cut short");
    if (unpacked / point_bytes_ != count_) refuse_count(unpacked / point_bytes_);
    // LZF expands 3 bytes to at most 264.
    std::string data(unpacked <= std::size_t{88} * packed ? unpacked : 0, '\0');
    if (data.empty() || lzf_decompress(&rest_[8], packed, data.data(), unpacked) != unpacked)
      request_.refuse("its compressed data is damaged");
    return data;
  }

  const ReadRequest& request_;
  std::string_view rest_;
  std::size_t line_ = 0;
  std::map<std::string, std::string_view> header_;  ///< By keyword, in lower case.
  std::string data_;
  std::size_t count_ = 0;
  std::size_t point_bytes_ = 0;
  std::vector<std::string> names_;
  std::vector<PcdColumn> columns_;
  std::vector<int> chosen_;
  std::int64_t skipped_ = 0;
  Input input_;
};

}  // namespace

Input read_pcd(const ReadRequest& request) {
  std::string storage;
  const bool binary =
      request.bytes.substr(0, 1 << 16).find("DATA binary") != std::string_view::npos;
  return PcdReader(binary ? request : request.as_text(storage)).read();
}

}  // namespace warpwalk
