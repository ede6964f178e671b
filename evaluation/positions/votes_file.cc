#include "evaluation/positions/votes_file.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "evaluation/positions/look_ahead.h"
#include "market/reader/layout/header.h"
#include "market/reader/number_text.h"
#include "market/reader/time_column.h"
#include "market/reader/time_text.h"

namespace apex {
namespace {

absl::StatusOr<int8_t> ParseChoice(const Sheet& sheet, int row, std::string_view cell) {
  if (cell.empty()) return kAbsent;
  const double code =
      ParseNumber(cell, Decimal::kPoint).value_or(ParseNumber(cell, Decimal::kComma).value_or(-1));
  if (code == 0 || code == 1) return static_cast<int8_t>(code);
  if (code == 2) return int8_t{-1};
  return BadInput(sheet.Line(row), ": a vote is 0 (out), 1 (long) or 2 (short), not \"",
                  cell.substr(0, 60), "\"");
}

// For each of the market's rows that the file has votes for, the sheet's row.
absl::StatusOr<std::map<int, int>> MatchDays(const Sheet& sheet, const TimeColumn& times,
                                             const Bars& days) {
  std::map<int, int> rows;
  for (int row = 0; row < sheet.rows(); ++row) {
    if (times.time[row] == kNoTime) {
      if (!LooksLikeNumber(sheet.columns.back()[row])) continue;
      return BadInput(sheet.Line(row), " has votes but no date");
    }
    const Time day = FloorTo(times.time[row], kDay);
    const int bar = days.RowAt(day);
    if (bar == days.size() || days.time[bar] != day) {
      return BadInput(sheet.Line(row), ": the price file has no bar on ", FormatDate(day));
    }
    if (sheet.ragged.contains(row))
      return BadInput(sheet.Line(row), " has too few or too many votes");
    if (!rows.try_emplace(bar, row).second) {
      return BadInput(sheet.Line(row), ": ", FormatDate(day), " has votes on an earlier line too");
    }
  }
  if (rows.empty()) return BadInput("no row has a date");
  return rows;
}

}  // namespace

absl::StatusOr<FileVotes> FileVotes::Read(const std::filesystem::path& path, const Bars& days,
                                          const Settings& settings) {
  Settings as_votes;  // The other data settings are about the prices.
  as_votes.data_encoding = settings.data_encoding;
  ABSL_ASSIGN_OR_RETURN(const Sheet sheet, ReadSheet(path, as_votes));
  const auto interpret = [&]() -> absl::StatusOr<FileVotes> {
    if (std::ranges::count(ColumnNames(sheet), "long_votes") > 0) {
      return BadInput(
          "these are a swing run's tallies, not votes on days; use --model for that run");
    }
    // Anything before the dates is an index, and an empty column is no voter.
    const auto dates =
        std::ranges::find_if(sheet.columns, [](auto& cells) { return LooksLikeTime(cells[0]); });
    if (dates == sheet.columns.end()) return BadInput("no column holds dates");
    const auto first = static_cast<int>(dates - sheet.columns.begin());
    // data.date_format is about the prices, so it only settles what the votes leave open.
    absl::StatusOr<TimeColumn> read = ReadTimes(sheet, first, -1, as_votes);
    as_votes.data_date_format = settings.data_date_format;
    if (!read.ok()) read = ReadTimes(sheet, first, -1, as_votes);
    ABSL_ASSIGN_OR_RETURN(const TimeColumn times, std::move(read));
    ABSL_ASSIGN_OR_RETURN(const auto rows, MatchDays(sheet, times, days));

    FileVotes votes;
    votes.span_ = {rows.begin()->first, rows.rbegin()->first + 1};
    votes.seats_ = sheet.columns.size() - first - 1;
    if (votes.seats_ == 0) return BadInput("no votes follow the dates");
    votes.choices_.assign(votes.span_.size() * votes.seats_, kAbsent);
    for (const auto& [bar, row] : rows) {
      for (size_t seat = 0; seat < votes.seats_; ++seat) {
        ABSL_ASSIGN_OR_RETURN(votes.choices_[(bar - votes.span_.begin) * votes.seats_ + seat],
                              ParseChoice(sheet, row, sheet.columns[first + 1 + seat][row]));
      }
    }
    const Row names = ColumnNames(sheet);
    ABSL_RETURN_IF_ERROR(votes.CheckLookAhead(days, std::span(names).subspan(first + 1),
                                              settings.features_leak_limit));
    return votes;
  };
  return Within(path.string(), interpret());
}

absl::Status FileVotes::CheckLookAhead(const Bars& days, std::span<const std::string> names,
                                       double limit) {
  std::vector<double> moves;
  for (int day = span_.begin; day < days.size(); ++day) {
    moves.push_back(days.open[day] == 0 ? 0 : days.close[day] - days.open[day]);
  }
  // The voters' sum is checked too, because a slight leak in every voter adds up there.
  std::vector<int> sum(span_.size());
  for (size_t seat = 0; seat <= seats_; ++seat) {
    std::vector<int> positions = sum;
    for (int day = 0; seat < seats_ && day < span_.size(); ++day) {
      const int8_t choice = choices_[day * seats_ + seat];
      positions[day] = choice == kAbsent ? 0 : choice;
      sum[day] += positions[day];
    }
    const LookAhead found = FindLookAhead(positions, moves, limit, static_cast<int>(seats_));
    if (found.strength == LookAhead::Strength::kCertain) {
      return BadInput(
          "the votes look ahead: ",
          seat < seats_ ? absl::StrCat("\"", names[seat], "\" ") : "their sum ", Describe(found),
          ". A row is traded from its own day's open, so it cannot use that day's close. Shift the "
          "votes ",
          found.rows, found.rows == 1 ? " row" : " rows", " later, as with shift(", found.rows,
          ") in pandas. If they really were known before the open, use --set "
          "features.leak_limit=1");
    }
    if (seat == seats_ && found.strength == LookAhead::Strength::kLikely) {
      doubt_ = absl::StrCat("the votes may look ahead: their sum ", Describe(found),
                            ". If a row uses its own day's close, shift the votes 1 row later");
    }
  }
  return absl::OkStatus();
}

Ballot FileVotes::Vote(int row, const Stance&) {
  const int day = row + 1;
  if (day >= span_.end) return {};
  const auto choices = std::span(choices_).subspan((day - span_.begin) * seats_, seats_);
  const Tally tally = Count(choices);
  return {choices, tally, tally, tally};
}

std::string VotesHeader(size_t seats) {
  std::string header = "Date";
  for (size_t seat = 0; seat < seats; ++seat) absl::StrAppend(&header, ",voter", seat);
  return header + "\n";
}

void AppendVotesRow(Time day, std::span<const int8_t> choices, std::string& csv) {
  csv += FormatDate(day);
  for (const int8_t choice : choices) {
    csv += ',';
    if (choice != kAbsent) csv += "201"[choice + 1];
  }
  csv += '\n';
}

}  // namespace apex
