// Builds the same observations as Observer does, with tensor calls. A test checks that the two
// agree.
#include <ATen/ops/cat.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/zeros.h>

#include <bit>
#include <deque>

#include "common/tasks.h"
#include "learner/update/feed.h"
#include "learner/update/step_graph.h"

namespace apex {
namespace {

// One sample as it is sent: 32 bits each. The first three are integers, and the rest floats.
enum Field : uint8_t {
  kRow,
  kNextRow,
  kAction,
  kPosition,
  kNextPosition,
  kProfit,
  kNextProfit,
  kReturn,
  kDiscount,
  kImportance,
  kFields
};

class DeviceFeed : public Feed {
 public:
  DeviceFeed(const Plan& plan, const Group& group, DqnUpdate& update)
      : update_(update),
        device_(update.batch().observations.device()),
        agents_(std::ssize(group)),
        size_(plan.settings.train_batch_size),
        account_inputs_(AccountInputs(plan.settings)),
        space_(plan.settings) {
    UploadTable(plan);
    UploadScaling(plan, group);
    const int64_t updates = std::min(plan.settings.train_round_updates, Updates(plan.settings));
    // Each update's samples, then its two rates.
    const int64_t width = agents_ * size_ * kFields + 2;
    staged_ =
        at::zeros({updates, width}, at::TensorOptions(at::kInt).pinned_memory(device_.is_cuda()));
    round_ = at::zeros({updates, width}, at::TensorOptions(at::kInt).device(device_));
    errors_ = at::zeros({updates, agents_, size_}, device_);
    cursor_ = at::zeros({1}, at::TensorOptions(at::kLong).device(device_));
    for (const int tower : {0, 1}) steps_.emplace_back(device_, [this, tower] { Update(tower); });
  }

  void Load(const Round& round) override {
    const auto bits = [](float value) { return std::bit_cast<int32_t>(value); };
    const auto held = [&](int rung) { return bits(static_cast<float>(space_.PositionOf(rung))); };
    auto* const staged = staged_.data_ptr<int32_t>();
    ForEachTask(static_cast<int>(round.rates.size()), agents_ >= kLargeGroup, [&](size_t update) {
      int32_t* out = staged + update * staged_.stride(0);
      for (int64_t agent = 0; agent < agents_; ++agent) {
        const size_t first = (agent * round.rates.size() + update) * size_;
        for (size_t i = first; i < first + size_; ++i) {
          const Transition& t = round.transitions[i];
          out = std::ranges::copy(
                    std::array<int32_t, kFields>{t.row, t.next_row, t.action, held(t.position),
                                                 held(t.next_position), bits(t.open_profit),
                                                 bits(t.next_open_profit), bits(t.n_step_return),
                                                 bits(t.discount), bits(round.importance[i])},
                    out)
                    .out;
        }
      }
      *out++ = bits(round.rates[update].learning_rate);
      *out = bits(round.rates[update].l1);
    });
    round_.copy_(staged_);
    cursor_.zero_();
  }

  void Step(int tower) override { steps_[tower].Run(); }

  const float* Errors() override {
    fetched_ = errors_.cpu();
    return fetched_.const_data_ptr<float>();
  }

 private:
  template <typename T>
  at::Tensor Upload(std::vector<T>& values, at::IntArrayRef sizes) const {
    const at::Tensor here = at::from_blob(values.data(), sizes, c10::CppTypeToScalarType<T>::value);
    return here.to(device_, here.scalar_type(), false, /*copy=*/true);
  }

  void UploadTable(const Plan& plan) {
    const std::vector<FeatureColumn>& columns = plan.features.columns;
    std::vector<float> values;
    std::vector<int64_t> newest(plan.rows() * columns.size());
    std::vector<int64_t> column_of;
    std::vector<int64_t> age_of;
    for (int64_t index = 0; const FeatureColumn& column : columns) {
      for (int row = 0; row < plan.rows(); ++row) {
        newest[row * columns.size() + index] = std::ssize(values) + column.Newest(row);
      }
      values.insert(values.end(), column.values.begin(), column.values.end());
      for (int age = column.length - 1; age >= 0; --age) age_of.push_back(age);
      column_of.resize(age_of.size(), index++);
    }
    values_ = Upload(values, {std::ssize(values)});
    newest_ = Upload(newest, {plan.rows(), std::ssize(columns)});
    column_of_ = Upload(column_of, {std::ssize(column_of)});
    age_of_ = Upload(age_of, {std::ssize(age_of)});
  }

