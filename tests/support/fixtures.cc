#include "tests/support/fixtures.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "common/storage/files.h"

namespace apex {

Scratch::Scratch() {
  std::string name = fs::temp_directory_path() / "apex-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Scratch::Write(const std::string& name, const std::string& contents) const {
  std::ofstream(path_ / name, std::ios::binary) << contents;
  return path_ / name;
}

std::string Contents(const fs::path& path) { return Must(ReadFile(path, size_t{1} << 30)); }
fs::path SourcePath(const std::string& name) { return fs::path(SOURCE_FOLDER) / name; }
fs::path ProgramPath(const std::string& name) { return fs::path(PROGRAM_FOLDER) / name; }
fs::path VendorData(const std::string& name) { return SourcePath("../shared/data") / name; }

Settings With(const Strings& assignments) {
  Settings settings = PlainDefaults();
  for (const std::string& each : assignments) EXPECT_OK(ApplyAssignment(each, settings));
  return settings;
}

Time At(const std::string& text) {
  absl::CivilSecond civil;
  EXPECT_TRUE(absl::ParseLenientCivilTime(text, &civil)) << text;
  return ToTime(civil);
}

Bars WeekdayBars(const std::vector<double>& closes, const std::vector<double>& opens) {
  Bars bars;
  for (int row = 0; row < std::ssize(closes); ++row) {
    const double open = opens.empty() ? 0.99 * closes[row] : opens[row];
    bars.time.push_back(At("2020-01-06") + row / 5 * kWeek + row % 5 * kDay);
    bars.open.push_back(open);
    bars.high.push_back(std::max(open, closes[row]));
    bars.low.push_back(std::min(open, closes[row]));
    bars.close.push_back(closes[row]);
    bars.volume.push_back(1);
    bars.adjustment.push_back(1);
  }
  return bars;
}

Bars HeikinAshi(Bars bars) {
  for (int row = 0; row < bars.size(); ++row) {
    bars.close[row] = (bars.open[row] + bars.high[row] + bars.low[row] + bars.close[row]) / 4;
    if (row > 0) bars.open[row] = (bars.open[row - 1] + bars.close[row - 1]) / 2;
    bars.high[row] = std::max(bars.high[row], bars.open[row]);
    bars.low[row] = std::min(bars.low[row], bars.open[row]);
  }
  return bars;
}

Bars FirstBars(Bars bars, int count) {
  bars.time.resize(count);
  for (auto* column :
       {&bars.open, &bars.high, &bars.low, &bars.close, &bars.volume, &bars.adjustment}) {
    column->resize(count);
  }
  return bars;
}

absl::StatusOr<Market> MarketOf(const Bars& bars, const Settings& given) {
  ABSL_ASSIGN_OR_RETURN(const Settings settings, ResolveSettings(bars, given));
  return MakeMarket(bars, settings);
}

Plan PlanOver(const Universe& universe, const std::vector<Walk>& walks) {
  const Plan whole = Must(MakePlan(universe, universe.features(), walks, 0));
  return PartOf(whole, {0, static_cast<int>(walks.size())}, whole.settings);
}

Plan PlanFor(const Bars& bars, const Settings& settings) {
  const Universe universe = Must(Universe::Make({bars}, settings));
  const int end = universe.calendar.size();
  return PlanOver(universe, {{{universe.FirstDate(), end}, {end, end}, {end, end}}});
}

}  // namespace apex
