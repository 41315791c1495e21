// Turns the texts of a warp's values back into JSON's types.
#include "app/cli/warp_output.hpp"

#include "gpu/base/text.hpp"

namespace warpwalk {

Json lane_value_json(const std::string& text) {
  if (text.empty()) return nullptr;
  if (text == "true" || text == "false") return text == "true";
  if (text.size() == 3 && text[0] == '\'') return static_cast<int>(text[1]);
  return number_json(text);
}

Json lanes_json(LaneMask lanes) {
  Json all = Json::array();
  for (int lane = 0; lane < warp_size; ++lane) {
    if ((lanes >> lane & 1U) != 0) all.push_back(lane);
  }
  return all;
}

Json decision_json(const Decision& decision) {
  return {{"kind", decision.kind == Decision::Kind::index ? "index" : "condition"},
          {"formula", decision.formula},
          {"arithmetic", decision.arithmetic},
          {"result", lane_value_json(decision.result)}};
}

Json assignment_json(const RunInfo& run, const WarpLines& lines, const Assignment& assignment) {
  Json json = {{"name", assignment.name}, {"value", lane_value_json(assignment.value)}};
  if (assignment.row >= 0 && assignment.row < lines.all_rows().end) {
    const WarpRow& row = lines.rows[assignment.row];
    json.update({{"step", row.step},
                 {"number", line_number(lines, assignment.row)},
                 {"file", run.file_of(row.place).short_path()},
                 {"line", row.place.line}});
  }
  json["lane"] = assignment.lane;
  json["before"] = lane_value_json(assignment.before);
  json["formula"] = assignment.formula;
  json["arithmetic"] = assignment.text();
  json["from"] = Json::array();
  for (const Term& term : assignment.terms) {
    json["from"].push_back(
        {{"name", term.name}, {"value", lane_value_json(term.value)}, {"lane", term.lane}});
  }
  json["decisions"] = Json::array();
  for (const Decision& decision : assignment.decided_by)
    json["decisions"].push_back(decision_json(decision));
  return json;
}

int line_number(const WarpLines& lines, int row) {
  return row - lines.rows_of(lines.rows[row].step).first + 1;
}

std::string row_text(const RunInfo& run, const WarpLines& lines, int row) {
  const Place place = lines.rows[row].place;
  if (place.line > 0) {
    const SourceFile& file = run.file_of(place);
    return std::string(file.id == place.file ? trim(file.line(place.line)) : "");
  }
  const std::vector<WarpLines::PtxLine> instructions = lines.instructions(row);
  return instructions.empty() ? "" : instructions.back().text;
}

}  // namespace warpwalk
