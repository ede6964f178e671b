#include "evaluation/report/report.h"

#include <inja/inja.hpp>

#include "evaluation/report/facts.h"
#include "evaluation/report/tables.h"

// From assets.S.
extern "C" const char kRunPage[];
extern "C" const char kRunScript[];
extern "C" const char kPaperPage[];
extern "C" const char kPaperScript[];
extern "C" const char kTablePart[];
extern "C" const char kPageStyle[];
extern "C" const char kPageScript[];
extern "C" const char kPlotly[];

namespace apex {
namespace {

// The charts get figures only. Users' text reaches the page through the template, escaped.
std::string Render(const char* page, const Json& fields, const char* script, const Json& figures) {
  inja::Environment environment;
  environment.set_html_autoescape(true);
  environment.include_template("table", environment.parse(kTablePart));
  // Escaped text has no "<", so it cannot forge one of these marks.
  return absl::StrReplaceAll(
      environment.render(page, inja::json::parse(JsonText(fields, -1))),
      {{"<!--style-->", absl::StrCat("<style>", kPageStyle, "</style>")},
       {"<!--scripts-->",
        absl::StrCat("<script>", kPlotly, "</script>\n<script>const data = ", JsonText(figures, -1),
                     ";\n", kPageScript, script, "</script>")}});
}

Json Headline(const Json& test) {
  Json cards = Json::array();
  for (const char* name : {"strategy", "buy_and_hold"}) {
    const Json& own = test[name];
    cards.push_back({Words(name), Show(own["total_return"], Unit::kChange),
                     absl::StrCat(Show(own["cagr"], Unit::kChange), " a year, worst fall ",
                                  Show(own["max_drawdown"], Unit::kChange))});
  }
  return cards;
}

}  // namespace

std::string ReportHtml(const Json& summary, Json charts, const TextTable& trades,
                       const std::string& settings_toml) {
  Json fields = {{"finding", summary["verdict"]},
                 {"verdict", Words(Text(summary["verdict"]))},
                 {"reason", summary["verdict_reason"]},
                 {"file", summary["data"]["file"]},
                 {"dates", Dates(summary["test"])},
                 {"headline", Headline(summary["test"])},
                 {"against_holding", AgainstHolding(summary)},
                 {"cautions", Cautions(summary)},
                 {"evidence", EvidenceTable(summary, false)},
                 {"measures", MeasuresTable(summary, false)},
                 {"costs", CostsTable(summary)},
                 {"ensembles", EnsemblesTable(summary)},
                 {"rule_changes", RuleChanges(summary)},
                 {"intraday", summary["market"]["style"] == "intraday"},
                 {"symbols", SymbolsTable(summary)},
                 {"one_account", summary["market"]["one_account"]},
                 {"trades", trades},
                 {"trade_count", summary["test"]["strategy"]["trades"]},
                 {"walks", WalksTable(summary)},
                 {"importance", ImportanceTable(summary)},
                 {"search", summary.contains("search") ? SearchInWords(summary) : ""},
                 {"tries", TriesTable(summary)},
                 {"effects", EffectsTable(summary)},
                 {"training", TrainingInWords(summary)},
                 {"facts", Facts(summary)},
                 {"settings", settings_toml},
                 {"names", Json::array()},
                 {"responses", Json::array()}};
  // The terminal names a fill as the setting does.
  for (Json& fact : fields["facts"]) {
    if (fact[0] == "Fills") fact[1] = absl::StrReplaceAll(Text(fact[1]), {{"next_", "the next "}});
  }
  if (summary.contains("symbols")) {
    for (const Json& symbol : summary["symbols"]) fields["names"].push_back(symbol["symbol"]);
  }
  charts.update({{"costs", summary["costs"]},
                 {"cost_used", summary["market"]["cost_bps"]},
                 {"ensembles", summary["ensembles"]},
                 {"headline_return", summary["test"]["strategy"]["total_return"]},
                 {"walks", summary["walks"]},
                 {"epochs", summary.value("epochs", Json::array())},
                 {"responses", Json::array()}});
  for (Json& walk : charts["walks"]) walk.erase("chosen");
  for (const Json& input : summary.value("importance", Json::array())) {
    if (!input.contains("response")) continue;
    fields["responses"].push_back(input["input"]);
    charts["responses"].push_back(input["response"]);
  }
  return Render(kRunPage, fields, kRunScript, charts);
}

std::string PaperHtml(const Json& fields, const Json& charts) {
  return Render(kPaperPage, fields, kPaperScript, charts);
}

}  // namespace apex
