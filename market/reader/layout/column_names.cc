#include "market/reader/layout/column_names.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"

namespace apex {
namespace {

// For each role in order, its names from best to worst, in lower case and without punctuation.
constexpr std::array<std::string_view, kRoles> kNames = {
    "datetime timestamp date tradedate tradetime opentime gmttime localtime time dtyyyymmdd "
    "observationdate datadate tradingday datum day dt unix unixtimestamp 日期 交易日期 时间 "
    "交易时间 净值日期 日付 日付け 年月日 日時 データ日付 取引日 날짜 일자 fecha data дата",
    "hour zeit uhrzeit 時刻 時間 время",
    "symbol ticker tic secid tckrsymb tscode code instrument stockcode 股票代码 证券代码 代码 "
    "銘柄コード コード "
    "isin wkn pair stock permno name",
    "open openprice opening openingprice pxopen prcod openprc dlyopen opnpric o erster ersterkurs "
    "eröffnung "
    "eroeffnung eröffnungskurs eröffn 开盘 开盘价 今开 開盤 開盤價 始値 시가 apertura abertura "
    "ouverture ouv otwarcie открытие откр openpx tradeopen midopen mido bidopen bido",
    "high highprice highestprice pxhigh prchd askhi dlyhigh hghpric h hoch höchstkurs hoechstkurs "
    "tageshoch "
    "最高 最高价 最高價 高 高値 고가 máximo máxima plushaut najwyzszy "
    "максимум макс highpx tradehigh midhigh midh bidhigh bidh",
    "low lowprice lowestprice pxlow prcld bidlo dlylow lwpric l tief tiefstkurs tagestief 最低 "
    "最低价 最低價 "
    "低 安値 저가 mínimo mínima plusbas najnizszy "
    "минимум мин lowpx tradelow midlow midl bidlow bidl",
    "close closelast closeprice closing closingprice prccd prc dlyprc mthprc clspric c schlusskurs "
    "schluss 收盘 收盘价 收盤 "
    "收盤價 終値 종가 cierre clôture zamkniecie last lastprice latest pxlast zuletzt letzter "
    "letzterkurs letzterpreis 最新价 último dernier settle settlement price kurs 株価 基準価額 "
    "单位净值 закрытие цена closepx tradeclose value midclose midc bidclose bidc",
    "adjclose adjustedclose closeadj adjustmentclose adjcp adjusted adjprice adjustedprice "
    "adjschluss berschluss "
    "bereinigterschlusskurs bereinigterkurs schlusskursbereinigt 調整後終値 終値調整値 修正後終値",
    "stuecke stücke stück volume vol v volumen cshtrd 成交量 交易量 成交股數 出来高 売買高 거래량 "
    "wolumen объем объём tickvol tickvolume totaltradedquantity tottrdqty ttltradgvol dlyvol",
    "split splits stocksplits splitratio splitcoefficient splitfactor",
    "dividend dividends exdividend dividendamount divcash divamt divd cashdividend dividende",
    "adjfactor adjustmentfactor adjustfactor cfacpr dlycumfacpr ajexdi 复权因子 factor",
    "ret dlyret mthret",
};

// Columns of any other name belong to raw prices, and multiply them. yfinance, whose name for
// splits this is, includes dividends in the prices too, and qlib its factor.
constexpr auto kConventions = std::to_array<std::pair<std::string_view, Convention>>({
    {"stocksplits", Convention::kIncluded},
    {"factor", Convention::kIncluded},
    {"cfacpr", Convention::kDivides},
    {"dlycumfacpr", Convention::kDivides},
    {"ajexdi", Convention::kDivides},
});

constexpr auto kCrspPrices = Names("prc", "dlyprc", "mthprc");

constexpr auto kDecoyWords =
    Names("prev", "previous", "pre", "prior", "next", "change", "chg", "pct", "return", "returns",
          "ma", "interest", "time", "date", "52", "前收盘", "前收盘价", "昨收", "前日終値",
          "prevclose", "preclose", "lag", "lead", "future", "forward", "target", "tomorrow");

// Without letter case and full-width forms.
std::string Folded(std::string_view name) {
  UErrorCode error = U_ZERO_ERROR;
  std::string folded;
  icu::StringByteSink sink(&folded);
  icu::Normalizer2::getNFKCCasefoldInstance(error)->normalizeUTF8(0, name.substr(0, kLongestName),
                                                                  sink, nullptr, error);
  return folded;
}

// The name's words, without anything in brackets after the first of them.
std::vector<std::string> Words(std::string_view name) {
  enum class Script : uint8_t { kNone, kEuropean, kAsian };
  std::vector<std::string> words;
  Script script = Script::kNone;
  for (const char c : Folded(name)) {
    if ((c == '(' || c == '[') && !words.empty()) break;
    const auto byte = static_cast<uint8_t>(c);
    const Script before = script;
    if (byte < 0x80) script = absl::ascii_isalnum(byte) ? Script::kEuropean : Script::kNone;
    if (byte >= 0xc0) script = byte < 0xe3 ? Script::kEuropean : Script::kAsian;  // UTF-8's leads.
    if (script == Script::kNone) continue;
    if (script != before) words.emplace_back();
    words.back() += c;
  }
  return words;
}

std::optional<KnownName> LookUpExactly(std::string_view name) {
  static const auto kKnown = [] {
    absl::flat_hash_map<std::string_view, KnownName> known;
    for (size_t role = 0; role < kRoles; ++role) {
      int rank = 0;
      for (const std::string_view each : absl::StrSplit(kNames[role], ' ')) {
        known[each] = {static_cast<ColumnRole>(role), rank++};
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
  std::vector<std::string> words = Words(WithoutCopyNumber(name));
  // Yahoo's page follows a name with its explanation: "Close Close price adjusted for splits."
  if (words.size() > 4 && words[0] == "close" && words[1] == "close") words.resize(1);
  if (name.find('%') != std::string_view::npos) return std::nullopt;
  if (const auto exact = LookUpExactly(absl::StrJoin(words, ""))) return exact;
  if (IsDecoy(name)) return std::nullopt;

  // "AAPL.Close", "4. close", "Volume BTC": a price's plain name among other words.
  const auto has = [&](std::string_view word) { return std::ranges::count(words, word) > 0; };
  if (has("adj") || has("adjusted")) {
    if (std::ranges::any_of(Names("open", "high", "low", "volume", "factor", "ratio"), has))
      return std::nullopt;
    if (has("close") || has("closing") || has("last") || words.back() == "adjusted")
      return {{ColumnRole::kAdjusted, kAmongOtherWords}};
    return std::nullopt;
  }
  for (const ColumnRole role : {ColumnRole::kOpen, ColumnRole::kHigh, ColumnRole::kLow,
                                ColumnRole::kClose, ColumnRole::kVolume}) {
    if (has(NameOf(role))) return {{role, kAmongOtherWords}};
  }
  return std::nullopt;
}

Convention ConventionOf(std::string_view name) {
  const auto found = std::ranges::find(kConventions, absl::StrJoin(Words(name), ""),
                                       [](const auto& entry) { return entry.first; });
  return found == kConventions.end() ? Convention::kMultiplies : found->second;
}

bool IsCrspPrice(std::string_view name) {
  return std::ranges::count(kCrspPrices, Folded(name)) > 0;
}

std::string_view WithoutCopyNumber(std::string_view name) {
  const size_t last = name.find_last_not_of("0123456789");
  const bool numbered =
      last > 0 && last < name.size() && last + 1 < name.size() && name[last] == '.';
  return numbered ? name.substr(0, last) : name;
}

bool NamesTime(std::string_view name) {
  const std::optional<KnownName> known = LookUpName(name);
  return known && known->role == ColumnRole::kTime;
}

KnownNames LookUpNames(const Row& row) {
  const auto has = [&](std::string_view letter) {
    return std::ranges::any_of(row,
                               [&](auto& name) { return absl::EqualsIgnoreCase(name, letter); });
  };
  const bool letters = has("o") && has("h") && has("l") && has("c");
  KnownNames known;
  for (const std::string& name : row) {
    known.push_back(name.size() > 1 || letters ? LookUpName(name) : std::nullopt);
  }
  return known;
}

int CountKnownNames(const Row& row) {
  return static_cast<int>(
      std::ranges::count_if(LookUpNames(row), [](const auto& known) { return known.has_value(); }));
}

}  // namespace apex
