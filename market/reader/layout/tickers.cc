#include "market/reader/layout/tickers.h"

#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "market/reader/layout/column_names.h"

namespace apex {
namespace {

// AAPL, ^GSPC, EURUSD=X, 7203.T
bool LooksLikeTicker(std::string_view text) {
  constexpr auto kSides = Names("BID", "ASK", "MID");
  const auto fits = [](char c) {
    return absl::ascii_isupper(c) || absl::ascii_isdigit(c) || absl::StrContains("^=.-_&", c);
  };
  return std::ranges::all_of(text, fits) && std::ranges::count(kSides, text) == 0 &&
         (text.size() >= 4 || std::ranges::any_of(text, absl::ascii_isupper));
}

bool IsPlainPriceName(std::string_view name) {
  const std::optional<KnownName> known = LookUpName(name);
  return known && known->role >= ColumnRole::kOpen && known->rank < kAmongOtherWords;
}

bool IsClose(std::string_view name) {
  const ColumnRole role = LookUpName(name).value_or(KnownName{}).role;
  return role == ColumnRole::kClose || role == ColumnRole::kAdjusted;
}

const Row* TickerRow(const Sheet& sheet, const Row& names) {
  const auto labelled = std::ranges::find_if(sheet.head, NamesTickers);
  if (labelled != sheet.head.end()) return &*labelled;
  for (const Row& row : sheet.head) {
    const auto tickers = std::ranges::count_if(row, LooksLikeTicker);
    const auto filled = std::ranges::count_if(row, [](auto& cell) { return !cell.empty(); });
    if (tickers >= 2 && row.back() != names.back() && tickers + 1 >= filled &&
        2 * tickers >= std::ssize(sheet.columns) && CountKnownNames(row) * 2 <= tickers) {
      return &row;
    }
  }
  return nullptr;
}

std::string_view Bare(std::string_view text) {
  const size_t first = text.find_first_not_of(" :|-");
  return first > text.size() ? "" : text.substr(first, text.find_last_not_of(" :|-") + 1 - first);
}

// Also aapl and "AAPL US Equity", but not what says which price it is, as in "prev close".
bool MayBeTicker(std::string_view text) {
  constexpr auto kQualifiers = Names("bid", "ask", "mid", "adj", "adjusted", "unadjusted", "raw");
  return !text.empty() && std::ranges::count(kQualifiers, absl::AsciiStrToLower(text)) == 0 &&
         (LooksLikeTicker(text) ||
          (std::ranges::any_of(text, absl::ascii_isalpha) && !IsDecoy(text)));
}

// A name and its ticker, which is empty if it has none.
std::pair<std::string_view, std::string_view> SplitName(std::string_view name) {
  if (name.starts_with("('") && name.ends_with("')") && name.size() > 4) {
    std::pair<std::string_view, std::string_view> parts =
        absl::StrSplit(name.substr(2, name.size() - 4), "', '");
    if (IsPlainPriceName(parts.second) &&
        (!IsPlainPriceName(parts.first) ||
         (LooksLikeTicker(parts.first) && !LooksLikeTicker(parts.second)))) {
      std::swap(parts.first, parts.second);
    }
    return parts;
  }
  if (IsPlainPriceName(name)) return {name, ""};
  // The longest price name at either end wins: "Adj Close", and not "Close" of a ticker "A Adj".
  name = WithoutCopyNumber(name);
  std::pair<std::string_view, std::string_view> best{"", ""};
  for (size_t i = 1; i < std::min(name.size(), kLongestName); ++i) {
    if (!absl::StrContains("_. :|-", name[i])) continue;
    const std::string_view left = Bare(name.substr(0, i));
    const std::string_view right = Bare(name.substr(i + 1));
    for (const auto& [field, ticker] : {std::pair(left, right), std::pair(right, left)}) {
      // LOW is a retailer, so of "LOW_Close" and "Close_LOW" the part in capitals is the ticker.
      const auto merit = [](auto own) { return std::pair(!LooksLikeTicker(own), own.size()); };
      if (field.size() > 1 && MayBeTicker(ticker) && IsPlainPriceName(field) &&
          (best.first.empty() || merit(field) > merit(best.first))) {
        best = {field, ticker};
      }
    }
  }
  return best.first.empty() ? std::pair(name, std::string_view()) : best;
}

}  // namespace

TickerColumns FindTickers(const Sheet& sheet, const Row& names) {
  TickerColumns found{names, Row(names.size())};
  const Row* row = TickerRow(sheet, names);
  const bool labelled = row != nullptr && NamesTickers(*row);
  // A download's closes alone have no names but their tickers.
  const bool closes = labelled && row->size() >= names.size() &&
                      std::ranges::none_of(names, IsClose) &&
                      std::set(row->begin(), row->end()).size() == row->size();
  for (size_t i = 0; i < names.size(); ++i) {
    if (row == nullptr) {
      std::tie(found.names[i], found.tickers[i]) = SplitName(names[i]);
    } else if (i < row->size() && (labelled ? i > 0 : LooksLikeTicker((*row)[i]))) {
      found.tickers[i] = (*row)[i];
      if (closes) found.names[i] = "close";
    }
  }

  // What has no close of its own is no instrument. Nor is anything beside a close that has no
  // ticker. One word in lower case, as in "Daily close", is no ticker either.
  std::set<std::string> priced;
  for (size_t i = 0; i < names.size(); ++i) {
    if (IsClose(found.names[i]) && IsPlainPriceName(found.names[i]))
      priced.insert(found.tickers[i]);
  }
  const bool lone_word = priced.size() == 1 && !LooksLikeTicker(*priced.begin());
  if (row == nullptr && (priced.contains("") || lone_word)) priced.clear();
  for (size_t i = 0; i < names.size(); ++i) {
    if (!found.tickers[i].empty() && priced.contains(found.tickers[i])) continue;
    if (row == nullptr || !found.tickers[i].empty()) found.names[i] = names[i];
    found.tickers[i].clear();
  }
  return found;
}

bool NamesTickers(const Row& row) {
  const std::string first = row.empty() ? "" : absl::AsciiStrToLower(row.front());
  // A lone "Ticker" column among other names is a long table's.
  return (first == "ticker" || first == "symbols") && row.size() > 1 &&
         std::none_of(row.begin() + 1, row.end(), [](const std::string& name) {
           return LookUpName(name) && (!LooksLikeTicker(name) || name.size() > 4 || name == "DATE");
         });
}

}  // namespace apex
