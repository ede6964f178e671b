#include "evaluation/report/summary_text.h"

#include "evaluation/report/facts.h"
#include "evaluation/report/tables.h"

namespace apex {
namespace {

// A long table keeps only its first and its last few rows.
std::string Shortened(TextTable table, size_t first, size_t last, std::string_view rows) {
  if (table.empty()) return "";
  std::string note;
  if (const size_t count = table.size() - 1; count > first + last + 2) {
    table.erase(table.begin() + static_cast<ptrdiff_t>(1 + first),
                table.end() - static_cast<ptrdiff_t>(last));
    note = absl::StrCat("These are the best ", first,
                        last > 0 ? absl::StrCat(" and the worst ", last) : "", " of ", count, " ",
                        rows, "; the report has them all.\n");
  }
  return Aligned(table, Align::kRight) + note + "\n";
}

// The total return of each intraday ensemble at each threshold, if the threshold matters at all.
std::string ByThreshold(const Json& summary) {
  if (summary["market"]["style"] != "intraday") return "";
  TextTable table = {{"Return by votes needed"}};
  bool matters = false;
  for (const Json& rule : summary["ensembles"]) {
    const std::string kind = Words(Text(rule["kind"]));
    if (table.back().front() != kind) table.push_back({kind});
    if (table.size() == 2) table.front().push_back(Threshold(rule));
    table.back().push_back(Show(rule["total_return"], Unit::kChange));
    matters |= table.back().back() != table.back()[1];
  }
  return matters ? Aligned(table, Align::kRight) + "\n" : "";
}

}  // namespace

std::string SummaryText(const Json& summary) {
  std::string text = Aligned(Facts(summary)) + "\n";
  if (summary.contains("search")) {
    absl::StrAppend(&text, Shortened(TriesTable(summary), 10, 0, "tries"),
                    Aligned(EffectsTable(summary), Align::kRight), "\n",
                    Printable(SearchInWords(summary)), "\n\n");
  }
  absl::StrAppend(&text, ByThreshold(summary), Shortened(SymbolsTable(summary), 5, 5, "symbols"),
                  summary.contains("symbols") ? "The whole portfolio\n" : "",
                  Aligned(MeasuresTable(summary, true), Align::kRight), "\n",
                  Aligned(EvidenceTable(summary, true)), "\n", AgainstHolding(summary), "\n",
                  "Verdict: ", absl::AsciiStrToLower(Words(Text(summary["verdict"]))), ". ",
                  Printable(Text(summary["verdict_reason"])), "\n");
  return text;
}

}  // namespace apex
