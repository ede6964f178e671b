#include "evaluation/looks.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/crc/crc32c.h"
#include "common/files.h"
#include "common/packed.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

constexpr int kProbes = 24;

// Changes, not levels, so that a later download of the same market matches after a split.
double ChangeAt(const Bars& bars, int row) { return bars.close[row] / bars.close[row - 1] - 1; }

bool SameMarket(const Bars& bars, const Json& probes) {
  int balance = 0;
  for (const Json& probe : probes) {
    const auto time = probe.at(0).get<Time>();
    const int row = bars.RowAt(time);
    if (row == 0 || row == bars.size() || bars.time[row] != time) continue;
    const auto change = probe.at(1).get<double>();
    if (change != 0)
      balance += std::abs(ChangeAt(bars, row) - change) <= 0.02 * std::abs(change) ? 1 : -1;
  }
  return balance > 0;
}

bool SharesAMarket(const Portfolio& portfolio, const Json& probes) {
  return std::ranges::any_of(portfolio.sleeves, [&](const Sleeve& sleeve) {
    return std::any_of(probes.begin(), probes.end(),
                       [&](const Json& own) { return SameMarket(sleeve.market->bars, own); });
  });
}

}  // namespace

Json RecordLook(const Portfolio& portfolio, const Tracks& tracks, double sharpe) {
  Json probes = Json::array();
  absl::crc32c_t trades{0};
  for (size_t i = 0; i < tracks.size(); ++i) {
    const Bars& bars = portfolio.sleeves[i].market->bars;
    const Span span = tracks[i]->span;
    Json& own = probes.emplace_back(Json::array());
    for (int row = span.begin + 1; row < span.end; row += 1 + span.size() / kProbes) {
      own.push_back({bars.time[row], ChangeAt(bars, row)});
    }
    trades = absl::ExtendCrc32c(trades, Pack(tracks[i]->position));
  }
  const std::vector<Time>& time = portfolio.universe->calendar.time;
  return {{"first", time[portfolio.dates.begin]},
          {"last", time[portfolio.dates.end - 1]},
          {"trades", static_cast<uint32_t>(trades)},
          {"sharpe", std::isnan(sharpe) ? 0 : sharpe},
          {"probes", probes}};
}

std::vector<double> EarlierLooks(const fs::path& folder, const Portfolio& portfolio,
                                 const Json& look) {
  std::map<Json, double> looks;  // By trades, so that the order of the folders does not matter.
  std::error_code unreadable;
  for (const auto& entry :
       fs::directory_iterator(fs::canonical(folder).parent_path(), unreadable)) {
    const fs::path path = entry.path() / "summary.json";
    if (!fs::is_regular_file(path, unreadable)) continue;
    try {
      const Json other = Json::parse(ReadFile(path, size_t{1} << 28).value_or("")).at("look");
      if (other.at("first") <= look["last"] && other.at("last") >= look["first"] &&
          other.at("trades") != look["trades"] && SharesAMarket(portfolio, other.at("probes"))) {
        const auto sharpe = other.at("sharpe").get<double>();
        double& kept = looks.try_emplace(other.at("trades"), sharpe).first->second;
        kept = std::max(kept, sharpe);
      }
    } catch (const Json::exception&) {  // NOLINT(bugprone-empty-catch): not one of our looks.
    }
  }
  std::vector<double> sharpes;
  sharpes.reserve(looks.size());
  for (const auto& [trades, sharpe] : looks) sharpes.push_back(sharpe);
  return sharpes;
}

}  // namespace apex
