#include "market/reader/column_names.h"

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace apex {
namespace {

// For each role in order, its names from best to worst, in lower case and without punctuation.
constexpr std::array<std::string_view, kRoles> kNames = {
    "datetime timestamp date tradedate tradetime opentime gmttime localtime time dtyyyymmdd "
    "observationdate datum day dt unix unixtimestamp 日期 交易日期 时间 日付 日付け 年月日 日時 "
    "fecha data",
    "hour zeit uhrzeit 時刻 時間",
    "symbol ticker tic tscode code instrument 股票代码 代码 銘柄コード コード",
    "open openprice opening o erster eröffnung eröffnungskurs eröffn 开盘 开盘价 始値 apertura",
    "high highprice h hoch höchstkurs tageshoch 最高 最高价 高値 máximo",
    "low lowprice l tief tiefstkurs tagestief 最低 最低价 安値 mínimo",
    "close closelast closeprice closing closingprice c schlusskurs schluss 收盘 收盘价 終値 cierre "
    "last lastprice pxlast zuletzt letzter último settle settlement price kurs value",
    "adjclose adjustedclose closeadj adjusted 調整後終値 終値調整値",
    "volume vol v volumen stuecke stücke 成交量 出来高 売買高 tickvol tickvolume",
};

constexpr auto kDecoyWords =
    Names("prev", "previous", "pre", "prior", "next", "change", "chg", "pct", "return", "returns",
          "ma", "interest", "time", "date", "52", "前收盘", "前收盘价", "昨收", "前日終値",
          "prevclose", "preclose");

// The name's words, without anything in brackets after the first of them.
std::vector<std::string> Words(std::string_view name) {
  std::vector<std::string> words;
  bool in_word = false;
  for (const char c : name) {
    if ((c == '(' || c == '[') && !words.empty()) break;
    const bool letter = absl::ascii_isalnum(c) || !absl::ascii_isascii(c);
    if (letter && !in_word) words.emplace_back();
    if (letter) words.back() += absl::ascii_tolower(c);
    in_word = letter;
  }
  return words;
}

std::optional<KnownName> LookUpExactly(std::string_view name) {
  static const auto kKnown = [] {
    absl::flat_hash_map<std::string_view, KnownName> known;
    for (size_t role = 0; role < kRoles; ++role) {
      int rank = 0;
      for (const std::string_view each : absl::StrSplit(kNames[role], ' ')) {
        known[each] = {static_cast<Role>(role), rank++};
      }
    }
    return known;
  }();
  const auto found = kKnown.find(name);
  return found == kKnown.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace

bool IsDecoy(std::string_view name) {
  return name.find('%') != std::string_view::npos ||
         std::ranges::any_of(Words(name), [](const std::string& word) {
           return std::ranges::count(kDecoyWords, word) > 0;
         });
}

std::optional<KnownName> LookUpName(std::string_view name) {
  const std::vector<std::string> words = Words(name);
  if (name.find('%') != std::string_view::npos) return std::nullopt;
  if (const auto exact = LookUpExactly(absl::StrJoin(words, ""))) return exact;
  if (IsDecoy(name)) return std::nullopt;

  // "AAPL.Close", "4. close", "Volume BTC": a price's plain name among other words.
  constexpr int kAmongOtherWords = 100;
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  if (has("adj") || has("adjusted")) {
    if (has("close") || words.back() == "adjusted") return {{Role::kAdjusted, kAmongOtherWords}};
    return std::nullopt;
  }
  for (const Role role : {Role::kOpen, Role::kHigh, Role::kLow, Role::kClose, Role::kVolume}) {
    if (has(NameOf(role))) return {{role, kAmongOtherWords}};
  }
  return std::nullopt;
}

int CountKnownNames(const Row& row) {
  return static_cast<int>(std::ranges::count_if(
      row, [](const std::string& name) { return LookUpName(name).has_value(); }));
}

bool NamesTickers(const Row& row) {
  const std::string first = row.empty() ? "" : absl::AsciiStrToLower(row.front());
  // A lone "Ticker" column among other names is a long table's.
  return (first == "ticker" || first == "symbols") && row.size() > 1 &&
         std::ranges::none_of(row.begin() + 1, row.end(), [](const std::string& name) {
           return name.size() > 1 && absl::AsciiStrToLower(name) != "low" && LookUpName(name);
         });
}

}  // namespace apex
