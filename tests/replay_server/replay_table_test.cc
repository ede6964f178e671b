#include "replay_server/replay_table.h"

#include <cmath>
#include <numeric>

#include "tests/support/fixtures.h"

namespace apex {
namespace {

int FindOne(const SumTree& tree, double mass) {
  int slot = -1;
  tree.Find({&mass, 1}, {&slot, 1});
  return slot;
}

TEST(SumTree, DoesNotDriftInTenMillionUpdatesOverTwelveOrders) {
  constexpr int kSlots = 5000;
  SumTree tree(kSlots);
  Random random(Purpose::kSampling, {1});
  std::vector<int> slots(100);
  std::vector<double> priorities(100);
  std::vector<double> latest(kSlots);
  for (int batch = 0; batch < 100'000; ++batch) {
    for (int i = 0; i < 100; ++i) {
      slots[i] = random.Below(kSlots);
      latest[slots[i]] = priorities[i] = std::pow(10, 12 * random.Uniform() - 6);
    }
    tree.Set(slots, priorities);
  }
  SumTree fresh(kSlots);
  slots.resize(kSlots);
  std::iota(slots.begin(), slots.end(), 0);
  fresh.Set(slots, latest);
  EXPECT_EQ(tree.Total(), fresh.Total());
  EXPECT_NEAR(tree.Total() / std::accumulate(latest.begin(), latest.end(), 0.0), 1, 1e-12);
}

TEST(SumTree, NeverFindsAnEmptySlotAtEitherEnd) {
  for (const int size : {1, 7, 8, 9, 65, 1000}) {
    SumTree tree(size);
    const std::array slots = {size / 3, size / 2};
    tree.Set(slots, std::array{0.1, 1e-9});
    EXPECT_EQ(FindOne(tree, 0), slots[0]);
    EXPECT_EQ(FindOne(tree, tree.Total()), slots[1]);
    tree.Set(std::array{size - 1}, std::array{0.3});
    EXPECT_EQ(FindOne(tree, tree.Total()), size - 1);
  }
}

// Transition i has row i and TD error 1 + i % 7.
void Fill(ReplayTable& table, int first, int end) {
  for (int i = first; i < end; ++i) {
    Transition transition{};
    transition.row = i;
    table.Insert({&transition, 1}, std::array{static_cast<float>(1 + i % 7)});
  }
}

struct Drawn {
  Drawn(ReplayTable& table, int count, int batch = 1)
      : ids(count), transitions(count), weights(count) {
    table.Sample(batch, 0.4, Random(Purpose::kSampling, {5}), {ids, transitions, weights});
  }
  std::vector<int64_t> ids;
  std::vector<Transition> transitions;
  std::vector<float> weights;
};

TEST(ReplayTable, DrawsInProportionFromPartFullAndWrappedTables) {
  for (const auto& [inserted, batch] : {std::pair{61, 1}, {100, 1}, {237, 1}, {237, 50}}) {
    ReplayTable table(100, 0.6, 0.5);
    Fill(table, 0, inserted);
    const int oldest = std::max(0, inserted - 100);
    const Drawn drawn(table, 200'000, batch);
    std::vector<double> counts(inserted);
    for (size_t i = 0; i < drawn.ids.size(); ++i) {
      ASSERT_EQ(drawn.ids[i], drawn.transitions[i].row);
      ASSERT_GE(drawn.ids[i], oldest);
      ++counts.at(drawn.ids[i]);
    }
    double total = 0;
    for (int id = oldest; id < inserted; ++id) total += std::pow(1.5 + id % 7, 0.6);
    double chi_square = 0;
    for (int id = oldest; id < inserted; ++id) {
      const double expected = 200'000 * std::pow(1.5 + id % 7, 0.6) / total;
      chi_square += std::pow(counts[id] - expected, 2) / expected;
    }
    const double freedom = table.size() - 1;
    EXPECT_LT(chi_square, freedom + 4 * std::sqrt(2 * freedom)) << inserted;
  }
}

TEST(ReplayTable, WeightsFallWithPriorityAndAverageOne) {
  ReplayTable table(100, 0.6, 0.5);
  Fill(table, 0, 50);
  const Drawn drawn(table, 640, 64);
  const auto unscaled = [&](int i) {
    return std::pow(1.5 + static_cast<double>(drawn.ids[i] % 7), -0.6 * 0.4);
  };
  for (int i = 0; i < 640; ++i)
    EXPECT_NEAR(drawn.weights[i] / drawn.weights[0], unscaled(i) / unscaled(0), 1e-5);
  EXPECT_NEAR(std::accumulate(drawn.weights.begin(), drawn.weights.end(), 0.0), 640, 1e-2);
}

TEST(ReplayTable, ALatePriorityMissesTheSlotsNewOccupant) {
  ReplayTable table(10, 1, 0.5);
  Fill(table, 0, 10);
  const Drawn early(table, 20);
  Fill(table, 10, 20);
  const Drawn before(table, 100);
  table.Update(early.ids, std::vector<float>(20, 1e6));
  EXPECT_EQ(Drawn(table, 100).ids, before.ids);
  table.Update(std::array<int64_t, 1>{10}, std::array{1e9F});
  EXPECT_THAT(Drawn(table, 100).ids, testing::Each(10));
}

}  // namespace
}  // namespace apex
