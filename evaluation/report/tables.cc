#include "evaluation/report/tables.h"

#include <algorithm>
#include <array>

#include "evaluation/report/facts.h"

namespace apex {
namespace {

using Row = std::vector<std::string>;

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
    {"carry", "Borrowing and funding paid", Unit::kMoney},
    {"break_even_cost_bps", "Break-even cost (bp a side)", Unit::kRatio},
});

constexpr auto kEnsembleFigures = std::to_array<Figure>({
    {"total_return", "Total return", Unit::kChange},
    {"exposure", "Exposure", Unit::kShare},
    {"trades", "Trades", Unit::kCount},
    {"win_rate", "Win rate", Unit::kShare},
    {"max_drawdown", "Drawdown", Unit::kChange},
    {"sortino", "Sortino", Unit::kRatio},
});

// The entries of `list`, from the highest `score` to the lowest.
std::vector<const Json*> Ranked(const Json& list, auto score) {
  std::vector<const Json*> ranked;
  for (const Json& entry : list) ranked.push_back(&entry);
  std::ranges::stable_sort(ranked, std::greater(),
                           [&](const Json* entry) { return score(*entry); });
  return ranked;
}

}  // namespace

TextTable MeasuresTable(const Json& summary, bool brief) {
  const Json& test = summary["test"];
  const auto shown = [&](const Figure& figure) {
    return std::string_view(figure.key) == "carry" ? test["strategy"]["carry"] != 0
                                                   : figure.brief || !brief;
  };
  TextTable table = {{""}};
  for (const Figure& figure : kMeasures) {
    if (shown(figure)) table.push_back({figure.label});
  }
  for (const auto& [name, measures] : test.items()) {
    if (!measures.is_object() || (brief && (name == "cash" || name == "moving_average"))) continue;
    auto row = table.begin();
    row->push_back(name == "long" ? "Long, same sizing" : Words(name));
    for (const Figure& figure : kMeasures) {
      if (shown(figure)) (++row)->push_back(Show(measures[figure.key], figure.unit));
    }
  }
  return table;
}

TextTable EvidenceTable(const Json& summary, bool brief) {
  const Json& evidence = summary["evidence"];
  const auto show = [&](const char* key, Unit unit) { return Show(evidence[key], unit); };
  const auto has = [&](const char* key) { return std::isfinite(evidence[key].get<double>()); };
  TextTable rows;
  if (has("timing_gain")) {
    rows = {
        {has("picking_gain") ? "Gain from timing and picks, a year" : "Gain from timing, a year",
         show("timing_gain", Unit::kChange)},
        {"Its range, allowing for luck",
         show("timing_gain_low", Unit::kChange) + " to " + show("timing_gain_high", Unit::kChange)},
        {"Random timings that did as well", show("random_timing_p_value", Unit::kShare)}};
  }
  if (has("picking_gain"))
    rows.insert(rows.begin() + 1,
                {"Of that, from lasting picks", show("picking_gain", Unit::kChange)});
  rows.push_back({"Looks at this test span", show("looks", Unit::kCount)});
  if (brief) return rows;
  if (const Json& seeds = evidence["seed_returns"]; seeds.size() > 1) {
    const auto [least, most] = std::ranges::minmax(seeds.get<std::vector<double>>());
    rows.push_back({"Total return of each seed alone",
                    Show(least, Unit::kChange) + " to " + Show(most, Unit::kChange)});
  }
  if (has("probabilistic_sharpe")) {
    rows.push_back(
        {"Chance of a Sharpe ratio above 0", show("probabilistic_sharpe", Unit::kShare)});
    rows.push_back({"The same, deflated for the looks", show("deflated_sharpe", Unit::kShare)});
  }
  return rows;
}

TextTable CostsTable(const Json& summary) {
  TextTable table = {{"Cost a side", "Total return", "Sharpe"}};
  for (const Json& row : summary["costs"]) {
    table.push_back(
        {absl::StrCat(row["cost_bps"].get<double>(), " bp",
                      row["cost_bps"] == summary["market"]["cost_bps"] ? " (used)" : ""),
         Show(row["total_return"], Unit::kChange), Show(row["sharpe"], Unit::kRatio)});
  }
  return table;
}

TextTable EnsemblesTable(const Json& summary) {
  if (summary["ensembles"].empty()) return {};
  const Json& test = summary["test"];
  TextTable table = {{"Rule"}, {}};
  for (const Figure& figure : kEnsembleFigures) table.front().emplace_back(figure.label);
  const auto row_of = [](std::string name, const Json& measures) {
    Row row = {std::move(name)};
    for (const Figure& figure : kEnsembleFigures)
      row.push_back(Show(measures[figure.key], figure.unit));
    return row;
  };
  table[1] = row_of("As chosen in each walk (used)", test["strategy"]);
  for (const Json& rule : summary["ensembles"]) {
    const std::string share = rule["threshold"] == 1 ? "all votes" : "over " + Threshold(rule);
    const std::string name =
        rule["kind"] == "swing" ? Words(share) : Words(Text(rule["kind"])) + ", " + share;
    if (!RuleChanges(summary) && rule["kind"] == test["kind"] &&
        rule["threshold"] == test["threshold"]) {
      table[1] = row_of(name + " (used)", rule);
    } else {
      table.push_back(row_of(name, rule));
    }
  }
  return table;
}

