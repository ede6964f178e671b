#include "evaluation/report/tables.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "common/text.h"

namespace apex {
namespace {

using Row = std::vector<std::string>;
using Table = TextTable;

enum class Unit : uint8_t { kMoney, kCount, kChange, kShare, kRatio };

std::string Grouped(double value, int decimals) {
  std::string text = absl::StrFormat("%.*f", decimals, std::abs(value));
  for (auto i = std::ssize(text) - (decimals > 0 ? decimals + 1 : 0) - 3; i > 0; i -= 3)
    text.insert(i, ",");
  return (value < 0 ? "-" : "") + text;
}

std::string Show(const Json& figure, Unit unit) {
  const double value = figure.is_number() ? figure.get<double>() + 0.0 : NAN;
  if (!std::isfinite(value)) return "undefined";
  if (std::abs(value) >= 1e15) return absl::StrFormat("%.3g", value);
  switch (unit) {
    case Unit::kCount:
      return Grouped(value, 0);
    case Unit::kChange:
      return absl::StrCat(value > 0 ? "+" : "", Grouped(100 * value, 1), "%");
    case Unit::kShare:
      return Grouped(100 * value, 1) + "%";
    case Unit::kMoney:
    case Unit::kRatio:
      break;
  }
  return Grouped(value, 2);
}

std::string Words(std::string_view key) {
  std::string words = absl::StrReplaceAll(key, {{"long_short", "long+short"}, {"_", " "}});
  words.front() = absl::ascii_toupper(words.front());
  return words;
}

std::string Text(const Json& value) { return value.get<std::string>(); }
std::string Dates(const Json& span) { return Text(span["first"]) + " to " + Text(span["last"]); }
std::string DatesAndBars(const Json& span) {
  return absl::StrCat(Dates(span), " (", Show(span["bars"], Unit::kCount), " bars)");
}
std::string Threshold(const Json& rule) {
  return absl::StrCat(100 * rule["threshold"].get<double>(), "%");
}

// "a change needs over 60% of the votes"
std::string RuleInWords(const Json& rule) {
  return absl::StrCat(rule["kind"] == "swing" ? "a change" : Text(rule["kind"]) + ": a trade",
                      " needs ", rule["threshold"] == 1 ? "all" : "over " + Threshold(rule),
                      " of the votes");
}

// How the refit differs from the strategy that was tested.
std::string RefitInWords(const Json& refit, const Json& test) {
  constexpr double kAlike = 0.8;
  constexpr double kNearlyAlways = 0.98;
  const auto habits = [](const Json& figures) {
    return absl::StrCat(Show(figures["exposure"], Unit::kShare), " of the time, with ",
                        Show(figures["trades"], Unit::kCount),
                        figures["trades"] == 1 ? " trade" : " trades");
  };
  std::string words = absl::StrCat(
      RuleInWords(refit), ". On the test's dates, which it has seen, it is in the market ",
      habits(refit), "; the tested strategy was ", habits(test["strategy"]), ". They agree on ",
      Show(refit["agreement"], Unit::kShare), " of the bars");
  if (refit["kind"] == "swing" && refit["exposure"] >= kNearlyAlways) {
    words += ". In effect it is buy-and-hold";
  }
  if (refit["agreement"] < kAlike) words += ". The verdict says little about so different a model";
  return words;
}

struct Figure {
  const char* key;
  const char* label;
  Unit unit;
  bool brief = false;  // Shown on the terminal too.
};

constexpr auto kMeasures = std::to_array<Figure>({
    {"final_equity", "Final equity", Unit::kMoney, true},
    {"total_return", "Total return", Unit::kChange, true},
    {"cagr", "Yearly return (CAGR)", Unit::kChange, true},
    {"volatility", "Volatility", Unit::kShare},
    {"sharpe", "Sharpe", Unit::kRatio, true},
    {"sortino", "Sortino", Unit::kRatio, true},
    {"multi_dqn_sortino", "Sortino (Multi-DQN paper)", Unit::kRatio},
    {"max_drawdown", "Maximum drawdown", Unit::kChange, true},
    {"max_drawdown_bars", "Its length in bars", Unit::kCount},
    {"calmar", "Calmar", Unit::kRatio},
    {"exposure", "Exposure", Unit::kShare, true},
    {"turnover", "Turnover a year", Unit::kRatio},
    {"trades", "Trades", Unit::kCount, true},
    {"win_rate", "Win rate", Unit::kShare},
    {"profit_factor", "Profit factor", Unit::kRatio},
    {"costs", "Costs paid", Unit::kMoney, true},
    {"break_even_cost_bps", "Break-even cost (bp a side)", Unit::kRatio},
});

constexpr auto kEnsembleFigures = std::to_array<Figure>({
    {"profit", "Profit", Unit::kMoney},
    {"coverage", "Coverage", Unit::kShare},
    {"accuracy", "Accuracy", Unit::kShare},
    {"wins", "Wins", Unit::kCount},
    {"losses", "Losses", Unit::kCount},
    {"max_drawdown", "Drawdown", Unit::kChange},
    {"sortino", "Sortino", Unit::kRatio},
});

// For each side, the recipe that validation data gave the most weight.
std::string WinningRecipes(const Json& recipes) {
  std::map<std::string, const Json*> winners;
  for (const Json& recipe : recipes) {
    const Json*& winner = winners[Text(recipe["side"])];
    if (winner == nullptr || recipe["weight"] > (*winner)["weight"]) winner = &recipe;
  }
  return absl::StrJoin(winners, "; ", [](std::string* out, const auto& entry) {
    const Json& recipe = *entry.second;
    absl::StrAppend(
        out, entry.first == "swing" ? "" : entry.first + ": ", "the best has ",
        Show(recipe["weight"], Unit::kShare), " of the weight, sees ",
        recipe["memory"].is_null() ? "all inputs" : recipe["memory"].dump() + " bars back",
        " and has a penalty of ", recipe["penalty"].dump());
  });
}

Table Facts(const Json& summary) {
  const Json& data = summary["data"];
  const Json& market = summary["market"];
  const Json& test = summary["test"];
  const Json& walks = summary["walks"];
  const std::string symbol =
      data["symbols"] == 1 ? Text(data["symbol"]) : data["symbols"].dump() + " symbols";
  Table facts = {{"Prices", absl::StrCat(Text(data["file"]), symbol.empty() ? "" : ", ", symbol,
                                         ": ", DatesAndBars(data))}};
  if (walks.size() == 1) {
    facts.push_back({"Training", DatesAndBars(walks[0]["train"])});
    facts.push_back({"Validation", DatesAndBars(walks[0]["validation"])});
  } else if (!walks.empty()) {
    facts.push_back(
        {"Walks", absl::StrCat(walks.size(), ", the first trained on ", Dates(walks[0]["train"]))});
  }
  facts.push_back(
      {"Test", absl::StrCat(DatesAndBars(test), ", at ", Show(test["bars_per_year"], Unit::kCount),
                            " bars a year")});
  if (!data["untested"].empty()) {
    facts.push_back({"Not tested", absl::StrJoin(data["untested"].get<Row>(), ", ") +
                                       ": too few bars in the test span"});
  }
  for (const Json& line : data["applied"]) facts.push_back({"Applied", Text(line)});
  for (const Json& line : data["suspicious"]) facts.push_back({"Suspicious", Text(line)});
  if (summary.contains("split")) facts.push_back({"Split", Text(summary["split"])});
  facts.push_back({"Fills", Text(market["fill_note"])});
  facts.push_back(
      {"Costs", absl::StrCat(market["cost_bps"].get<double>(), " bp",
                             market["contract_cost"] == 0
                                 ? ""
                                 : " and " + Show(market["contract_cost"], Unit::kMoney),
                             " a side")});
  std::string strategy = Text(summary["strategy"]);
  if (test.contains("threshold")) {
    absl::StrAppend(&strategy, "; ", walks.size() > 1 ? "in the last walk, " : "",
                    RuleInWords(test));
  }
  facts.push_back({"Strategy", strategy});
  if (summary.contains("recipes")) facts.push_back({"Recipes", WinningRecipes(summary["recipes"])});
  if (summary.contains("refit")) facts.push_back({"Refit", RefitInWords(summary["refit"], test)});
  return facts;
}

Table Evidence(const Json& evidence) {
  const auto show = [&](const char* key, Unit unit) { return Show(evidence[key], unit); };
  Table rows;
  if (std::isfinite(evidence["timing_gain"].get<double>())) {
    rows = {
        {"Gain from timing, a year", show("timing_gain", Unit::kChange)},
        {absl::StrFormat("Its %.6g%% interval", 100 - 200 * evidence["level"].get<double>()),
         show("timing_gain_low", Unit::kChange) + " to " + show("timing_gain_high", Unit::kChange)},
        {"Random timings that did as well", show("random_timing_p_value", Unit::kShare)}};
  }
  rows.push_back({"Probabilistic Sharpe", show("probabilistic_sharpe", Unit::kRatio)});
  rows.push_back({"Looks at this test span", show("looks", Unit::kCount)});
  rows.push_back({"Deflated Sharpe", show("deflated_sharpe", Unit::kRatio)});
  if (const Json& seeds = evidence["seed_returns"]; seeds.size() > 1) {
    const auto [least, most] = std::ranges::minmax(seeds.get<std::vector<double>>());
    rows.push_back({"Total return of each seed alone",
                    Show(least, Unit::kChange) + " to " + Show(most, Unit::kChange)});
  }
  if (evidence["constant_policy"] == true) rows.push_back({"Policy", "constant in effect"});
  return rows;
}

Table Measures(const Json& test, bool brief) {
  Table table = {{""}};
  for (const Figure& figure : kMeasures) {
    if (figure.brief || !brief) table.push_back({figure.label});
  }
  for (const auto& [name, measures] : test.items()) {
    if (!measures.is_object() || (brief && (name == "cash" || name == "moving_average"))) continue;
    auto row = table.begin();
    row->push_back(Words(name));
    for (const Figure& figure : kMeasures) {
      if (figure.brief || !brief) (++row)->push_back(Show(measures[figure.key], figure.unit));
    }
  }
  return table;
}

Table Ensembles(const Json& ensembles) {
  if (ensembles.empty()) return {};
  Table table = {{"Ensemble", "Threshold"}};
  for (const Figure& figure : kEnsembleFigures) table.front().emplace_back(figure.label);
  for (const Json& ensemble : ensembles) {
    Row& row = table.emplace_back(Row{Words(Text(ensemble["kind"])), Threshold(ensemble)});
    for (const Figure& figure : kEnsembleFigures)
      row.push_back(Show(ensemble[figure.key], figure.unit));
  }
  return table;
}

Table Symbols(const Json& summary) {
  if (!summary.contains("symbols")) return {};
  Table table = {
      {"Symbol", "Return", "Buy and hold", "Sharpe", "Drawdown", "Exposure", "Trades", "Verdict"}};
  for (const Json& symbol : summary["symbols"]) {
    const Json& own = symbol["strategy"];
    table.push_back({Text(symbol["symbol"]), Show(own["total_return"], Unit::kChange),
                     Show(symbol["buy_and_hold"]["total_return"], Unit::kChange),
                     Show(own["sharpe"], Unit::kRatio), Show(own["max_drawdown"], Unit::kChange),
                     Show(own["exposure"], Unit::kShare), Show(own["trades"], Unit::kCount),
                     Words(Text(symbol["verdict"]))});
  }
  return table;
}

Table Walks(const Json& walks) {
  if (walks.empty()) return {};
  Table table = {
      {"Test", "Return", "Buy and hold", "Ensemble", "Threshold", "Training", "Validation"}};
  for (const Json& walk : walks) {
    table.push_back({Dates(walk["test"]), Show(walk["total_return"], Unit::kChange),
                     Show(walk["buy_and_hold_return"], Unit::kChange), Words(Text(walk["kind"])),
                     Threshold(walk), Dates(walk["train"]), Dates(walk["validation"])});
  }
  return table;
}

}  // namespace

Json Tables(const Json& summary) {
  return {{"verdict", Words(Text(summary["verdict"]))},
          {"facts", Facts(summary)},
          {"evidence", Evidence(summary["evidence"])},
          {"measures", Measures(summary["test"], false)},
          {"ensembles", Ensembles(summary["ensembles"])},
          {"symbols", Symbols(summary)},
          {"walks", Walks(summary["walks"])}};
}

std::string SummaryText(const Json& summary) {
  std::string text = Aligned(Facts(summary)) + "\n";
  if (summary["market"]["style"] == "intraday" && !summary["ensembles"].empty()) {
    text += Aligned(Ensembles(summary["ensembles"]), Align::kRight) + "\n";
  }
  if (summary.contains("symbols")) {
    text += Aligned(Symbols(summary), Align::kRight) + "\nEqual-weight portfolio\n";
  }
  absl::StrAppend(&text, Aligned(Measures(summary["test"], true), Align::kRight), "\n",
                  Aligned(Evidence(summary["evidence"])), "\n",
                  "Verdict: ", absl::AsciiStrToLower(Words(Text(summary["verdict"]))), ". ",
                  Printable(Text(summary["verdict_reason"])), "\n");
  return text;
}

}  // namespace apex
