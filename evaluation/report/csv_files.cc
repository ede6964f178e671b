#include "evaluation/report/csv_files.h"

#include <array>
#include <charconv>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "common/storage/files.h"
#include "common/storage/run_layout.h"
#include "common/text.h"
#include "market/parallel.h"

namespace apex {
namespace {

constexpr int kMoneyDigits = 14;

// The sleeves' latest values on each date: their sum if they are weights, and otherwise their mean.
std::vector<double> Overall(const Portfolio& portfolio, const Book& book,
                            std::vector<double> Track::* column) {
  std::vector<double> sums(portfolio.dates.size());
  for (size_t i = 0; i < book.parts.size(); ++i) {
    const std::vector<int>& dates = portfolio.sleeves[i].dates;
    for (size_t row = 0; row < dates.size(); ++row) {
      const int until = row + 1 < dates.size() ? dates[row + 1] : dates[row] + 1;
      for (int date = dates[row]; date < until; ++date) sums[date] += (book.parts[i].*column)[row];
    }
  }
  if (book.pooling == Pooling::kWeights) return sums;
  for (double& sum : sums) sum /= static_cast<double>(book.parts.size());
  return sums;
}

std::string PortfolioCsv(const Portfolio& portfolio, const Book& strategy,
                         const Book& buy_and_hold) {
  const std::vector<double> target = Overall(portfolio, strategy, &Track::target);
  const std::vector<double> position = Overall(portfolio, strategy, &Track::position);
  CsvRows rows;
  rows.text() = kEquityHeader;
  for (int i = 0; i < portfolio.dates.size(); ++i) {
    rows.Start(portfolio.universe->calendar.Label(portfolio.dates.begin + i))
        .Rounded(target[i], 6)
        .Rounded(position[i], 6)
        .Rounded(strategy.whole.equity[i], kMoneyDigits)
        .Rounded(buy_and_hold.whole.equity[i], kMoneyDigits)
        .End();
  }
  return std::move(rows.text());
}

// Writes the sleeves' rows one after another, with several symbols under a first column that names
// them. A sleeve has count_of(sleeve) rows, and add(sleeve, some of them, rows) makes those.
absl::Status WriteLongTable(const std::filesystem::path& path, const Portfolio& portfolio,
                            std::string_view header, auto count_of, auto add) {
  const bool several = portfolio.universe->several();
  std::vector<std::pair<size_t, Span>> pieces;
  for (size_t i = 0; i < portfolio.sleeves.size(); ++i) {
    const auto count = static_cast<int>(count_of(i));
    for (int first = 0; first < count; first += kRowsPerTask) {
      pieces.emplace_back(i, Span{first, std::min(count, first + kRowsPerTask)});
    }
  }
  Strings texts(pieces.size());
  ForEachTask(static_cast<int>(pieces.size()), portfolio.rows() > kRowsPerTask, [&](int piece) {
    const auto [sleeve, span] = pieces[piece];
    CsvRows rows(several ? CsvCell(portfolio.sleeves[sleeve].market->bars.symbol) + "," : "");
    constexpr size_t kUsualRow = 80;
    rows.text().reserve(kUsualRow * span.size());
    add(sleeve, span, rows);
    texts[piece] = std::move(rows.text());
  });
  std::vector<std::string_view> parts = {several ? "symbol," : "", header};
  parts.insert(parts.end(), texts.begin(), texts.end());
  return WriteParts(path, parts);
}

}  // namespace

CsvRows& CsvRows::Start(std::string_view first_cell) {
  text_.append(prefix_).append(first_cell);
  return *this;
}

CsvRows& CsvRows::Text(std::string_view cell) {
  (text_ += ',').append(cell);
  return *this;
}

CsvRows& CsvRows::Exact(double value) {
  if (value == 0 || value == 1) return Text(value == 0 ? "0" : "1");  // As most positions are.
  if (value != last_exact_) {
    std::array<char, 32> digits;  // NOLINT(cppcoreguidelines-pro-type-member-init)
    last_exact_ = value;
    last_digits_.assign(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  }
  return Text(last_digits_);
}

CsvRows& CsvRows::Rounded(double value, int digits) {
  std::array<char, 32> text;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  return Text(
      {text.data(),
       std::to_chars(text.begin(), text.end(), value, std::chars_format::general, digits).ptr});
}

std::string CsvCell(std::string_view text) {
  std::string cell = Printable(text);
  if (!cell.empty() && absl::StrContains("=+-@ ", cell.front())) cell.insert(0, "'");
  if (cell.find_first_of(",;\"\n") == std::string::npos) return cell;
  // A spreadsheet that splits at semicolons ignores these quotes, so text after a semicolon must be
  // made safe too.
  return absl::StrCat("\"", absl::StrReplaceAll(cell, {{"\"", "\"\""}, {";", ";'"}, {"\n", " "}}),
                      "\"");
}

void AddEquityRow(std::string_view time, double target, double position, double equity,
                  double buy_and_hold, CsvRows& rows) {
  rows.Start(time)
      .Exact(target)
      .Exact(position)
      .Rounded(equity, kMoneyDigits)
      .Rounded(buy_and_hold, kMoneyDigits)
      .End();
}

void AddTradeRow(const Bars& bars, const Trade& trade, CsvRows& rows) {
  rows.Start(bars.Label(trade.entry_row))
      .Text(bars.Label(trade.exit_row))
      .Text(trade.position > 0 ? "long" : "short");
  rows.Rounded(trade.units, kMoneyDigits)
      .Exact(trade.entry_price)
      .Exact(trade.exit_price)
      .Rounded(trade.costs, 12)
      .Rounded(trade.profit, 12)
      .End();
}

absl::Status WriteCsvFiles(const std::filesystem::path& folder, const Portfolio& portfolio,
                           const Book& strategy, const Book& buy_and_hold, const Strings& votes) {
  const auto bars = [&](size_t i) -> const Bars& { return portfolio.sleeves[i].market->bars; };
  const bool several = portfolio.universe->several();
  if (several) {
    ABSL_RETURN_IF_ERROR(
        WriteFile(folder / kEquityFile, PortfolioCsv(portfolio, strategy, buy_and_hold)));
  }
  const auto add_equity = [&](size_t sleeve, Span span, CsvRows& rows) {
    const Track& track = strategy.parts[sleeve];
    for (int i = span.begin; i < span.end; ++i) {
      AddEquityRow(bars(sleeve).Label(track.span.begin + i), track.target[i], track.position[i],
                   track.equity[i], buy_and_hold.parts[sleeve].equity[i], rows);
    }
  };
  ABSL_RETURN_IF_ERROR(WriteLongTable(
      folder / (several ? kSymbolEquityFile : kEquityFile), portfolio, kEquityHeader,
      [&](size_t i) { return strategy.parts[i].equity.size(); }, add_equity));

  const auto add_trades = [&](size_t sleeve, Span span, CsvRows& rows) {
    for (const Trade& trade :
         std::span(strategy.parts[sleeve].trades).subspan(span.begin, span.size())) {
      AddTradeRow(bars(sleeve), trade, rows);
    }
  };
  ABSL_RETURN_IF_ERROR(WriteLongTable(
      folder / kTradesFile, portfolio, kTradesHeader,
      [&](size_t i) { return strategy.parts[i].trades.size(); }, add_trades));

  if (votes.empty()) return absl::OkStatus();
  const std::string_view header =
      std::string_view(votes.front()).substr(0, votes.front().find('\n') + 1);
  const auto add_votes = [&](size_t sleeve, Span, CsvRows& rows) {
    const std::string_view lines =
        std::string_view(votes[sleeve]).substr(votes[sleeve].find('\n') + 1);
    for (const std::string_view line : absl::StrSplit(lines, '\n', absl::SkipEmpty()))
      rows.Start(line).End();
  };
  return WriteLongTable(
      folder / kVotesFile, portfolio, header, [](size_t) { return 1; }, add_votes);
}

}  // namespace apex
