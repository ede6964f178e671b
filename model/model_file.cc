#include "model/model_file.h"

#include <algorithm>
#include <array>

#include "common/finite.h"
#include "common/storage/files.h"
#include "common/storage/packed.h"
#include "common/storage/sealed.h"
#include "common/storage/serialize.h"
#include "proto/model.pb.h"

namespace apex {
namespace {

constexpr FileKind kModelFile{"APEXMODL", "model file", 1};

// Each is written even at its default, so a later change of default cannot change a stored model.
constexpr auto kStoredSettings =
    Names("data.adjust", "data.day_start", "data.stamps", "market", "sizing", "features", "network",
          "train.method", "train.updates", "train.epochs", "ensemble");

}  // namespace

std::vector<InputColumn> ColumnsOf(const FeatureTable& features) {
  std::vector<InputColumn> columns;
  columns.reserve(features.columns.size());
  for (const FeatureColumn& column : features.columns)
    columns.push_back({column.name, column.length});
  return columns;
}

int Model::Width() const {
  int width = 0;
  for (const InputColumn& column : columns) width += column.length;
  return width;
}

absl::StatusOr<std::string> EncodeModel(const Model& model) {
  proto::Model message;
  message.set_settings(PlainToml(model.settings, kStoredSettings));
  message.set_bar_interval(model.bar_interval);
  message.set_seen_from(model.seen_from);
  message.set_seen_until(model.seen_until);
  message.set_test_from(model.test_from);
  for (const auto& [symbol, held] : model.holdings) {
    proto::Holding& holding = *message.add_holdings();
    holding.set_symbol(symbol);
    holding.set_time(held.since);
    holding.set_position(held.position);
  }
  message.mutable_next_close_symbols()->Assign(model.next_close_symbols.begin(),
                                               model.next_close_symbols.end());
  const Scaling& scaling = model.ensemble.scaling;
  message.mutable_offsets()->Assign(scaling.offsets.begin(), scaling.offsets.end());
  message.mutable_scales()->Assign(scaling.scales.begin(), scaling.scales.end());
  for (const Panel& panel : model.ensemble.panels) {
    proto::Panel& packed = *message.add_panels();
    packed.set_side(static_cast<int>(panel.side));
    packed.mutable_voters()->Assign(panel.voters.begin(), panel.voters.end());
    packed.set_weights(Pack(panel.weights));
  }
  for (const InputColumn& column : model.columns) {
    proto::InputColumn& packed = *message.add_columns();
    packed.set_name(column.name);
    packed.set_length(column.length);
  }
  ABSL_ASSIGN_OR_RETURN(const std::string body, Serialize(message, "the model"));
  return HeaderFor(kModelFile, body) + body;
}

absl::StatusOr<Model> DecodeModel(std::string_view bytes) {
  ABSL_ASSIGN_OR_RETURN(const std::string_view body, Unseal(kModelFile, bytes));
  proto::Model message;
  if (!message.ParseFromString(body)) return Damaged(kModelFile);
  Model model;
  model.bar_interval = message.bar_interval();
  model.seen_from = message.seen_from();
  model.seen_until = message.seen_until();
  model.test_from = message.test_from();
  for (const proto::Holding& holding : message.holdings()) {
    model.holdings[holding.symbol()] = {holding.has_position() ? holding.position() : 1,
                                        holding.time()};
  }
  model.next_close_symbols = {message.next_close_symbols().begin(),
                              message.next_close_symbols().end()};
  model.ensemble.scaling = {{message.offsets().begin(), message.offsets().end()},
                            {message.scales().begin(), message.scales().end()}};
  model.settings = PlainDefaults();
  ABSL_RETURN_IF_ERROR(ApplyToml(message.settings(), "its settings", model.settings));
  ABSL_RETURN_IF_ERROR(CheckSettings(model.settings));
  const std::vector<Side> sides = SidesOf(model.settings);
  for (const proto::InputColumn& column : message.columns()) {
    if (column.length() < 1 || column.length() > kLongestWindow) return Damaged(kModelFile);
    model.columns.push_back({column.name(), column.length()});
  }
  constexpr Time kFarthest = 10'000 * 366 * kDay;
  const auto near = [](Time time) { return -kFarthest < time && time < kFarthest; };
  if (!std::ranges::all_of(
          std::array{model.bar_interval, model.seen_from, model.seen_until, model.test_from},
          near) ||
      !AllFinite(model.ensemble.scaling.offsets) || !AllFinite(model.ensemble.scaling.scales) ||
      message.panels_size() != std::ssize(sides) ||
      message.scales_size() != message.columns_size() + 1 ||
      message.offsets_size() != message.scales_size()) {
    return Damaged(kModelFile);
  }
  const int seats = model.ensemble.seats = Seats(model.settings);
  for (int i = 0; i < message.panels_size(); ++i) {
    const proto::Panel& packed = message.panels(i);
    const auto& voters = packed.voters();
    absl::StatusOr<std::vector<float>> weights = Unpack<float>(
        packed.weights(), voters.size() * ShapeOf(model.settings, model.Width(), sides[i]).Size());
    if (packed.side() != static_cast<int>(sides[i]) || voters.empty() || !weights.ok() ||
        !std::ranges::all_of(voters, [&](int voter) { return voter >= 0 && voter < seats; }) ||
        !AllFinite(*weights) ||
        std::ranges::adjacent_find(voters, std::greater_equal()) != voters.end()) {
      return Damaged(kModelFile);
    }
    model.ensemble.panels.push_back(
        {sides[i], {voters.begin(), voters.end()}, *std::move(weights)});
  }
  return model;
}

absl::Status WriteModel(const std::filesystem::path& path, const Model& model) {
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, EncodeModel(model));
  return WriteFile(path, bytes);
}

absl::StatusOr<Model> ReadModel(const std::filesystem::path& path) {
  ABSL_ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path, INT32_MAX));
  return Within(path.string(), DecodeModel(bytes));
}

}  // namespace apex
