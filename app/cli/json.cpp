// Writes settings and values as JSON.
#include "app/cli/json.hpp"

#include <fmt/core.h>

#include <span>

namespace warpwalk {

Json number_json(const std::string& text) {
  Json number = Json::parse(text, nullptr, false);
  return number.is_number() ? number : Json(text);
}

Json setting_json(const Setting& setting, const std::string& text) {
  return setting.is_number() || setting.kind == Setting::Kind::length ? number_json(text)
                                                                      : Json(text);
}

Json value_json(const Value& value, const CellType& type) {
  if (type.form == CellType::Form::number) return number_json(value.text(type));
  Json fields;
  for (const Field& field : type.fields) {
    if (field.offset >= value.size()) break;
    if (type.form == CellType::Form::vector) {
      fields.push_back(number_json(value.text(field)));
    } else {
      fields[field.name] = number_json(value.text(field));
    }
  }
  return fields;
}

void print_json(const Json& json) {
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

}  // namespace warpwalk
