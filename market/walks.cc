#include "market/walks.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"

namespace apex {
namespace {

constexpr int kMinTrainingBars = 30;
constexpr int kMinValidationBars = 5;
constexpr int kMinTestBars = 2;
constexpr size_t kMaxWalks = 10'000;

// From `begin` up to `end`; either may be open.
struct Dates {
  std::optional<Time> begin;
  std::optional<Time> end;
};

// The start of the period that `text` names or, with `after` 1, of the one after it.
template <typename Civil>
std::optional<Time> ParseAs(std::string_view text, int after) {
  Civil civil;
  if (!absl::ParseCivilTime(text, &civil) || civil.year() < 1000 || civil.year() > 9999) {
    return std::nullopt;
  }
  return ToTime(civil + after);
}

absl::StatusOr<Dates> ParseDates(std::string_view text, std::string_view name) {
  if (text.empty()) return Dates{};
  const auto malformed = [&] {
    return BadInput("the ", name, " span must be two dates, as in 2015-01-01:2017-06-30, not ",
                    text);
  };
  const std::vector<std::string_view> sides = absl::StrSplit(text, ':');
  if (sides.size() != 2) return malformed();
  std::array<std::optional<Time>, 2> bounds;
  for (int after = 0; after < 2; ++after) {
    const std::string_view side = absl::StripAsciiWhitespace(sides[after]);
    if (side.empty()) continue;
    bounds[after] = ParseAs<absl::CivilDay>(side, after);
    if (!bounds[after]) bounds[after] = ParseAs<absl::CivilMonth>(side, after);
    if (!bounds[after]) bounds[after] = ParseAs<absl::CivilYear>(side, after);
    if (!bounds[after]) return malformed();
  }
  const auto [begin, end] = bounds;
  if (begin && end && *begin >= *end) {
    return BadInput("the ", name, " span ", text, " is empty: it ends before it begins");
  }
  return Dates{begin, end};
}

Span RowsOf(const Bars& bars, Dates dates) {
  return {dates.begin ? bars.RowAt(*dates.begin) : 0,
          dates.end ? bars.RowAt(*dates.end) : bars.size()};
}

Walk SplitByShare(Span seen, Span test, const Settings& settings) {
  const int split =
      seen.end - static_cast<int>(std::lround(seen.size() * settings.split_validation_share));
  return {{seen.begin, split}, {split, seen.end}, test};
}

absl::Status CheckSizes(const Bars& bars, const Walk& walk, int first_row,
                        const Settings& settings) {
  const int needed = std::max(kMinTrainingBars, settings.actor_steps + 4);
  if (walk.train.size() >= needed && walk.validation.size() >= kMinValidationBars) {
    return absl::OkStatus();
  }
  return BadInput("too few bars before the test on ", FormatTime(bars.time[walk.test.begin]), ": ",
                  std::max(0, walk.train.size()), " to train on and ",
                  std::max(0, walk.validation.size()), " to validate on, where ", needed, " and ",
                  kMinValidationBars, " are needed. The file's first ", first_row,
                  " bars only feed the features; use more history or shorter feature windows");
}

absl::StatusOr<std::vector<Walk>> WalkForward(const Bars& bars, int first_row, Time test_begin,
                                              Span test, const Settings& settings) {
  std::vector<Walk> walks;
  const Time validation_length = settings.walk_validation_days * kDay;
  const Time first_train = test_begin - validation_length - settings.walk_train_days * kDay;
  for (Time moved = 0; bars.RowAt(test_begin + moved) < test.end;
       moved += settings.walk_test_days * kDay) {
    const Time begin = test_begin + moved;
    const auto row_at = [&](Time time) {
      return std::clamp(bars.RowAt(time), first_row, test.end);
    };
    const int train = row_at(first_train + (settings.walk_mode == WalkMode::kRolling ? moved : 0));
    const int validation = row_at(begin - validation_length);
    const Walk walk{{train, validation},
                    {validation, bars.RowAt(begin)},
                    {bars.RowAt(begin), row_at(begin + settings.walk_test_days * kDay)}};
    if (walk.test.size() <= 0) continue;
    ABSL_RETURN_IF_ERROR(CheckSizes(bars, walk, first_row, settings));
    walks.push_back(walk);
    if (walks.size() > kMaxWalks) {
      return BadInput("there would be more than ", kMaxWalks, " walks; raise walk.test_days");
    }
  }
  return walks;
}

}  // namespace

Walk RefitWalk(const Bars& bars, const Walk& last, const Settings& settings) {
  const int end = bars.size();
  if (settings.walk_mode == WalkMode::kSingle)
    return SplitByShare({last.train.begin, end}, {end, end}, settings);
  const int split = end - last.validation.size();
  const bool rolls = settings.walk_mode == WalkMode::kRolling;
  return {{rolls ? split - last.train.size() : last.train.begin, split}, {split, end}, {end, end}};
}

absl::StatusOr<Span> FindSpan(const Bars& bars, std::string_view dates, std::string_view name) {
  ABSL_ASSIGN_OR_RETURN(const Dates parsed, ParseDates(dates, name));
  const Span span = RowsOf(bars, parsed);
  if (span.size() > 0) return span;
  return BadInput("the ", name, " span ", dates, " is empty: the file runs from ",
                  Describe(bars, bars.all()));
}

absl::StatusOr<std::vector<Walk>> PlanWalks(const Bars& bars, int first_row,
                                            const Settings& settings) {
  ABSL_ASSIGN_OR_RETURN(const Dates train_dates, ParseDates(settings.split_train, "training"));
  ABSL_ASSIGN_OR_RETURN(const Dates test_dates, ParseDates(settings.split_test, "test"));
  ABSL_ASSIGN_OR_RETURN(Span train, FindSpan(bars, settings.split_train, "training"));
  ABSL_ASSIGN_OR_RETURN(Span test, FindSpan(bars, settings.split_test, "test"));
  if (first_row >= bars.size()) {
    return BadInput("too few bars: the file has ", bars.size(),
                    ", and the features alone need more");
  }
  if (train.begin >= test.end ||
      (train_dates.end && test_dates.begin && *train_dates.end > *test_dates.begin)) {
    return BadInput("the training span ", settings.split_train, " and the test span ",
                    settings.split_test,
                    train.begin >= test.end ? " are in the wrong order" : " overlap",
                    "; training must end before the test begins");
  }

  const bool single = settings.walk_mode == WalkMode::kSingle;
  const int earliest = std::max(train.begin, first_row);
  std::optional<Time> test_begin = test_dates.begin ? test_dates.begin : train_dates.end;
  if (!test_begin && !single) {
    test_begin = FloorTo(bars.time[earliest], kDay) +
                 (settings.walk_train_days + settings.walk_validation_days) * kDay;
  }
  const double share = settings.split_test_share;
  test.begin = test_begin
                   ? bars.RowAt(*test_begin)
                   : test.end - static_cast<int>(std::lround((test.end - train.begin) * share));
  if (test.size() < kMinTestBars) {
    return BadInput("too few bars to test on: ", std::max(0, test.size()), " where ", kMinTestBars,
                    " are needed", test_begin ? ", from " + FormatTime(*test_begin) : "",
                    ". The file runs from ", Describe(bars, bars.all()));
  }
  if (!single && train_dates.end && train.end < test.begin) {
    return BadInput("each walk trains up to its own test, so the training span ",
                    settings.split_train,
                    " cannot end before the test begins; leave its end empty");
  }
  if (!single && test_begin && earliest < test.begin) {
    return WalkForward(bars, earliest, *test_begin, test, settings);
  }

  const Walk walk = SplitByShare({earliest, std::min(train.end, test.begin)}, test, settings);
  ABSL_RETURN_IF_ERROR(CheckSizes(bars, walk, first_row, settings));
  return std::vector{walk};
}

}  // namespace apex
