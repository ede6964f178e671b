#include "market/features/leaks.h"

#include <cmath>
#include <numeric>

#include "absl/strings/str_format.h"
#include "market/features/rank_agreement.h"
#include "market/features/series.h"

namespace apex {
namespace {

using Series = std::vector<double>;

// A way of looking at the column, as ranks.
struct View {
  const char* words;
  std::vector<float> ranks;
};

// The correlation with the return over `bars` of a predictor that keeps its value for so long, and
// has `limit` with each of them. The cap leaves room below a bare sign's 0.87.
double LimitOver(double bars, double limit) {
  const double lasting = limit * std::sqrt(bars / (1 + limit * limit * (bars - 1)));
  return std::min(lasting, std::max(limit, 0.75));
}

Series Changes(const Series& values) {
  Series changes(values.size());
  std::adjacent_difference(values.begin(), values.end(), changes.begin());
  changes.front() = NAN;
  return changes;
}

// Compares the column's values on some of the rows with the returns that follow those rows.
class Examination {
 public:
  Examination(const Bars& bars, const Tape& tape, const Series& values, std::vector<int> rows,
              double limit)
      : bars_(bars), tape_(tape), rows_(std::move(rows)), limit_(limit) {
    const Series level = Gather([&](int row) { return values[row]; });
    // A future price shows in the column's ratio to the close. A return over many bars shows its
    // last bar in the column's change, and a centred average shows it in the change of that change.
    views_ = {{"its value", Ranks(level)},
              {"its ratio to the close",
               Ranks(Gather([&](int row) { return Rounded(values[row] / bars.close[row]); }))},
              {"its change", Ranks(Changes(level))},
              {"the change in its change", Ranks(Changes(Changes(level)))}};
  }

  std::optional<std::string> AgainstNextBars() const {
    const auto with = [&](std::string_view what, double limit, int overlap, auto value) {
      const auto known = [&](int row) { return row + overlap < tape_.size() ? value(row) : NAN; };
      return Compare(Ranks(Gather(known)), 0, what, limit, overlap);
    };
    const Series& close = tape_.close;
    const Series& open = tape_.open;
    for (const int bars : {1, 2, 3, 5, 10, 20, 40}) {
      const std::string what =
          bars == 1 ? "the next return" : absl::StrCat("the return over the next ", bars, " bars");
      const auto change = [&](int row) { return close[row + bars] / close[row]; };
      if (auto leak = with(what, LimitOver(bars, limit_), bars, change)) return leak;
    }
    const auto body = [&](int row) { return close[row + 1] / open[row + 1]; };
    if (auto leak = with("the next bar's move from open to close", limit_, 1, body)) return leak;
    const auto gap = [&](int row) { return Rounded(open[row + 1] / close[row]); };
    if (auto leak = with("the gap to the next open", limit_, 1, gap)) return leak;
    // A move's size is far easier to foresee than its direction.
    const auto size = [&](int row) { return std::abs(close[row + 1] / close[row] - 1); };
    return with("the size of the next return", std::max(limit_, 0.9), 1, size);
  }

  // Against single returns from one of the rows to the next, up to `farthest` of them ahead.
  std::optional<std::string> AgainstSteps(std::string_view step, int farthest) const {
    const int count = static_cast<int>(rows_.size());
    const double bars = static_cast<double>(rows_.back() - rows_.front() + 1) / count;
    const std::vector<float> returns =
        Ranks(Changes(Gather([&](int row) { return std::log(tape_.close[row]); })));
    for (int ahead = 1; ahead <= std::min(farthest, count - 1); ++ahead) {
      const std::string what =
          absl::StrCat("the return ", ahead, " ", step, ahead > 1 ? "s" : "", " ahead");
      if (auto leak = Compare(returns, ahead, what, LimitOver(bars, limit_), 1)) return leak;
    }
    return std::nullopt;
  }

 private:
  // A ratio that is 1 but for rounding must not be ranked by that rounding.
  static double Rounded(double ratio) { return static_cast<float>(ratio); }

  Series Gather(auto value_at) const {
    Series values(rows_.size());
    std::ranges::transform(rows_, values.begin(), value_at);
    return values;
  }

  std::optional<std::string> Compare(std::span<const float> later, int shift, std::string_view what,
                                     double limit, int overlap) const {
    later = later.subspan(shift);
    for (const View& view : views_) {
      const auto found =
          FindAgreement(std::span(view.ranks).first(later.size()), later, limit, overlap);
      if (!found) continue;
      return absl::StrFormat(
          "from %s, %s has a rank correlation of %.2f with %s",
          Describe(bars_, {rows_[found->span.begin], rows_[found->span.end - 1] + 1}), view.words,
          found->correlation, what);
    }
    return std::nullopt;
  }

  const Bars& bars_;
  const Tape& tape_;
  std::vector<int> rows_;
  double limit_;
  std::vector<View> views_;
};

}  // namespace

std::optional<std::string> FindLeak(const Bars& rows, const std::vector<Time>& starts,
                                    const Series& values, int first, double limit) {
  if (limit >= 1) return std::nullopt;
  const Tape tape = MakeTape(rows);
  const int count = rows.size() - first;
  // The rows are chosen from past values alone, or the choice itself would create a correlation.
  const auto rows_where = [&](auto holds) {
    std::vector<int> chosen = {first};
    for (int row = first + 1; row < rows.size(); ++row) {
      if (holds(row)) chosen.push_back(row);
    }
    return chosen;
  };

  const Examination all(rows, tape, values, rows_where([](int) { return true; }), limit);
  if (auto leak = all.AgainstNextBars()) return leak;
  // A year of days, unless the file is so long that this would take seconds.
  if (auto leak = all.AgainstSteps("bar", std::clamp(50'000'000 / count, 20, 260))) return leak;

  // A leak on a few rows is diluted by the blanks or zeros between them.
  std::vector<int> news =
      rows_where([&](int row) { return values[row] != values[row - 1] && values[row] != 0; });
  if (10 * std::ssize(news) < 9L * count) {
    if (auto leak = Examination(rows, tape, values, std::move(news), limit).AgainstNextBars()) {
      return leak;
    }
  }

  // A figure for a whole day, week or month, joined to the rows from that period's start.
  using Period = std::pair<const char*, Time (*)(Time)>;
  for (const auto& [name, period] :
       {Period{"day", [](Time time) { return FloorTo(time, kDay); }},
        Period{"week", [](Time time) { return FloorTo(time, kDay) - Weekday(time) * kDay; }},
        Period{"month", [](Time time) { return ToTime(absl::CivilMonth(ToCivil(time))); }}}) {
    std::vector<int> firsts =
        rows_where([&](int row) { return period(starts[row]) != period(starts[row - 1]); });
    if (2 * std::ssize(firsts) > count) continue;
    if (auto leak =
            Examination(rows, tape, values, std::move(firsts), limit).AgainstSteps(name, 2)) {
      return leak;
    }
  }
  return std::nullopt;
}

}  // namespace apex
