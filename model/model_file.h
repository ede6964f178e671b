// model.apex: all that a signal needs. It holds no clock time, no path and nothing from the last
// test span's prices, so equal training gives equal bytes. docs/development.md has the layout.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "common/settings/settings.h"
#include "model/ensemble.h"

namespace apex {

struct InputColumn {
  std::string name;
  int length = 0;

  bool operator==(const InputColumn&) const = default;
};

std::vector<InputColumn> ColumnsOf(const FeatureTable& features);

// A position that is carried from one model to the next.
struct Holding {
  double position = 0;
  Time since = 0;  // The bar at which its side was decided.
};
// By symbol. A model that was trained on one symbol calls it "".
using Holdings = std::map<std::string, Holding>;

struct Model {
  Settings settings;  // Only what signals and back-tests depend on is stored.
  Time bar_interval = 0;
  Time seen_from = 0;  // The first and last bars that it was trained or chosen on.
  Time seen_until = 0;
  Time test_from = 0;
  std::vector<InputColumn> columns;
  Ensemble ensemble;

  Holdings holdings;  // Swing: what earlier walks left the ensemble with.
  // Swing: where market.fill is auto, the symbols whose orders fill at the next close.
  Strings next_close_symbols = {};

  // A refit was trained through the dates of its run's test, and so cannot replay them.
  bool is_refit() const { return test_from <= seen_until; }

  int Width() const;  // Of the columns together.
};

absl::StatusOr<std::string> EncodeModel(const Model& model);
absl::StatusOr<Model> DecodeModel(std::string_view bytes);
absl::Status WriteModel(const std::filesystem::path& path, const Model& model);
absl::StatusOr<Model> ReadModel(const std::filesystem::path& path);

}  // namespace apex
