#include <numeric>

#include "model/model_file.h"
#include "model/q_function.h"
#include "tests/support/fixtures.h"

namespace apex {
namespace {

std::vector<double> PlainTower(const NetworkShape& shape, const float* weights,
                               std::vector<double> values) {
  for (size_t layer = 0; layer <= shape.hidden.size(); ++layer) {
    const bool head = layer == shape.hidden.size();
    std::vector<double> next(head ? 1 + shape.actions : shape.hidden[layer]);
    for (double& out : next) {
      for (const double in : values) out += *weights++ * in;
    }
    for (double& out : next) out = head ? out + *weights++ : std::max(0.0, out + *weights++);
    values = next;
  }
  const double mean = std::accumulate(values.begin() + 1, values.end(), 0.0) / shape.actions;
  std::vector<double> q(shape.actions);
  for (int action = 0; action < shape.actions; ++action)
    q[action] = values[0] + values[1 + action] - mean;
  return q;
}

TEST(QFunction, AgreesWithPlainLoops) {
  for (const NetworkShape& shape :
       {NetworkShape{5, {7}, 2, 1}, NetworkShape{4, {16, 9, 3}, 3, 2}}) {
    Random random(Purpose::kWeights, {1});
    std::vector<float> weights;
    for (int network = 0; network < 3; ++network)
      AppendInitialWeights(shape, Random(Purpose::kWeights, {network}), weights);
    QFunction q(shape, 3, 6, QFunction::Inputs::kOwn);
    ASSERT_EQ(q.weights().size(), weights.size());
    q.Evaluate();  // With weights of 0, which it must not keep.
    std::ranges::copy(weights, q.weights().begin());
    std::generate_n(q.input(0, 0), 3 * 6 * shape.inputs, [&] { return 4 * random.Uniform() - 2; });
    q.Evaluate();
    for (int network = 0; network < 3; ++network) {
      for (int row = 0; row < 6; ++row) {
        const std::vector<double> input(q.input(network, row),
                                        q.input(network, row) + shape.inputs);
        const float* own = &weights[network * shape.Size()];
        const std::vector<double> first = PlainTower(shape, own, input);
        const std::vector<double> last =
            PlainTower(shape, own + shape.Size() - shape.TowerSize(), input);
        for (int a = 0; a < shape.actions; ++a)
          EXPECT_NEAR(q.Q(network, row, a), (first[a] + last[a]) / 2, 1e-5);
      }
    }
  }
}

Model SmallModel() {
  Model model{With({"network.hidden=[2]", "ensemble.seeds=2", "split.test=2020:"}),
              kDay,
              1,
              2,
              3,
              {{"return", 3}},
              {{{0, 0}, {1.5, 2.5}}, 2, {{Side::kSwing, {1}, {}}}},
              {{"ACME", {-0.5, 2}}}};
  AppendInitialWeights({4, {2}, 3, 1}, Random(Purpose::kWeights, {}),
                       model.ensemble.panels[0].weights);
  return model;
}

TEST(ModelFile, SurvivesARoundTripWithoutTheRunsDates) {
  const std::string bytes = Must(EncodeModel(SmallModel()));
  const Model read = Must(DecodeModel(bytes));
  EXPECT_EQ(Must(EncodeModel(read)), bytes);
  EXPECT_EQ(read.ensemble.panels[0].weights, SmallModel().ensemble.panels[0].weights);
  EXPECT_EQ(read.settings.split_test, "");
}

TEST(ModelFile, EveryCutAndEveryChangedByteIsRefused) {
  const std::string bytes = Must(EncodeModel(SmallModel()));
  for (size_t i = 0; i < bytes.size(); ++i) {
    std::string changed = bytes;
    changed[i] = static_cast<char>(changed[i] ^ 1);
    EXPECT_THAT(DecodeModel(changed), IsBadInput("model file")) << i;
    EXPECT_THAT(DecodeModel(bytes.substr(0, i)), IsBadInput("model file")) << i;
  }
}

TEST(ModelFile, ANewerFormatAndWeightsThatDoNotFitAreRefused) {
  std::string newer = Must(EncodeModel(SmallModel()));
  newer[8] = 2;
  EXPECT_THAT(DecodeModel(newer), IsBadInput("format 2, newer"));
  Model model = SmallModel();
  model.ensemble.panels[0].weights.pop_back();
  EXPECT_THAT(DecodeModel(Must(EncodeModel(model))), IsBadInput("damaged"));
}

}  // namespace
}  // namespace apex
