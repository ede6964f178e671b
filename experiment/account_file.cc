#include "experiment/account_file.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "common/storage/files.h"
#include "evaluation/report/summary.h"
#include "market/reader/formats/decoder.h"
#include "market/reader/formats/text_rows.h"
#include "market/reader/number_text.h"

namespace apex {
namespace {

using Lines = std::vector<AccountFile::Line>;

absl::StatusOr<Lines> ReadJson(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    Lines lines = {{"cash", json.at("cash").get<double>(), {}}};
    for (const auto& [key, value] : json.items()) {
      if (key != "cash" && key != "holdings")
        return BadInput("it has \"", key, "\", where only cash and holdings belong");
      if (key == "cash") continue;
      for (const auto& [symbol, held] : value.items()) {
        AccountFile::Line& line = lines.emplace_back(AccountFile::Line{
            symbol, (held.is_object() ? held.at("units") : held).get<double>(), {}});
        if (held.contains("entry_price")) line.entry_price = held["entry_price"].get<double>();
      }
    }
    return lines;
  } catch (const Json::exception&) {
    return BadInput(R"(it must be like {"cash": 25000, "holdings": {"AAPL": 40}})");
  }
}

absl::StatusOr<Lines> ReadCsv(std::string_view text) {
  const std::string_view first_line = text.substr(0, text.find('\n'));
  const size_t mark = first_line.find_first_of(";\t");
  const char delimiter = mark == std::string_view::npos ? ',' : first_line[mark];
  const Decimal decimal = delimiter == ';' ? Decimal::kComma : Decimal::kPoint;

  Lines lines;
  size_t columns = 0;
  for (int number = 0; const std::string_view line : absl::StrSplit(text, '\n')) {
    ++number;
    Row cells = SplitLine(line, delimiter);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (cells.empty()) continue;
    if (columns == 0 && cells.size() > 1 && !LooksLikeNumber(cells[1])) {
      const bool known =
          cells.size() == 2 || (cells.size() == 3 && absl::StartsWithIgnoreCase(cells[2], "entry"));
      if (!known) return BadInput("its columns must be symbol, units and perhaps entry_price");
      columns = cells.size();
      continue;
    }
    columns = std::max<size_t>(columns, 2);
    const auto number_at = [&](size_t i) {
      return i < cells.size() ? ParseNumber(cells[i], decimal) : std::nullopt;
    };
    const std::optional<double> units = number_at(1);
    if (!units || cells.size() > columns || (cells.size() == 3 && !number_at(2))) {
      return BadInput("line ", number, " must be a symbol and a number of units, such as AAPL",
                      std::string(1, delimiter), "40");
    }
    lines.push_back({cells[0], *units, number_at(2)});
  }
  return lines;
}

absl::StatusOr<AccountFile> Interpret(std::string_view bytes) {
  ABSL_ASSIGN_OR_RETURN(const auto decoder, Decoder::Open(bytes, "utf-8"));
  std::string decoded;
  while (!decoder->done()) ABSL_RETURN_IF_ERROR(decoder->Append(kMaxLineBytes, decoded));
  const std::string_view text = absl::StripAsciiWhitespace(decoded);
  ABSL_ASSIGN_OR_RETURN(Lines lines, text.starts_with('{') ? ReadJson(text) : ReadCsv(text));
  AccountFile account;
  std::set<std::string> names;
  for (AccountFile::Line& line : lines) {
    if (!names.insert(absl::AsciiStrToLower(line.symbol)).second)
      return BadInput(line.symbol, " is listed twice");
    if (absl::EqualsIgnoreCase(line.symbol, "cash")) {
      account.cash = line.units;
    } else if (line.units != 0) {
      account.holdings.push_back(std::move(line));
    }
  }
  if (!names.contains("cash")) return BadInput("it needs a line for the cash, such as cash,25000");
  return account;
}

}  // namespace

absl::StatusOr<AccountFile> ReadAccountFile(const std::filesystem::path& path) {
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, size_t{1} << 24));
  return Within(path.string(), Interpret(bytes));
}

}  // namespace apex
