#include "market/price_file.h"

#include <algorithm>
#include <map>

#include "absl/strings/match.h"
#include "common/log.h"
#include "common/text.h"
#include "market/checks/corporate_actions.h"
#include "market/checks/damage.h"
#include "market/checks/faults.h"
#include "market/checks/successors.h"

namespace apex {

namespace fs = std::filesystem;

std::string NameOfFile(const fs::path& path) {
  return (path.extension() == ".gz" || path.extension() == ".zip" ? path.stem() : path).stem();
}

absl::StatusOr<PriceFile> PricesIn(const Sheet& sheet, const Settings& settings,
                                   std::string_view file_name) {
  PriceFile file;
  ABSL_ASSIGN_OR_RETURN(std::vector<RawSeries> all,
                        InterpretSheet(sheet, settings, file_name, file));
  for (RawSeries& series : all) {
    ABSL_RETURN_IF_ERROR(CheckDamage(series, settings, file.dropped));
    if (series.bars.size() > 0) file.series.push_back(Adjust(std::move(series)));
  }
  if (file.series.empty() && file.passed_over.empty()) {
    return BadInput("no row has both a date and a close");
  }
  for (const Bars& bars : file.series)
    file.names.push_back(bars.symbol.empty() ? std::string(file_name) : bars.symbol);
  if (settings.data_join) JoinSuccessors(file.series);
  return file;
}

absl::StatusOr<PriceFile> ReadPriceFile(const fs::path& path, const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(const Sheet sheet, ReadSheet(path, settings));
  ABSL_ASSIGN_OR_RETURN(PriceFile file,
                        Within(path.string(), PricesIn(sheet, settings, NameOfFile(path))));
  for (Bars& bars : file.series) {
    for (Fault& fault : bars.faults) fault.message.insert(0, path.string() + ": ");
  }
  return file;
}

absl::Status CheckSelection(std::span<const PriceFile> files, const Settings& settings) {
  Strings names;
  bool selected = false;
  for (const PriceFile& file : files) {
    names.insert(names.end(), file.names.begin(), file.names.end());
    names.insert(names.end(), file.passed_over.begin(), file.passed_over.end());
    selected |= !file.names.empty();
  }
  const auto lacks = [&](std::string_view wanted) {
    return std::ranges::none_of(names,
                                [&](auto& name) { return absl::EqualsIgnoreCase(name, wanted); });
  };
  Strings wanted = settings.data_symbols;
  if (!settings.data_symbol.empty()) wanted.push_back(settings.data_symbol);
  if (const auto missing = std::ranges::find_if(wanted, lacks); missing != wanted.end()) {
    return BadInput(*missing == settings.data_symbol ? "data.symbol is " : "data.symbols has ",
                    *missing, files.size() == 1 ? ", but the file names " : ", but the files name ",
                    Listed(names));
  }
  for (const std::string& name : settings.data_exclude) {
    if (lacks(name)) Warn(absl::StrCat("data.exclude has ", name, ", but there is no such symbol"));
  }
  return selected ? absl::OkStatus() : BadInput("data.exclude and data.symbols leave no symbol");
}

absl::StatusOr<std::vector<Bars>> ReadSymbols(const Paths& paths, const Settings& settings) {
  std::vector<PriceFile> files;
  for (const fs::path& path : paths) {
    ABSL_ASSIGN_OR_RETURN(files.emplace_back(), ReadPriceFile(path, settings));
    if (const Strings& empty = files.back().without_prices; !empty.empty()) {
      Warn(absl::StrCat(path.string(), " has no prices for ", Listed(empty)));
    }
  }
  ABSL_RETURN_IF_ERROR(CheckSelection(files, settings));
  std::vector<Bars> series;
  std::map<std::string, fs::path> origins;
  for (size_t i = 0; i < paths.size(); ++i) {
    for (Bars& bars : files[i].series) {
      if (bars.symbol.empty() && paths.size() + files[i].series.size() > 2) {
        bars.symbol = NameOfFile(paths[i]);
      }
      if (const auto [place, fresh] = origins.try_emplace(bars.symbol, paths[i]); !fresh) {
        return BadInput(place->second.string(), " and ", paths[i].string(), " both hold ",
                        bars.symbol, "; give each symbol once. A file that names no symbol goes ",
                        "by its own name");
      }
      series.push_back(std::move(bars));
    }
  }
  if (settings.data_join && paths.size() > 1) JoinSuccessors(series);
  std::ranges::sort(series, {}, &Bars::symbol);
  for (Bars& bars : series) ABSL_RETURN_IF_ERROR(SettleJumps(settings, bars));
  return series;
}

}  // namespace apex
