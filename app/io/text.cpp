// libmagic detects the encoding, and iconv converts it.
#include "app/io/text.hpp"

#include <fmt/core.h>
#include <iconv.h>
#include <magic.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <map>
#include <memory>

#include "app/io/files.hpp"
#include "gpu/base/error.hpp"

namespace warpwalk {
namespace {

constexpr std::size_t detection_bytes = 1 << 20;

using Detector = std::unique_ptr<magic_set, decltype(&magic_close)>;

Detector open_detector() {
  constexpr int only_encoding =
      MAGIC_MIME_ENCODING |
      ((MAGIC_NO_CHECK_BUILTIN | MAGIC_NO_CHECK_SOFT) & ~MAGIC_NO_CHECK_ENCODING);
  Detector detector(magic_open(only_encoding), magic_close);
  // Detecting an encoding needs no database of file types, so load an empty one.
  if (detector == nullptr || magic_load(detector.get(), "/dev/null") != 0)
    throw Unavailable("Cannot start libmagic, which detects text encodings. Reinstall it.");
  magic_setparam(detector.get(), MAGIC_PARAM_ENCODING_MAX, &detection_bytes);
  return detector;
}

/// The name that iconv uses. Empty for ASCII, UTF-8 and binary data, which need no conversion.
std::string_view detect_encoding(std::string_view bytes) {
  // CP1252 is Latin-1 with more characters, such as the euro sign.
  static const std::map<std::string_view, std::string_view> iconv_names = {
      {"iso-8859-1", "CP1252"}, {"unknown-8bit", "CP1252"}, {"utf-16le", "UTF-16LE"},
      {"utf-16be", "UTF-16BE"}, {"utf-32le", "UTF-32LE"},   {"utf-32be", "UTF-32BE"}};
  thread_local const Detector detector = open_detector();
  const char* name =
      magic_buffer(detector.get(), bytes.data(), std::min(bytes.size(), detection_bytes));
  const auto found = iconv_names.find(name != nullptr ? name : "");
  return found == iconv_names.end() ? std::string_view() : found->second;
}

using Converter = std::unique_ptr<void, decltype(&iconv_close)>;

/// Null for an unknown encoding.
Converter open_converter(std::string_view encoding) {
  iconv_t converter = iconv_open("UTF-8", std::string(encoding).c_str());
  return {converter == reinterpret_cast<iconv_t>(-1) ? nullptr : converter, iconv_close};
}

/// Each invalid code unit becomes U+FFFD.
std::string convert_to_utf8(std::string_view bytes, std::string_view encoding) {
  const Converter converter = open_converter(encoding);
  if (converter == nullptr)
    throw Unavailable(fmt::format("This system cannot convert {}. Save it as UTF-8.", encoding));
  const std::string name = lower_case(encoding);
  const std::size_t unit = name.starts_with("utf-16") ? 2 : name.starts_with("utf-32") ? 4 : 1;
  std::string text;
  std::array<char, 1 << 14> piece;
  while (!bytes.empty()) {
    char* from = const_cast<char*>(bytes.data());
    char* to = piece.data();
    std::size_t left = bytes.size();
    std::size_t room = piece.size();
    const bool invalid =
        iconv(converter.get(), &from, &left, &to, &room) == SIZE_MAX && errno != E2BIG;
    text.append(piece.data(), to);
    if (invalid) text += "\uFFFD";
    bytes.remove_prefix(bytes.size() - left + (invalid ? std::min(unit, left) : 0));
  }
  return text;
}

}  // namespace

std::string_view as_utf8(std::string_view bytes, std::string& storage, std::string_view encoding) {
  if (encoding.empty() && !bytes.empty()) encoding = detect_encoding(bytes);
  if (!encoding.empty()) bytes = storage = convert_to_utf8(bytes, encoding);
  constexpr std::string_view byte_order_mark = "\uFEFF";
  return bytes.substr(bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

std::string to_utf8(std::string_view bytes) {
  std::string storage;
  return std::string(as_utf8(bytes, storage));
}

bool is_known_encoding(std::string_view encoding) {
  return !encoding.empty() && open_converter(encoding) != nullptr;
}

}  // namespace warpwalk
