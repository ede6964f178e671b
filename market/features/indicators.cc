#include "market/features/indicators.h"

#include <cmath>
#include <numeric>
#include <optional>
#include <span>

#include "market/features/ta_function.h"
#include "market/synth.h"

namespace apex {
namespace {

using Series = std::vector<double>;
using Outputs = std::vector<Series>;

// How an output becomes free of the price's level, the volume's, and the file's start.
struct Unit {
  int price_power = 0;
  int volume_power = 0;
  bool price_level = false;  // It stays near the close, as an average does.
  bool running_total = false;
};

Series Relative(Series values, const Unit& unit, const Tape& tape) {
  if (unit.running_total) std::adjacent_difference(values.begin(), values.end(), values.begin());
  const Series volume = MeanVolume(tape);
  for (int row = 0; row < tape.size(); ++row) {
    values[row] /=
        std::pow(tape.close[row], unit.price_power) * std::pow(volume[row], unit.volume_power);
    if (unit.price_level) values[row] -= 1;
  }
  return values;
}

Tape Part(Tape tape, Span span, double price_factor = 1, double volume_factor = 1) {
  for (Series* column : {&tape.open, &tape.high, &tape.low, &tape.close, &tape.volume}) {
    column->resize(span.end);
    column->erase(column->begin(), column->begin() + span.begin);
    for (double& value : *column) value *= column == &tape.volume ? volume_factor : price_factor;
  }
  return tape;
}

double Spread(std::span<const double> values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / count;
  double sum = 0;
  for (const double value : values) sum += std::pow(value - mean, 2);
  return std::sqrt(sum / count);
}

// Tries a function on a made-up market.
class Trial {
 public:
  explicit Trial(const TaFunction& function)
      : function_(function),
        length_(std::max(1000, 12 * function.lookback())),
        tape_(MakeTape(
            Synthesize(
                {.bars = 2 * length_, .volatility = 0.1 / std::sqrt(length_), .overnight = 0.1})
                .bars)),
        whole_(function.Call(tape_)) {}

  absl::StatusOr<Unit> FindUnit(size_t output) const {
    const std::span<const double> values = Sound(whole_[output]);
    if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) {
      return BadInput("it gives values that are not numbers");
    }
    if (!std::ranges::equal(Sound(function_.Call(Part(tape_, {0, length_}))[output]),
                            values.first(length_ - function_.lookback()))) {
      return BadInput("later bars change its earlier values");
    }
    const std::optional<int> price = Power(output, 2, 1);
    const std::optional<int> volume = Power(output, 1, 2);
    if (!price || !volume) return BadInput("its values cannot be compared across price levels");
    Unit unit{*price, *volume};
    const auto near = [](double value, double close) { return std::abs(value / close - 1) < 0.5; };
    unit.price_level = *price == 1 && std::ranges::equal(values, Sound(tape_.close), near);
    unit.running_total = *volume == 1 && !WarmUp(output, unit);
    return unit;
  }

  // The number of rows after which the output no longer depends on where the bars began, if there
  // is such a number.
  std::optional<int> WarmUp(size_t output, const Unit& unit) const {
    constexpr int kStarts = 8;
    constexpr double kTolerance = 0.02;  // In standard deviations of the output.
    const Series whole = Relative(whole_[output], unit, tape_);
    const double tolerance = kTolerance * Spread(std::span(whole).last(length_)) + 1e-9;
    int rows = unit.volume_power == 0 ? 0 : kVolumeWindow - 1;
    for (int i = 0; i < kStarts; ++i) {
      const int start = length_ - i * (length_ / kStarts / 2);
      const Tape late = Part(tape_, {start, start + length_});
      const Series values = Relative(function_.Call(late)[output], unit, late);
      for (int row = rows; row < length_; ++row) {
        if (std::isnan(values[row]) || std::abs(values[row] - whole[start + row]) > tolerance) {
          rows = row + 1;
        }
      }
    }
    return 4 * rows < 3 * length_ ? std::optional(rows) : std::nullopt;
  }

 private:
  std::span<const double> Sound(const Series& values) const {
    return std::span(values).subspan(function_.lookback());
  }

  // The power of two by which the output grows when one of the factors is 2.
  std::optional<int> Power(size_t output, double price_factor, double volume_factor) const {
    const Series scaled =
        function_.Call(Part(tape_, {0, tape_.size()}, price_factor, volume_factor))[output];
    for (const int power : {0, 1, 2, -1}) {
      const auto follows = [&](double after, double before) {
        return std::abs(std::ldexp(after, -power) - before) <= 1e-9 * std::abs(before);
      };
      if (std::ranges::equal(Sound(scaled), Sound(whole_[output]), follows)) return power;
    }
    return std::nullopt;
  }

  const TaFunction& function_;
  int length_;  // Half of the tape's.
  Tape tape_;
  Outputs whole_;
};

absl::Status AddIndicator(const Bars& rows, const Tape& tape, std::string_view text,
                          FeatureTable& table) {
  constexpr int kLongestLookback = 20'000;
  ABSL_ASSIGN_OR_RETURN(const TaFunction function, TaFunction::Parse(text));
  if (function.lookback() > kLongestLookback) {
    return BadInput("it looks back over more than the limit of ", kLongestLookback, " bars");
  }
  ABSL_RETURN_IF_ERROR(CheckNeeds(rows, function.needs(), "it"));
  const Trial trial(function);
  Outputs outputs = function.Call(tape);
  for (size_t i = 0; i < outputs.size(); ++i) {
    ABSL_ASSIGN_OR_RETURN(const Unit unit, trial.FindUnit(i));
    const std::optional<int> warm_up = trial.WarmUp(i, unit);
    if (!warm_up) return BadInput("its values depend on the row at which a file starts");
    const std::string name =
        outputs.size() == 1 ? function.name() : function.name() + "." + function.outputs()[i];
    AddColumn({name, 1, {}, {}, std::max(1, function.lookback()), true},
              Relative(std::move(outputs[i]), unit, tape), *warm_up, table);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status AddIndicators(const Bars& rows, const Settings& settings, FeatureTable& table) {
  if (settings.features_indicators.empty()) return absl::OkStatus();
  const Tape tape = MakeTape(rows);
  for (const std::string& text : settings.features_indicators) {
    ABSL_RETURN_IF_ERROR(Within(absl::StrCat("features.indicators cannot use \"", text, "\""),
                                AddIndicator(rows, tape, text, table)));
  }
  return absl::OkStatus();
}

}  // namespace apex
