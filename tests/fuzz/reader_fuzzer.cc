// Numbers, dates, column names and whole small price files.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "market/checks/faults.h"
#include "market/price_file.h"
#include "market/reader/layout/column_names.h"
#include "market/reader/number_text.h"
#include "market/reader/time_text.h"
#include "tests/fuzz/target.h"

namespace apex {
namespace {

void Number(std::string_view input) {
  const std::optional<double> point = ParseNumber(input, Decimal::kPoint);
  Require(std::isfinite(point.value_or(0)), "a number is finite");
  Require(!point || !IsMissing(input), "a number is not missing");
  if (input.find_first_not_of("0123456789.,") != std::string_view::npos) return;

  std::string text(input);
  char* end = nullptr;
  const double plain = std::strtod(text.c_str(), &end);
  Require(*end != '\0' || !std::isnormal(plain) || point == plain, "strtod agrees");
  for (char& c : text) {
    if (c == '.' || c == ',') c = c == '.' ? ',' : '.';
  }
  Require(ParseNumber(text, Decimal::kComma) == point, "the two marks mirror each other");
}

void Date(std::string_view input) {
  const std::optional<Stamp> stamp = ParseStamp(input);
  for (const Clock clock : {stamp.value_or(Stamp{}).clock, ParseClock(input).value_or(Clock{})}) {
    Require(clock.seconds >= 0 && clock.seconds <= kDay, "a time of day lies in the day");
    Require(std::abs(clock.utc_offset) < 16 * kHour, "an offset is one on Earth");
  }
  Require(!stamp || LooksLikeTime(input), "a date looks like a time");

  absl::CivilSecond civil;
  if (!absl::ParseCivilTime(input, &civil) || absl::FormatCivilTime(civil) != input ||
      civil.year() < 1000 || civil.year() > 9999) {
    return;
  }
  const Stamp expected{{static_cast<int>(civil.year()), civil.month(), civil.day()},
                       true,
                       false,
                       {static_cast<int>(civil - absl::CivilSecond(absl::CivilDay(civil))), 0}};
  Require(stamp == expected, "Abseil agrees on an ISO time");
}

void Name(std::string_view input) {
  const auto role = [](std::string_view name) {
    const std::optional<KnownName> known = LookUpName(name);
    return known ? NameOf(known->role) : "";
  };
  if (!std::ranges::all_of(input, absl::ascii_isascii)) {
    role(input);
    return;
  }
  Require(role(input) == role(absl::AsciiStrToUpper(input)), "letter case does not matter");
}

void CheckBars(const Bars& bars) {
  Require(bars.size() > 0, "no series is empty");
  for (const auto* column :
       {&bars.open, &bars.high, &bars.low, &bars.close, &bars.volume, &bars.adjustment}) {
    Require(std::ssize(*column) == bars.size(), "columns are equally long");
    Require(std::ranges::all_of(*column, [](double x) { return std::isfinite(x); }),
            "all is finite");
  }
  for (const UserColumn& column : bars.user_columns) {
    Require(std::ssize(column.values) == bars.size(), "a user's column is as long");
  }
  for (int row = 0; row < bars.size(); ++row) {
    Require(bars.close[row] != 0 && bars.adjustment[row] > 0, "each bar has a price");
    Require(bars.close[row] > 0 || !bars.faults.empty(), "a negative price is a fault");
    // UTC offsets order the rows, and may set the file's own clock back.
    Require(row == 0 || bars.time[row] > bars.time[row - 1] - 32 * kHour, "bars are in order");
  }
}

void File(std::string_view input) {
  Settings settings;
  if (input.find("Mine") != std::string_view::npos) settings.features_columns = {"Mine"};
  settings.data_duplicates = static_cast<Duplicates>(input.size() % 3);
  if (input.size() % 2 == 0) settings.data_accept = {Damage::kBadRows, Damage::kNegative};
  const absl::StatusOr<Sheet> sheet = ParseSheet(input, settings);
  absl::StatusOr<PriceFile> file = sheet.ok() ? PricesIn(*sheet, settings, "") : sheet.status();
  Require(file.ok() || absl::IsInvalidArgument(file.status()), "a refusal is for bad input");
  if (!file.ok()) return;
  for (Bars& bars : file->series) {
    Require(SettleJumps(settings, bars).ok(), "jumps are faults, and no error");
    CheckBars(bars);
  }
}

}  // namespace

std::vector<FuzzTarget> FuzzTargets() {
  const Strings number_words = {",",      ".",      "-",    "+",   "(",   ")",   "e308",
                                "e-320",  "K",      "Mio.", "$",   "€",   "'",   " ",
                                "\u00a0", "\u2212", "000",  "nan", "inf", "null"};
  const Strings date_words = {"-",   "/",   ".",      ":",   " ",    "T",      "Z",  "PM",
                              "-AM", "GMT", "+14:00", "Jan", "März", "Friday", "th", "年",
                              "月",  "日",  "(金)",   "24",  "31",   "9999"};
  const Strings name_words = {"Adj",  "close", "Open", "Date", "Time", "Ticker", "Mine",
                              "prev", "(",     "[",    "%",    "_",    " ",      "収",
                              "終値", "（",    "ß",    "('",   "', '", "')",     "AAPL"};
  Strings all_words = {"\n", "\r", "\r\n", "\"", ";", "\t", "|", ",,", "\xef\xbb\xbf", "\xff\xfe"};
  for (const Strings& words : {number_words, date_words, name_words}) {
    all_words.insert(all_words.end(), words.begin(), words.end());
  }
  const Strings files = {
      "Date,Open,High,Low,Close,Adj "
      "Close,Volume,Mine\n2020-01-13,9,12,8,10,5,1K,True\n2020-01-14,9,12,8,11,6,7,2%\n",
      "Kurse\nDatum;Zeit;Schluss\n14.01.20;9:30;1.020,5\n13.01.20;930;995\n13.01.20;930;996\nSumme;"
      ";7",
      "1578873600000,9,12,8,10,1\n1578960000,9,12,8,11,1\n-86400,9,12,8,-1,1\n",
      "Price,Close,Close\nTicker,A,B\nDate,,\n2020-01-13 00:00:00-05:00,1,2\n2020-01-14,3,\n",
      "Date,Close_A,\"('Close', 'B')\"\n43843,1,2\n43844.5,\"1,000\",.\n",
      "tic\tdate\tprice\nA\t1/2/2020\t1\nB\t1/2/2020\t2\nA\t1/13/2020\t3\n",
      "date,close,dividend,split\n200113,10,0,1\n200114,5,0.1,2:1\n200115,0,0,1\n",
      "permno,date,prc,ret,cfacpr\n1,202001,-10,C,2\n1,202002,5,0.01,1\n2,202003,5,-66,1\n",
      R"({"candles":[{"time":"2020-01-13","mid":{"o":1,"h":2,"l":1,"c":2}}],"n":[[1578873600,1]]})",
      "open,close\n20200113,1,2\n20200114,1,2\n"};
  return {{"number", Number, {"1010.25", "1,234,567.5", "(1.234,5 €)", "-$1.5e3K"}, number_words},
          {"date",
           Date,
           {"2020-01-31T09:30:15", "31.01.20 9:30:00.5 PM GMT-0500", "Fri, Jan 31st, 2020",
            "20200131 093000", "2020年1月31日", "09-AM"},
           date_words},
          {"name", Name, {"Adj Close", "<TICKVOL>", "4. close (USD)", "收盘Close"}, name_words},
          {"file", File, files, all_words}};
}

}  // namespace apex
