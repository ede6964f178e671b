#include "evaluation/explanation/wishes.h"

#include <algorithm>
#include <ranges>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"

namespace apex {
namespace {

constexpr int kChunkRows = 64;

std::string NameOfInput(const InputColumn& column, int age, const Settings& settings) {
  const std::string& name = column.name;
  if (std::ranges::count(settings.features_columns, name) > 0) return name;
  const std::string_view bar = settings.market_style == Style::kSwing ? "bar" : "day";
  const auto ago = [&](std::string_view what, std::string_view unit) {
    return absl::StrCat(what, " ", age, " ", unit, age == 1 ? "" : "s", " ago");
  };
  if (name == "hours" || name == "days" || name == "weeks") {
    return ago("move from open to close", std::string_view(name).substr(0, name.size() - 1));
  }
  // Indicators are in capitals, and keep their names.
  if (absl::ascii_isupper(name.front())) return name;
  const std::string words = absl::StrReplaceAll(name, {{"_", " "}});
  if (name.find("_over_") != std::string::npos) return absl::StrCat(words, " ", bar, "s");
  const bool series =
      name == "return" || name == "range" || name == "close_in_range" || name == "volume";
  return series ? ago(words, bar) : words;
}

}  // namespace

Wishes::Wishes(const Model& model) : width_(model.Width() + AccountInputs(model.settings)) {
  const ActionSpace actions(model.settings);
  for (const Panel& panel : model.ensemble.panels) {
    // A good agent may have several seats, and is evaluated once.
    const NetworkShape shape = ShapeOf(model.settings, model.Width(), panel.side);
    Voters& voters = sides_.emplace_back();
    std::vector<float> distinct;
    for (size_t voter = 0; voter < panel.voters.size(); ++voter) {
      const auto own = std::span(panel.weights).subspan(voter * shape.Size(), shape.Size());
      if (distinct.empty() || !std::ranges::equal(own, std::span(distinct).last(own.size()))) {
        distinct.insert(distinct.end(), own.begin(), own.end());
        voters.shares.push_back(0);
      }
      voters.shares.back() += 1;
    }
    voters.q = std::make_unique<QFunction>(shape, static_cast<int>(voters.shares.size()),
                                           kChunkRows, QFunction::Inputs::kShared);
    std::ranges::copy(distinct, voters.q->weights().begin());

    const auto position = [&](int action) {
      return actions.PositionOf(actions.TargetOf(panel.side, action, 0));
    };
    const auto [lowest, highest] =
        std::ranges::minmax(std::views::iota(0, shape.actions), {}, position);
    voters.lowest = lowest;
    voters.highest = highest;
    const double whole = (position(highest) - position(lowest)) *
                         static_cast<double>(panel.voters.size() * model.ensemble.panels.size());
    for (float& share : voters.shares) share /= static_cast<float>(whole);
  }
}

std::vector<float> Wishes::Of(std::span<const float> observations) {
  const auto rows = static_cast<int>(observations.size() / width_);
  std::vector<float> wishes(rows);
  for (auto& [q, shares, highest, lowest] : sides_) {
    for (int first = 0; first < rows; first += kChunkRows) {
      const int count = std::min(kChunkRows, rows - first);
      for (int i = 0; i < count; ++i) {
        std::ranges::copy(observations.subspan(static_cast<size_t>(first + i) * width_, width_),
                          q->input(0, i));
      }
      q->Evaluate();
      for (int network = 0; network < std::ssize(shares); ++network) {
        for (int i = 0; i < count; ++i)
          wishes[first + i] +=
              shares[network] * (q->Q(network, i, highest) - q->Q(network, i, lowest));
      }
    }
  }
  return wishes;
}

Strings InputNames(const Model& model) {
  Strings names;
  for (const InputColumn& column : model.columns) {
    for (int age = column.length; age > 0; --age)
      names.push_back(NameOfInput(column, age, model.settings));
  }
  if (AccountInputs(model.settings) > 0) names.emplace_back("position");
  if (AccountInputs(model.settings) > 1) names.emplace_back("open profit");
  return names;
}

}  // namespace apex
