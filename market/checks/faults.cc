#include "market/checks/faults.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "common/text.h"
#include "market/checks/jumps.h"

namespace apex {
namespace {

// One entry of data.jumps.
struct Ruling {
  enum class Action : uint8_t { kSplit, kDrop, kKeep };
  Action action = Action::kSplit;
  double ratio = 0;  // New shares for each old one; 0 is to be guessed.
  std::string symbol;
  std::optional<Time> time;  // None stands for every date.
  bool whole_day = false;

  bool IsAbout(const Bars& bars) const {
    return symbol.empty() || absl::EqualsIgnoreCase(symbol, bars.symbol);
  }
  bool Names(Time when) const { return time == (whole_day ? FloorTo(when, kDay) : when); }
};

absl::StatusOr<Ruling> ParseRuling(std::string_view entry) {
  absl::Status malformed = BadInput(
      "data.jumps takes entries such as 2020-08-31=4:1, ACME 2021-03-02=drop or keep, not \"",
      entry, "\"");
  Ruling ruling;
  const size_t equals = entry.rfind('=');
  const std::string_view action = absl::StripAsciiWhitespace(entry.substr(equals + 1));
  if (equals != std::string_view::npos) {
    const std::string_view where = absl::StripAsciiWhitespace(entry.substr(0, equals));
    const size_t blank = where.rfind(' ');
    if (blank != std::string_view::npos) ruling.symbol = where.substr(0, blank);
    absl::CivilDay day;
    absl::CivilSecond civil;
    if (!absl::ParseLenientCivilTime(where.substr(blank + 1), &civil) || civil.year() < 0 ||
        civil.year() > 9999) {
      return malformed;
    }
    ruling.time = ToTime(civil);
    ruling.whole_day = absl::ParseCivilTime(where.substr(blank + 1), &day);
  }
  if (action == "drop") ruling.action = Ruling::Action::kDrop;
  if (action == "keep") ruling.action = Ruling::Action::kKeep;
  if (action == "drop" || action == "keep" || action == "split") return ruling;
  const std::pair<std::string_view, std::string_view> parts = absl::StrSplit(action, ':');
  double old_shares = 1;
  if (!ruling.time || !absl::SimpleAtod(parts.first, &ruling.ratio) ||
      (!parts.second.empty() && !absl::SimpleAtod(parts.second, &old_shares))) {
    return malformed;
  }
  ruling.ratio /= old_shares;
  constexpr double kLargest = 1e9;
  if (ruling.ratio > 1 / kLargest && ruling.ratio < kLargest) return ruling;
  return malformed;
}

void ApplySplit(double ratio, int row, Bars& bars) {
  for (double& adjustment : std::span(bars.adjustment).subspan(row)) adjustment *= ratio;
  bars.Note("splits that data.jumps states", bars.time[row]);
}

void DropOpen(int row, Bars& bars) {
  for (double* price : {&bars.high[row], &bars.low[row]}) {
    if (std::abs(*price - bars.open[row]) < std::abs(*price - bars.close[row]))
      *price = bars.close[row];
  }
  bars.open[row] = 0;
  bars.Note("bad opens dropped", bars.time[row]);
}

Fault FaultOf(const Bars& bars, const Jump& jump) {
  const int row = jump.rows.begin;
  const std::string where =
      absl::StrCat(bars.symbol, bars.symbol.empty() ? "" : " ", bars.Label(row));
  std::string action = "drop";
  std::string likeness = jump.kind == Jump::Kind::kOpen ? " in the open alone, like a bad quote"
                                                        : " and back at once, like a bad quote";
  if (jump.kind == Jump::Kind::kLasting) {
    const auto [fresh, old, miss] = GuessSplit(bars, jump);
    action = absl::StrFormat("%.4g:%.4g", fresh, old);
    likeness = ", like a raw split of " + action;
  }
  return {bars.time[row],
          absl::StrFormat("%s: %+.0f%%%s", where, 100 * (jump.factor - 1), likeness),
          absl::StrCat(where, "=", action), bars.time[jump.rows.end - 1] - bars.time[row]};
}

// A stated split holds even if it is too small to be noticed, but never where the prices include
// it.
void ApplyStatedSplits(const std::vector<Ruling>& rulings, Bars& bars) {
  for (const Ruling& ruling : rulings) {
    const int row = ruling.ratio > 0 ? bars.RowAt(ruling.time.value_or(0)) : 0;
    if (row == 0 || row == bars.size() || !ruling.Names(bars.time[row])) continue;
    const double move = std::log(bars.AdjustedClose(row) / bars.AdjustedClose(row - 1));
    if (std::abs(move + std::log(ruling.ratio)) < std::abs(move))
      ApplySplit(ruling.ratio, row, bars);
  }
}

// The ruling for the jump's date or, failing that, one for every date that fits its kind.
std::optional<Ruling::Action> ActionOn(const Jump& jump, Time when,
                                       const std::vector<Ruling>& rulings) {
  for (const Ruling& ruling : rulings) {
    if (ruling.Names(when) && ruling.ratio == 0) return ruling.action;
  }
  const auto mend =
      jump.kind == Jump::Kind::kLasting ? Ruling::Action::kSplit : Ruling::Action::kDrop;
  for (const auto action : {mend, Ruling::Action::kKeep}) {
    const auto says_so = [&](const Ruling& ruling) {
      return !ruling.time && ruling.action == action;
    };
    if (std::ranges::any_of(rulings, says_so)) return action;
  }
  return std::nullopt;
}

}  // namespace

absl::Status SettleJumps(const Settings& settings, Bars& bars) {
  std::vector<Ruling> rulings;
  for (const std::string& entry : settings.data_jumps) {
    ABSL_ASSIGN_OR_RETURN(Ruling ruling, ParseRuling(entry));
    if (ruling.IsAbout(bars)) rulings.push_back(std::move(ruling));
  }
  ApplyStatedSplits(rulings, bars);
  std::vector<int> dropped;
  for (int from = 0;
       const std::optional<Jump> jump = NextJump(bars, from, settings.market_point_value > 0);) {
    const int row = jump->rows.begin;
    const std::optional<Ruling::Action> action = ActionOn(*jump, bars.time[row], rulings);
    from = jump->rows.end + (jump->kind == Jump::Kind::kUndone ? 1 : 0);
    if (!action) {
      bars.faults.push_back(FaultOf(bars, *jump));
    } else if (action == Ruling::Action::kKeep) {
      bars.Note("jumps with no sign of news that data.jumps keeps", bars.time[row]);
    } else if (action == Ruling::Action::kSplit) {
      const auto [fresh, old, miss] = GuessSplit(bars, *jump);
      ApplySplit(fresh / old, row, bars);
      from = row + 1;
    } else if (jump->kind == Jump::Kind::kOpen) {
      DropOpen(row, bars);
    } else if (jump->kind == Jump::Kind::kLasting && from < bars.size()) {
      Fault& fault = bars.faults.emplace_back(FaultOf(bars, *jump));
      fault.message += "; dropping this bar would only move the jump to the next";
    } else {
      for (int bad = row; bad < jump->rows.end; ++bad) dropped.push_back(bad);
      bars.Note("bad quotes dropped", bars.time[row]);
    }
  }
  bars.Erase(dropped);
  return absl::OkStatus();
}

UsedFaults& UsedFaults::Add(const Bars& bars, Span span, int history) {
  const Time first = bars.time[std::max(0, span.begin - history)];
  for (const Fault& fault : bars.faults) {
    if (fault.time + fault.length >= first && fault.time <= bars.time[span.end - 1]) {
      faults_.push_back(&fault);
    }
  }
  return *this;
}

absl::Status UsedFaults::Refusal(const Settings& settings) const {
  if (faults_.empty()) return absl::OkStatus();
  constexpr size_t kMostNamed = 500;
  std::string lines;
  Strings entries = settings.data_jumps;
  absl::flat_hash_set<const Fault*> named;
  for (const Fault* fault : faults_) {
    if (fault->jump_entry.empty()) return BadInput(fault->message);
    if (!named.insert(fault).second || named.size() > kMostNamed) continue;
    absl::StrAppend(&lines, "  ", fault->message, "\n");
    entries.push_back(fault->jump_entry);
  }
  if (named.size() > kMostNamed)
    absl::StrAppend(&lines, "  and ", named.size() - kMostNamed, " more\n");
  return BadInput(
      "the prices jump with no sign of news, and no result can be built on that:\n", lines,
      "If that is what happened, add ", SetOption("data.jumps", entries),
      "\nWrite keep for a real move. The word split, drop or keep alone stands for every "
      "date");
}

}  // namespace apex