TextTable SymbolsTable(const Json& summary) {
  if (!summary.contains("symbols")) return {};
  // In one account a symbol has no capital of its own, so it is shown by what it added to the
  // whole.
  const bool shared = summary["market"]["one_account"] == true;
  TextTable table = {{"Symbol", shared ? "Added to the return" : "Return", "Buy and hold",
                      "Exposure", "Trades", "Verdict"}};
  if (!shared) table.back().insert(table.back().begin() + 3, {"Sharpe", "Drawdown"});
  const double parts = shared ? static_cast<double>(summary["symbols"].size()) : 1;
  const auto return_of = [&](const Json& symbol) {
    return symbol["strategy"]["total_return"].get<double>() / parts;
  };
  for (const Json* symbol : Ranked(summary["symbols"], return_of)) {
    const Json& own = (*symbol)["strategy"];
    Row& row =
        table.emplace_back(Row{Text((*symbol)["symbol"]), Show(return_of(*symbol), Unit::kChange),
                               Show((*symbol)["buy_and_hold"]["total_return"], Unit::kChange)});
    if (!shared)
      row.insert(row.end(),
                 {Show(own["sharpe"], Unit::kRatio), Show(own["max_drawdown"], Unit::kChange)});
    row.insert(row.end(), {Show(own["exposure"], Unit::kShare), Show(own["trades"], Unit::kCount),
                           Words(Text((*symbol)["verdict"]))});
  }
  return table;
}

TextTable WalksTable(const Json& summary) {
  if (summary["walks"].empty()) return {};
  const bool searched = summary.contains("search");
  TextTable table = {{"Test", "Return", "Buy and hold", "Votes needed", "Training", "Validation"}};
  if (searched) table.front().emplace_back("Chosen");
  for (const Json& walk : summary["walks"]) {
    const std::string kind = walk["kind"] == "swing" ? "" : Words(Text(walk["kind"])) + ", ";
    table.push_back({Dates(walk["test"]), Show(walk["total_return"], Unit::kChange),
                     Show(walk["buy_and_hold_return"], Unit::kChange),
                     kind + (walk["threshold"] == 1 ? "all" : "over " + Threshold(walk)),
                     Dates(walk["train"]), Dates(walk["validation"])});
    if (searched) table.back().push_back(SettingsInWords(walk["chosen"]));
  }
  return table;
}

TextTable ImportanceTable(const Json& summary) {
  constexpr size_t kShown = 10;
  if (!summary.contains("importance")) return {};
  TextTable table = {{"Input", "Importance"}};
  for (const Json& input : summary["importance"]) {
    if (table.size() <= kShown)
      table.push_back({Text(input["input"]), Show(input["importance"], Unit::kShare)});
  }
  return table;
}

TextTable TriesTable(const Json& summary) {
  if (!summary.contains("search")) return {};
  const Json& search = summary["search"];
  const bool staged = search["finalists"] < search["tries"].size();
  TextTable table = {{"Try"}};
  for (const auto& [key, value] : search["chosen"].items()) table.front().push_back(key);
  if (staged) table.front().emplace_back("First stage");
  table.front().emplace_back("Validation gain a year");

  const auto rank = [](const Json& each) {
    return std::pair(std::fmax(each["final_score"].get<double>(), -INFINITY),
                     std::fmax(each["score"].get<double>(), -INFINITY));
  };
  for (const Json* each : Ranked(search["tries"], rank)) {
    Row& row = table.emplace_back(Row{absl::StrCat(each - &search["tries"][0] + 1,
                                                   (*each)["chosen"] == true ? " (chosen)" : "")});
    for (const Json& value : (*each)["settings"]) row.push_back(ValueInWords(value));
    if (staged) row.push_back(Show((*each)["score"], Unit::kChange));
    const std::string score = Show((*each)["final_score"], Unit::kChange);
    const bool diverged = std::isnan((*each)["score"].get<double>());
    row.emplace_back(score != "n/a" ? score : Words(diverged ? "diverged" : "dropped"));
  }
  return table;
}

TextTable EffectsTable(const Json& summary) {
  if (!summary.contains("search")) return {};
  TextTable table = {{"Setting", "Share of the differences", "Best value", "Its mean gain",
                      "Worst value", "Its mean gain"}};
  for (const Json& effect : summary["search"]["effects"]) {
    const std::vector<const Json*> values =
        Ranked(effect["values"], [](const Json& each) { return each["score"].get<double>(); });
    if (values.empty()) continue;
    Row& row =
        table.emplace_back(Row{Text(effect["setting"]), Show(effect["share"], Unit::kShare)});
    for (const Json* value : {values.front(), values.back()}) {
      row.insert(row.end(),
                 {ValueInWords((*value)["value"]), Show((*value)["score"], Unit::kChange)});
    }
  }
  return table;
}

}  // namespace apex
