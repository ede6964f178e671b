// Small things that many tests set up.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "market/synth.h"
#include "rl/plan/plan.h"

namespace apex {

namespace fs = std::filesystem;
using ::testing::HasSubstr;

// The value, or an exception that fails the test with the error's text.
template <typename T>
T Must(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}

#define EXPECT_OK(status) EXPECT_EQ(status, absl::OkStatus())
#define ASSERT_OK(status) ASSERT_EQ(status, absl::OkStatus())

inline absl::Status StatusOf(const absl::Status& status) { return status; }
template <typename T>
absl::Status StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

MATCHER_P(IsBadInput, words, "") {
  const absl::Status status = StatusOf(arg);
  *result_listener << status;
  return absl::IsInvalidArgument(status) && status.message().find(words) != std::string::npos;
}

// A folder that goes away with the test.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  fs::path operator/(const std::string& name) const { return path_ / name; }
  fs::path Write(const std::string& name, const std::string& contents) const;

 private:
  fs::path path_;
};

std::string Contents(const fs::path& path);
fs::path SourcePath(const std::string& name);
fs::path ProgramPath(const std::string& name);

// Vendors' files that the project may not carry. They lie beside some checkouts.
fs::path VendorData(const std::string& name);
#define SKIP_WITHOUT_VENDOR_DATA() \
  if (!fs::exists(VendorData(""))) GTEST_SKIP() << "needs the vendors' files in ../shared/data"

// The plain method's defaults, changed by assignments such as "train.updates=10".
Settings With(const Strings& assignments);

// "2020-01-31" or "2020-01-31T09:30"
Time At(const std::string& text);

// One bar for each weekday from Monday 2020-01-06. Without opens, each is 1% below its close.
Bars WeekdayBars(const std::vector<double>& closes, const std::vector<double>& opens = {});

Bars FirstBars(Bars bars, int count);

// As charting sites export them: each open is the middle of the bar before.
Bars HeikinAshi(Bars bars);

// Resolves the settings for `bars`, and makes their market.
absl::StatusOr<Market> MarketOf(const Bars& bars, const Settings& given);

// One plan for all of the walks, with its groups.
Plan PlanOver(const Universe& universe, const std::vector<Walk>& walks);

// A plan with one walk that trains on all of `bars`.
Plan PlanFor(const Bars& bars, const Settings& settings);

}  // namespace apex