  void UploadScaling(const Plan& plan, const Group& group) {
    std::vector<int> lengths;
    lengths.reserve(plan.features.columns.size());
    for (const FeatureColumn& column : plan.features.columns) lengths.push_back(column.length);
    std::vector<float> offsets;
    std::vector<float> scales;
    for (const Agent& agent : group) {
      const Scaling each = ForEachInput(plan.walks[agent.walk].scaling, lengths, account_inputs_);
      offsets.insert(offsets.end(), each.offsets.begin(), each.offsets.end());
      scales.insert(scales.end(), each.scales.begin(), each.scales.end());
    }
    const int64_t inputs = std::ssize(scales) / agents_;
    offsets_ = Upload(offsets, {agents_, 1, inputs});
    scales_ = Upload(scales, {agents_, 1, inputs});
  }

  void Update(int tower) {
    const Batch& batch = update_.batch();
    const at::Tensor sent = round_.index_select(0, cursor_).squeeze(0);
    const at::Tensor whole = sent.slice(0, 0, -2).view({agents_, size_, kFields}).mT();
    const at::Tensor real = whole.view(at::kFloat);
    // A field of the states, then the field after it for any next states: [agents, rows, 1].
    const int64_t states = batch.observations.size(1) / size_;
    const auto both = [&](const at::Tensor& fields, Field start) {
      return fields.narrow(1, start, states).reshape({agents_, -1, 1});
    };
    const at::Tensor places = newest_.index_select(0, both(whole, kRow).flatten())
                                  .index_select(1, column_of_)
                                  .sub(age_of_);
    std::vector<at::Tensor> inputs = {values_.take(places).view({agents_, states * size_, -1})};
    if (account_inputs_ > 0) inputs.push_back(both(real, kPosition));
    if (account_inputs_ > 1) inputs.push_back(both(real, kProfit));
    batch.observations.copy_(
        at::cat(inputs, 2).sub_(offsets_).mul_(scales_).clamp_(-kInputLimit, kInputLimit));
    batch.actions.copy_(whole.narrow(1, kAction, 1));
    batch.returns.copy_(real.narrow(1, kReturn, 1));
    batch.discounts.copy_(real.narrow(1, kDiscount, 1));
    batch.weights.copy_(real.narrow(1, kImportance, 1));
    batch.learning_rate.copy_(sent.view(at::kFloat).select(0, -2));
    batch.l1.copy_(sent.view(at::kFloat).select(0, -1));
    errors_.index_copy_(0, cursor_, update_.Step(tower).view({1, agents_, size_}));
    cursor_.add_(1);
  }

  DqnUpdate& update_;
  at::Device device_;
  int64_t agents_;
  int64_t size_;  // Of a batch.
  int account_inputs_;
  ActionSpace space_;
  at::Tensor values_;              // The columns, one after another.
  at::Tensor newest_;              // [row, column]: the place of the latest value known.
  at::Tensor column_of_, age_of_;  // For each input from the market.
  at::Tensor offsets_, scales_;    // [agents, 1, inputs]
  at::Tensor staged_, round_;      // On the host, and on the device.
  at::Tensor cursor_;              // The round's next update. It is on the device, for the graph.
  at::Tensor errors_, fetched_;
  std::deque<StepGraph> steps_;  // By tower.
};

}  // namespace

std::unique_ptr<Feed> MakeDeviceFeed(const Plan& plan, const Group& group, DqnUpdate& update) {
  return std::make_unique<DeviceFeed>(plan, group, update);
}

}  // namespace apex
