// `apex inspect` shows how a price file was read, and what in it looks suspicious.
#include <iostream>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "cli/commands.h"
#include "common/text.h"
#include "evaluation/report/summary.h"
#include "market/checks/faults.h"
#include "market/checks/suspicions.h"
#include "market/features/features.h"
#include "market/price_file.h"

namespace apex {
namespace {

struct Arguments {
  std::vector<std::filesystem::path> prices;
  bool json = false;
  SettingsOptions settings;
};

Json ReportOn(const std::filesystem::path& path, const PriceFile& file) {
  Json report = {{"file", path.string()},
                 {"series", Json::array()},
                 {"rows_without_price", file.dropped.without_price},
                 {"repeated_rows", file.dropped.repeated},
                 {"copied_bars", file.dropped.copied},
                 {"impossible_opens", file.dropped.impossible_opens},
                 {"without_prices", file.without_prices}};
  for (const auto& [what, value] : file.inferred) report["inferred"][what] = value;
  for (const Bars& bars : file.series) {
    report["series"].push_back({{"symbol", bars.symbol},
                                {"bars", bars.size()},
                                {"first", FormatDateTime(bars.time.front())},
                                {"last", FormatDateTime(bars.time.back())},
                                {"first_close", bars.close.front()},
                                {"last_close", bars.close.back()},
                                {"interval", FormatInterval(TypicalInterval(bars, bars.all()))},
                                {"applied", Describe(bars.applied)},
                                {"suspicious", Describe(AllSuspicions(bars))}});
  }
  return report;
}

// Every file's series in one list, and the rest of each report under "files".
Json Joined(std::vector<Json> reports) {
  if (reports.size() == 1) return reports.front();
  Json joined = {{"series", Json::array()}};
  for (Json& report : reports) {
    for (Json& series : report["series"]) {
      series["file"] = report["file"];
      joined["series"].push_back(std::move(series));
    }
    report.erase("series");
    joined["files"].push_back(std::move(report));
  }
  return joined;
}

std::string Text(const Json& report) {
  std::string text;
  const auto line = [&](std::string_view label, std::string_view value) {
    absl::StrAppendFormat(&text, "%-11s %s\n", label, value);
  };
  line("file", report["file"].get<std::string>());
  for (const auto& [what, value] : report["inferred"].items()) line(what, value.get<std::string>());
  line("dropped", absl::StrCat(report["rows_without_price"].dump(), " rows without a price, ",
                               report["repeated_rows"].dump(), " repeated rows, ",
                               report["copied_bars"].dump(), " copied bars, ",
                               report["impossible_opens"].dump(), " impossible opens"));
  if (!report["without_prices"].empty())
    line("no prices", Listed(report["without_prices"].get<Strings>()));
  for (const Json& series : report["series"]) {
    const auto word = [&](const char* key) { return series[key].get<std::string>(); };
    text += '\n';
    if (!word("symbol").empty()) line("symbol", word("symbol"));
    line("bars", absl::StrCat(series["bars"].dump(), ", usually ", word("interval"), " apart"));
    line("first", absl::StrCat(word("first"), ", close ", series["first_close"].dump()));
    line("last", absl::StrCat(word("last"), ", close ", series["last_close"].dump()));
    for (const Json& change : series["applied"]) line("applied", change.get<std::string>());
    for (const Json& suspicion : series["suspicious"])
      line("suspicious", suspicion.get<std::string>());
  }
  return Printable(text);
}

absl::Status CheckPrices(const std::filesystem::path& path, const PriceFile& file,
                         const Settings& settings) {
  UsedFaults faults;
  for (const Bars& bars : file.series) faults.Add(bars, bars.all(), 0);
  ABSL_RETURN_IF_ERROR(faults.Refusal(settings));
  for (const Bars& bars : file.series) {
    if (bars.size() > 1 &&
        std::ranges::adjacent_find(bars.close, std::not_equal_to()) == bars.close.end()) {
      return BadInput(path.string(), ": the price never moves",
                      bars.symbol.empty() ? "" : " for " + bars.symbol);
    }
  }
  return absl::OkStatus();
}

absl::Status Inspect(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(const Settings given, arguments.settings.Load());
  const Settings settings = WithoutFeatures(given);
  // One bad file does not hide the others.
  std::vector<Json> reports;
  Strings refusals;
  std::vector<PriceFile> files;
  for (const std::filesystem::path& path : arguments.prices) {
    absl::StatusOr<PriceFile> file = ReadPriceFile(path, settings);
    if (!file.ok()) {
      refusals.emplace_back(file.status().message());
      continue;
    }
    for (Bars& bars : file->series) {
      // With several files, data.jumps names a series by its file, as it does in training.
      const bool borrows = bars.symbol.empty() && arguments.prices.size() > 1;
      if (borrows) bars.symbol = NameOfFile(path);
      ABSL_RETURN_IF_ERROR(SettleJumps(settings, bars));
      if (borrows) bars.symbol.clear();
    }
    reports.push_back(ReportOn(path, *file));
    const absl::Status status = CheckPrices(path, *file, settings);
    if (!status.ok()) refusals.emplace_back(status.message());
    file->series.clear();
    files.push_back(*std::move(file));
  }
  if (refusals.empty()) {
    ABSL_RETURN_IF_ERROR(CheckSelection(files, settings));
  }
  if (!arguments.json) {
    std::cout << absl::StrJoin(reports, "\n",
                               [](std::string* out, const Json& report) { *out += Text(report); });
  } else if (!reports.empty()) {
    std::cout << JsonText(Joined(std::move(reports)));
  }
  std::cout << std::flush;
  return refusals.empty() ? absl::OkStatus() : BadInput(absl::StrJoin(refusals, "\n"));
}

}  // namespace

ProgramBody DeclareInspect(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("prices", arguments->prices, "One price file or several")
      ->required()
      ->type_name("FILE");
  command.add_flag("--json", arguments->json, "Print JSON");
  arguments->settings.AddTo(command);
  return [arguments] { return Inspect(*arguments); };
}

}  // namespace apex
