#include "experiment/run_list.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_split.h"
#include "common/storage/run_layout.h"
#include "evaluation/report/figures.h"
#include "experiment/stored_run.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

// A search stands for its winner.
Json SettingsOf(const StoredRun& run) {
  Json settings;
  for (const std::string_view line :
       Strings(absl::StrSplit(PlainToml(run.settings), '\n', absl::SkipEmpty()))) {
    const std::pair<std::string, std::string_view> sides =
        absl::StrSplit(line, absl::MaxSplits(" = ", 1));
    if (!sides.first.starts_with("search."))
      settings[sides.first] = Json::parse(sides.second, nullptr, false);
  }
  if (run.summary.contains("search")) settings.update(run.summary["search"].at("chosen"));
  return settings;
}

Json EntryOf(const StoredRun& run) {
  const Json& summary = run.summary;
  const Json& test = summary["test"];
  Json kind = summary.at("strategy");
  if (summary.contains("training")) kind = summary.contains("search") ? "search" : "training";
  return {{"run", run.folder.filename().string()},
          {"kind", kind},
          {"prices", summary["data"].at("file")},
          {"first", test.at("first")},
          {"last", test.at("last")},
          {"total_return", test.at("strategy").at("total_return")},
          {"buy_and_hold_return", test.at("buy_and_hold").at("total_return")},
          {"sharpe", test["strategy"].at("sharpe")},
          {"max_drawdown", test["strategy"].at("max_drawdown")},
          {"timing_gain", summary["evidence"].at("timing_gain")},
          {"looks", summary.contains("look") ? summary["evidence"].at("looks") : Json()},
          {"verdict", summary.at("verdict")},
          {"settings", SettingsOf(run)}};
}

bool Differs(const Json& runs, const Json::json_pointer& field) {
  return std::ranges::any_of(runs,
                             [&](const Json& run) { return run[field] != runs.front()[field]; });
}

}  // namespace

absl::StatusOr<Json> ListRuns(const fs::path& folder) {
  std::error_code error;
  const std::set<fs::path> paths(fs::directory_iterator(folder, error), fs::directory_iterator{});
  if (error) return BadInput("cannot read ", folder.string(), ": ", error.message());
  Json runs = Json::array();
  Json others = Json::array();
  for (const fs::path& path : paths) {
    if (!fs::exists(path / kSettingsFile, error)) continue;
    const absl::StatusOr<StoredRun> run = StoredRun::Open(path);
    run.ok() ? runs.push_back(EntryOf(*run)) : others.push_back(run.status().message());
  }
  if (runs.empty() && others.empty()) {
    return BadInput(folder.string(), IsFinished(folder)
                                         ? " is one run; give the folder that it is in"
                                         : " holds no runs");
  }

  const Json first = runs.empty() ? Json::object() : runs.front()["settings"];
  for (const auto& [key, value] : first.items()) {
    if (Differs(runs, Json::json_pointer("/settings/" + key))) continue;
    for (Json& run : runs) run["settings"].erase(key);
  }
  return Json{{"runs", runs}, {"not_listed", others}};
}

std::string RunListText(const Json& list) {
  const Json& runs = list["runs"];
  TextTable table(runs.size() + 1);
  const auto add = [&](const std::string& heading, auto cell_of) {
    table.front().push_back(heading);
    for (size_t i = 0; i < runs.size(); ++i) table[i + 1].push_back(cell_of(runs[i]));
  };
  const auto add_figure = [&](const char* heading, const char* key, Unit unit) {
    add(heading, [&](const Json& run) { return Show(run[key], unit); });
  };
  const auto differs = [&](const char* field) { return Differs(runs, Json::json_pointer(field)); };

  add("Run", [](const Json& run) { return Text(run["run"]); });
  if (differs("/kind")) add("What", [](const Json& run) { return Text(run["kind"]); });
  if (differs("/prices")) add("Prices", [](const Json& run) { return Text(run["prices"]); });
  if (differs("/first") || differs("/last")) add("Test", Dates);
  const Json settings = runs.empty() ? Json::object() : runs.front()["settings"];
  for (const auto& entry : settings.items()) {
    add(entry.key(), [&](const Json& run) { return ValueInWords(run["settings"][entry.key()]); });
  }
  add_figure("Return", "total_return", Unit::kChange);
  add_figure("Buy and hold", "buy_and_hold_return", Unit::kChange);
  add_figure("Sharpe", "sharpe", Unit::kRatio);
  add_figure("Drawdown", "max_drawdown", Unit::kChange);
  add_figure("Timing a year", "timing_gain", Unit::kChange);
  add_figure("Look", "looks", Unit::kCount);
  add("Verdict", [](const Json& run) { return Words(Text(run["verdict"])); });

  std::string text = Aligned(table, Align::kRight);
  for (const Json& why : list["not_listed"])
    absl::StrAppend(&text, "Not listed: ", Printable(Text(why)), "\n");
  return text;
}

}  // namespace apex
