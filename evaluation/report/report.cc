#include "evaluation/report/report.h"

#include <inja/inja.hpp>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "evaluation/report/tables.h"

// From report/assets.S.
extern "C" const char kReportPage[];
extern "C" const char kReportStyle[];
extern "C" const char kReportScript[];
extern "C" const char kPlotly[];

namespace apex {

std::string ReportHtml(const Json& summary, const Json& charts, const std::string& settings_toml) {
  // The charts get figures only. Users' text reaches the page through the template, escaped.
  Json figures = charts;
  figures["ensembles"] = summary["ensembles"];
  figures["walks"] = summary["walks"];
  figures["epochs"] = summary.value("epochs", Json::array());
  Json fields = {{"tables", Tables(summary)},
                 {"finding", summary["verdict"]},
                 {"reason", summary["verdict_reason"]},
                 {"file", summary["data"]["file"]},
                 {"constant", summary["evidence"]["constant_policy"]},
                 {"trained", summary.contains("epochs")},
                 {"settings", settings_toml}};
  fields["charted"] = Json::array();
  for (size_t i = 0; summary.contains("symbols") && i < charts["markets"].size(); ++i) {
    fields["charted"].push_back(summary["symbols"][i]["symbol"]);
  }
  inja::Environment environment;
  environment.set_html_autoescape(true);
  // Escaped text has no "<", so it cannot forge one of these marks.
  return absl::StrReplaceAll(
      environment.render(kReportPage, inja::json::parse(JsonText(fields))),
      {{"<!--style-->", absl::StrCat("<style>", kReportStyle, "</style>")},
       {"<!--scripts-->", absl::StrCat("<script>", kPlotly, "</script>\n<script>const data = ",
                                       JsonText(figures, -1), ";\n", kReportScript, "</script>")}});
}

}  // namespace apex
