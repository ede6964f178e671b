// `apex inspect` shows how a price file was read, and what in it looks suspicious.
#include <iostream>

#include "absl/strings/str_format.h"
#include "cli/commands.h"
#include "common/text.h"
#include "evaluation/summary.h"
#include "market/market.h"
#include "market/reader/price_file.h"
#include "market/suspicions.h"

namespace apex {
namespace {

struct Arguments {
  std::filesystem::path prices;
  bool json = false;
  SettingsOptions settings;
};

Json Describe(const PriceFile& file) {
  Json report = {{"series", Json::array()},
                 {"rows_without_price", file.rows_without_price},
                 {"repeated_rows", file.repeated_rows}};
  for (const auto& [what, value] : file.inferred) report["inferred"][what] = value;
  for (const Bars& bars : file.series) {
    report["series"].push_back({{"symbol", bars.symbol},
                                {"bars", bars.size()},
                                {"first", FormatDateTime(bars.time.front())},
                                {"last", FormatDateTime(bars.time.back())},
                                {"first_close", bars.close.front()},
                                {"last_close", bars.close.back()},
                                {"interval", FormatInterval(TypicalInterval(bars, bars.all()))},
                                {"suspicious", AllSuspicions(bars)}});
  }
  return report;
}

std::string Text(const Json& report) {
  std::string text;
  const auto line = [&](std::string_view label, std::string_view value) {
    absl::StrAppendFormat(&text, "%-11s %s\n", label, value);
  };
  for (const auto& [what, value] : report["inferred"].items()) line(what, value.get<std::string>());
  line("dropped", absl::StrCat(report["rows_without_price"].dump(), " rows without a price, ",
                               report["repeated_rows"].dump(), " repeated rows"));
  for (const Json& series : report["series"]) {
    const auto word = [&](const char* key) { return series[key].get<std::string>(); };
    text += '\n';
    if (!word("symbol").empty()) line("symbol", word("symbol"));
    line("bars", absl::StrCat(series["bars"].dump(), ", usually ", word("interval"), " apart"));
    line("first", absl::StrCat(word("first"), ", close ", series["first_close"].dump()));
    line("last", absl::StrCat(word("last"), ", close ", series["last_close"].dump()));
    for (const Json& suspicion : series["suspicious"])
      line("suspicious", suspicion.get<std::string>());
  }
  return Printable(text);
}

absl::Status Inspect(const Arguments& arguments) {
  ABSL_ASSIGN_OR_RETURN(const Settings settings, arguments.settings.Load());
  ABSL_ASSIGN_OR_RETURN(const PriceFile file, ReadPriceFile(arguments.prices, settings));
  const Json report = Describe(file);
  std::cout << (arguments.json ? JsonText(report) : Text(report)) << std::flush;
  for (const Bars& bars : file.series) {
    ABSL_RETURN_IF_ERROR(CheckFaults(bars, bars.all(), 0));
    if (bars.size() > 1 && std::ranges::min(bars.close) == std::ranges::max(bars.close)) {
      return BadInput(arguments.prices.string(), ": the price never moves");
    }
  }
  return absl::OkStatus();
}

}  // namespace

ProgramBody DeclareInspect(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("prices", arguments->prices, "The price file")->required()->type_name("FILE");
  command.add_flag("--json", arguments->json, "Print JSON");
  arguments->settings.AddTo(command);
  return [arguments] { return Inspect(*arguments); };
}

}  // namespace apex
