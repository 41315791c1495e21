// The parts that the commands' JSON has in common.
#pragma once

#include <nlohmann/json.hpp>

#include "gpu/labs/setting.hpp"
#include "gpu/model/value.hpp"

namespace warpwalk {

using Json = nlohmann::ordered_json;

/// A JSON number if `text` is a number, and otherwise a string.
Json number_json(const std::string& text);

/// A JSON number if the setting is numeric, and otherwise a string.
Json setting_json(const Setting& setting, const std::string& text);

/// A number, a list or an object, by the type's form. NaN and the infinities are strings.
Json value_json(const Value& value, const CellType& type);

void print_json(const Json& json);

}  // namespace warpwalk
