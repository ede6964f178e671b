// JSON: candles as arrays or objects, columns as arrays, and the layouts that pandas writes.
#include <algorithm>
#include <deque>
#include <map>
#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "market/reader/formats/formats.h"
#include "market/reader/time_text.h"

namespace apex {
namespace {

using Json = nlohmann::json;

constexpr int kDeepest = 16;

// Collects cells, which must outlive it. Columns stand in the order in which they first appear.
class Grid {
 public:
  // An object's members become columns of their own: "mid" with "c" gives "mid_c".
  void Set(size_t row, const std::string& name, const Json& value) {
    if (value.is_object()) {
      for (const auto& [key, member] : value.items()) {
        Set(row, name.empty() ? key : absl::StrCat(name, "_", key), member);
      }
      return;
    }
    const size_t column = columns_.try_emplace(name, columns_.size()).first->second;
    rows_.resize(std::max(rows_.size(), row + 1));
    if (!value.is_null() && !value.is_array()) rows_[row].emplace_back(column, &value);
  }

  void Label(size_t row, const std::string& label) { Set(row, "", labels_.emplace_back(label)); }

  absl::StatusOr<std::string> Text(bool named) {
    if (columns_.size() > kMaxColumns || std::ssize(columns_) * std::ssize(rows_) > kMaxCells) {
      return BadInput("it has more than the limit of ", kMaxColumns, " columns or ", kMaxCells,
                      " cells");
    }
    std::string text = "\xef\xbb\xbf";  // JSON is UTF-8, whatever data.encoding says.
    Row cells(columns_.size());
    const auto append = [&] {
      for (std::string& cell : cells) {
        AppendCell(std::exchange(cell, {}), text);
        text += &cell == &cells.back() ? '\n' : '\t';
      }
    };
    for (const auto& [name, column] : columns_) cells[column] = named ? name : "";
    if (named) append();
    for (const auto& row : rows_) {
      for (const auto [column, value] : row) {
        cells[column] = value->is_string() ? value->get<std::string>() : value->dump();
      }
      append();
    }
    return text;
  }

 private:
  std::map<std::string, size_t> columns_;
  std::vector<std::vector<std::pair<size_t, const Json*>>> rows_;
  std::deque<Json> labels_;
};

bool IsDeeperThan(int levels, const Json& value) {
  return value.is_structured() && std::ranges::any_of(value, [&](const Json& member) {
           return levels == 0 || IsDeeperThan(levels - 1, member);
         });
}

bool AreAll(const Json& members, Json::value_t type) {
  return !members.empty() && members.is_structured() &&
         std::ranges::all_of(members, [&](const Json& each) { return each.type() == type; });
}

bool IsKeyedByTime(const Json& value) {
  return value.is_object() && !value.empty() && LooksLikeTime(value.begin().key());
}

// `names` and `labels` are null unless the document lists them apart from the rows.
absl::StatusOr<std::string> FromRows(const Json& rows, const Json& names, const Json& labels) {
  Grid grid;
  for (size_t row = 0; row < rows.size(); ++row) {
    if (labels.is_array() && row < labels.size()) grid.Set(row, "", labels[row]);
    if (!rows[row].is_array()) grid.Set(row, "", rows[row]);
    for (size_t i = 0; rows[row].is_array() && i < rows[row].size(); ++i) {
      const bool named = names.is_array() && i < names.size() && names[i].is_string();
      grid.Set(row, named ? names[i].get<std::string>() : absl::StrCat(i), rows[row][i]);
    }
  }
  return grid.Text(names.is_array() || rows.front().is_object());
}

absl::StatusOr<std::string> FromColumns(const Json& columns) {
  Grid grid;
  std::map<std::string, size_t> rows;  // By label.
  for (const auto& [name, column] : columns.items()) {
    if (!column.is_structured()) continue;
    for (const auto& [label, value] : column.items()) {
      const auto [place, fresh] = rows.try_emplace(label, rows.size());
      if (fresh && IsKeyedByTime(column)) grid.Label(place->second, label);
      grid.Set(place->second, name, value);
    }
  }
  return grid.Text(true);
}

absl::StatusOr<std::string> FromDocument(const Json& value) {
  if (value.is_array() && !value.empty()) return FromRows(value, {}, {});
  if (!value.is_object() || value.empty()) return BadInput("its JSON holds no table");
  if (IsKeyedByTime(value)) {
    Grid grid;
    for (size_t row = 0; const auto& [time, candle] : value.items()) {
      grid.Label(row, time);
      grid.Set(row++, candle.is_object() ? "" : "close", candle);
    }
    return grid.Text(true);
  }
  const Json& largest = *std::ranges::max_element(
      value, {}, [](const Json& each) { return each.is_structured() ? each.size() : 0; });
  const auto member = [&](const char* key) { return value.value(key, Json()); };
  if (const Json names = value.contains("columns") ? member("columns") : member("column_names");
      names.is_array() && value.contains("data") && AreAll(value["data"], Json::value_t::array) &&
      value["data"].is_array()) {
    return FromRows(value["data"], names, member("index"));
  }
  const auto is_table = [](const Json& each) {
    return AreAll(each, Json::value_t::array) || AreAll(each, Json::value_t::object);
  };
  if (std::ranges::count_if(value, is_table) > 1) {
    return BadInput("its JSON holds several tables; save each as a file");
  }
  const auto table = std::ranges::find_if(value, is_table);
  if (table != value.end()) return FromDocument(*table);
  const auto is_column = [&](const Json& each) {
    return each.is_structured() && each.size() == largest.size();
  };
  return std::ranges::count_if(value, is_column) > 1 ? FromColumns(value) : FromDocument(largest);
}

}  // namespace

bool LooksLikeJson(std::string_view bytes) {
  bytes = absl::StripLeadingAsciiWhitespace(absl::StripPrefix(bytes, "\xef\xbb\xbf"));
  if (!bytes.starts_with('[') && !bytes.starts_with('{')) return false;
  bytes = absl::StripLeadingAsciiWhitespace(bytes.substr(1));
  return !bytes.empty() && absl::StrContains("[{\"]}", bytes.front());
}

absl::StatusOr<std::string> JsonAsText(std::string_view bytes) {
  // Python writes NaN for a missing number, which JSON does not allow.
  const std::string text = absl::StrReplaceAll(bytes, {{"NaN", "null"}});
  Json document = Json::parse(text, nullptr, false);
  if (document.is_discarded()) {  // It may have a record on each line.
    document = Json::array();
    for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace())) {
      if (document.emplace_back(Json::parse(line, nullptr, false)).is_discarded()) {
        return BadInput("it begins as JSON, but is not valid JSON; it may have been cut short");
      }
    }
  }
  if (IsDeeperThan(kDeepest, document)) return BadInput("its JSON is nested too deeply");
  return FromDocument(document);
}

}  // namespace apex
