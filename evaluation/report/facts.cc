#include "evaluation/report/facts.h"

#include <algorithm>
#include <map>

namespace apex {
namespace {

std::string DatesAndBars(const Json& span) {
  return absl::StrCat(Dates(span), " (", Show(span["bars"], Unit::kCount), " bars)");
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

// For each side, the recipe that validation data gave the most weight.
std::string WinningRecipes(const Json& recipes) {
  std::map<std::string, const Json*> winners;
  for (const Json& recipe : recipes) {
    const Json*& winner = winners[Text(recipe["side"])];
    if (winner == nullptr || recipe["weight"] > (*winner)["weight"]) winner = &recipe;
  }
  return absl::StrJoin(winners, "; ", [&](std::string* out, const auto& entry) {
    const Json& recipe = *entry.second;
    absl::StrAppend(
        out, winners.size() == 1 ? "" : entry.first + ": ", "the best has ",
        Show(recipe["weight"], Unit::kShare), " of the weight, sees ",
        recipe["memory"].is_null() ? "all inputs" : recipe["memory"].dump() + " bars back",
        " and has a penalty of ", recipe["penalty"].dump());
  });
}

std::string Costs(const Json& market) {
  std::string words = absl::StrCat(market["cost_bps"].get<double>(), " bp");
  if (market["contract_cost"] != 0) words += " and " + Show(market["contract_cost"], Unit::kMoney);
  if (!Text(market["spread_column"]).empty()) words += " and half the spread";
  words += " a side";
  if (market["borrow_rate"] != 0)
    words += "; shorts pay " + Show(market["borrow_rate"], Unit::kShare) + " a year";
  if (market["cash_rate"] != 0)
    words += "; cash earns and debt pays " + Show(market["cash_rate"], Unit::kShare) + " a year";
  if (!Text(market["funding_column"]).empty()) words += "; longs pay funding to shorts";
  return words;
}

std::string Sizing(const Json& market) {
  std::vector<std::string> parts;
  if (market["volatility"] != 0)
    parts.push_back("a full position has a volatility of " +
                    Show(market["volatility"], Unit::kShare) + " a year");
  if (market["one_account"] == true) parts.emplace_back("the symbols share one account");
  if (market["rebalance"] != 0)
    parts.push_back("rebalanced every " +
                    (market["rebalance"] == 1 ? "bar" : market["rebalance"].dump() + " bars"));
  if (market["largest_exposure"] > 1.001) {
    parts.push_back("at most " + Show(market["largest_exposure"], Unit::kRatio) +
                    " times the equity was held, long and short together");
  }
  return absl::StrJoin(parts, "; ");
}

std::string LeadingInputs(const Json& importance) {
  std::vector<std::string> parts;
  for (const Json& input : importance) {
    if (input.contains("response"))
      parts.push_back(
          absl::StrCat(Text(input["input"]), " (", Show(input["importance"], Unit::kShare), ")"));
  }
  return absl::StrJoin(parts, ", ");
}

std::string Mishaps(const Json& training) {
  const auto restarts = training["restarts"].get<size_t>();
  const size_t diverged = training["diverged"].size();
  return absl::StrCat(
      diverged == 0 ? "No agent diverged"
                    : absl::StrCat(diverged, diverged == 1 ? " agent" : " agents",
                                   " diverged and had no vote"),
      ", and ",
      restarts == 0 ? "no process was restarted."
                    : absl::StrCat(restarts, restarts == 1 ? " process was" : " processes were",
                                   " restarted, which changes no result."));
}

}  // namespace

bool RuleChanges(const Json& summary) {
  const Json& test = summary["test"];
  return std::ranges::any_of(summary["walks"], [&](const Json& walk) {
    return walk["kind"] != test["kind"] || walk["threshold"] != test["threshold"];
  });
}

TextTable Facts(const Json& summary) {
  const Json& data = summary["data"];
  const Json& market = summary["market"];
  const Json& test = summary["test"];
  const Json& walks = summary["walks"];
  const std::string symbol =
      data["symbols"] == 1 ? Text(data["symbol"]) : data["symbols"].dump() + " symbols";
  TextTable facts = {{"Prices", absl::StrCat(Text(data["file"]), symbol.empty() ? "" : ", ", symbol,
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
    facts.push_back(
        {"Not tested", absl::StrJoin(data["untested"].get<std::vector<std::string>>(), ", ") +
                           ": too few bars in the test span"});
  }
  for (const Json& line : data["applied"]) facts.push_back({"Applied", Text(line)});
  for (const Json& line : data["suspicious"]) facts.push_back({"Suspicious", Text(line)});
  if (summary.contains("split")) facts.push_back({"Split", Text(summary["split"])});
  facts.push_back({"Fills", Text(market["fill_note"])});
  facts.push_back({"Costs", Costs(market)});
  if (const std::string sizing = Sizing(market); !sizing.empty())
    facts.push_back({"Sizing", sizing});
  std::string strategy = Text(summary["strategy"]);
  if (test.contains("threshold")) {
    absl::StrAppend(&strategy, "; ",
                    RuleChanges(summary) ? "each walk chose its own rule, and in the last " : "",
                    RuleInWords(test));
  }
  facts.push_back({"Strategy", strategy});
  if (summary.contains("recipes")) facts.push_back({"Recipes", WinningRecipes(summary["recipes"])});
  if (const std::string inputs = LeadingInputs(summary.value("importance", Json::array()));
      !inputs.empty())
    facts.push_back({"Relies on", inputs});
  if (summary.contains("refit")) facts.push_back({"Refit", RefitInWords(summary["refit"], test)});
  return facts;
}

std::vector<std::string> Cautions(const Json& summary) {
  std::vector<std::string> cautions;
  for (const Json& line : summary["data"]["suspicious"])
    cautions.push_back("The prices are in doubt: " + Text(line) + ".");
  if (summary["evidence"].contains("doubt"))
    cautions.push_back("Take care: " + Text(summary["evidence"]["doubt"]) + ".");
  if (summary["evidence"]["constant_policy"] == true) {
    cautions.emplace_back(
        "The policy is constant in effect: it holds one position on at least 98% of the bars.");
  }
  if (summary.contains("training") && !summary["training"]["diverged"].empty())
    cautions.push_back(Mishaps(summary["training"]));
  return cautions;
}

std::string AgainstHolding(const Json& summary) {
  const Json& own = summary["test"]["strategy"]["total_return"];
  const Json& holding = summary["test"]["buy_and_hold"]["total_return"];
  const double lead = own.get<double>() - holding.get<double>();
  const std::string points = Grouped(100 * std::abs(lead), 1);
  return absl::StrCat("The strategy returned ", Show(own, Unit::kChange), ", and buy-and-hold ",
                      Show(holding, Unit::kChange),
                      points == "0.0" ? "."
                                      : absl::StrCat(": it ", lead > 0 ? "led" : "trailed", " by ",
                                                     points, " points."));
}

std::string TrainingInWords(const Json& summary) {
  if (!summary.contains("epochs")) return "";
  constexpr double kSettled = 0.05;
  const Json& epochs = summary["epochs"];
  const auto error = [&](size_t epoch) { return epochs[epoch]["td_error"]["mean"].get<double>(); };
  std::string words = "With one epoch, there is no telling whether the training settled. ";
  if (const size_t last = epochs.size() - 1; last > 0) {
    const double change = error(last) / error(last - 1) - 1;
    words = absl::StrCat(
        std::abs(change) < kSettled ? "The training settled" : "The training had not settled",
        ": the TD error changed by ", Show(change, Unit::kChange), " in the last epoch. ");
    if (error(last) > error(0)) {
      words +=
          "It is higher than at first, which is usual: returns are mostly noise, and prioritized "
          "replay learns to draw the noisiest bars. ";
    }
  }
  return words + Mishaps(summary["training"]);
}

std::string SearchInWords(const Json& summary) {
  const Json& search = summary["search"];
  const size_t tries = search["tries"].size();
  std::string words = absl::StrCat("Of ", tries, tries == 1 ? " try" : " tries",
                                   ", validation data chose ", SettingsInWords(search["chosen"]),
                                   summary["walks"].size() > 1 ? " for the last walk" : "",
                                   ". Only the winner was tested.");
  const auto chance = search["overfitting_probability"].get<double>();
  if (std::isnan(chance)) return words;
  constexpr double kLow = 0.2;
  return absl::StrCat(words, " The probability of back-test overfitting is ", Percent(chance),
                      chance < kLow ? ", so the best tries stay ahead on other dates."
                                    : ", so the choice may well be luck.");
}

}  // namespace apex
