// One of TA-Lib's functions with its parameters, called through the library's abstract interface.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "market/features/series.h"

struct TA_FuncInfo;  // NOLINT(readability-identifier-naming)

namespace apex {

class TaFunction {
 public:
  // "RSI", "rsi(14)" or "BBANDS(20, 2, 2, EMA)". Parameters that are left out have their defaults.
  static absl::StatusOr<TaFunction> Parse(std::string_view text);

  // With every parameter: "MACD(12,26,9)".
  const std::string& name() const { return name_; }
  const Strings& outputs() const { return outputs_; }
  Needs needs() const { return needs_; }

  // The rows before the first that has a value.
  int lookback() const { return lookback_; }

  // For each output, a value for every row; NaN before the lookback.
  std::vector<std::vector<double>> Call(const Tape& tape) const;

 private:
  absl::Status ReadInputs();
  absl::Status ReadParameters(std::string_view text);

  const TA_FuncInfo* info_ = nullptr;
  std::vector<double> parameters_;
  std::string name_;
  Strings outputs_;
  Needs needs_;
  int lookback_ = 0;
};

}  // namespace apex
