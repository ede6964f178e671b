// The decoders of the model file and of what roles send each other. Whatever one accepts is then
// used, so that the sanitizers see any read that it should have ruled out.
#include "absl/log/globals.h"
#include "common/finite.h"
#include "common/storage/packed.h"
#include "common/storage/sealed.h"
#include "learner/update/group_result.h"
#include "market/trading/simulator.h"
#include "model/model_file.h"
#include "replay_server/group_replay.h"
#include "rl/plan/plan_message.h"
#include "tests/fuzz/target.h"

namespace apex {
namespace {

constexpr FileKind kModel{"APEXMODL", "model file", 1};
constexpr const char* kTiny =
    "train.method='plain'\n"
    "actor.lanes=1\nactor.steps=3\nreplay.warm_up=0\nreplay.capacity=4\ntrain.batch_size=2\n"
    "train.round_updates=1\ntrain.updates=5\ntrain.lag=1\nnetwork.hidden=[1]\nensemble.seeds=1\n";

std::shared_ptr<const proto::Workload> TinyPlan() {
  Plan plan;
  plan.prices = {std::vector(9, 2.0), std::vector(9, 1.0), std::vector(9, 3.0), {}, {}};
  plan.features.columns = {{"", 2, std::vector<float>(9), {}},
                           {"", 1, std::vector<float>(3), std::vector{0, 0, 0, 1, 1, 1, 2, 2, 2}}};
  WalkData& data = plan.walks.emplace_back(WalkData{{}, {{6, 9}}, {{0, 0, 0}, {1, 1, 1}}, 0.5});
  data.Add({1, 4}, 0.01);
  auto message = std::make_shared<proto::Workload>(ToProto(Workload({plan})));
  message->mutable_plans(0)->set_settings(kTiny);
  return message;
}

// The checksum is made to fit, or nothing would get past it.
void ModelBody(std::string_view input) {
  Require(!DecodeModel(input).ok(), "a file needs its header");
  const absl::StatusOr<Model> model = DecodeModel(absl::StrCat(HeaderFor(kModel, input), input));
  Require(model.ok() || absl::IsInvalidArgument(model.status()), "a refusal is for bad input");
  if (!model.ok()) return;
  FormatTime(model->seen_until + model->bar_interval);
  const absl::StatusOr<Model> again = DecodeModel(*EncodeModel(*model));
  Require(again.ok() && EncodeModel(*again) == EncodeModel(*model), "a model survives a rewrite");
}

void PlanMessage(std::string_view input) {
  const auto message = std::make_shared<proto::Workload>();
  if (!message->ParseFromString(input)) return;
  const absl::StatusOr<Workload> workload = FromProto(message);
  if (!workload.ok()) return;
  const Plan* plan = &workload->plans().back();
  const Rules rules(plan->settings);
  const Simulator simulator(plan->prices, rules);
  for (const WalkData& data : plan->walks) {
    const Observer observer(plan->features, data.scaling, AccountInputs(plan->settings));
    std::vector<float> inputs(observer.size());
    for (const SymbolSpan& symbol : data.symbols) {
      for (int row = symbol.rows.begin; row < symbol.rows.end; ++row) {
        Account account(rules);
        observer.Observe(row, {}, inputs.data());
        simulator.Step(account, 1, row);
        observer.Observe(row + 1, simulator.View(account.stance(), row + 1), inputs.data());
      }
    }
    for (const Span rows : data.validation) observer.Observe(rows.end - 1, {}, inputs.data());
  }
}

proto::SampleRequest TinyRequest() {
  proto::SampleRequest request;
  request.add_agents(0);
  request.set_settings(kTiny);
  request.set_rows(9);
  request.set_actions(3);
  proto::ReplayCheckpoint& checkpoint = *request.mutable_checkpoint();
  checkpoint.set_round(1);
  proto::TableCheckpoint& table = *checkpoint.add_tables();
  table.set_transitions(Pack(std::vector<Transition>(3)));
  table.set_priorities(Pack(std::vector<float>(3, 1)));
  checkpoint.add_drawn(Pack(std::vector<int64_t>{0, 2}));
  return request;
}

proto::Priorities TinyPriorities() {
  proto::Priorities priorities;
  priorities.set_td_errors(Pack(std::vector<float>{1, 2}));
  return priorities;
}

void PlayRound(const proto::SampleRequest& request, const proto::Block& block,
               const proto::Priorities& priorities) {
  const absl::StatusOr<GroupShape> shape = ShapeOf(request);
  if (!shape.ok() || Schedule(shape->settings).TableSize() > 10'000) return;
  GroupTables tables(*shape);
  if (request.has_checkpoint() && !tables.Restore(request.checkpoint()).ok()) return;
  Inbox inbox(*shape, request.checkpoint().round());
  inbox.Add(block).IgnoreError();
  inbox.Add(priorities).IgnoreError();
  if (!inbox.Ready()) return;
  const proto::Batches batches = tables.Play(inbox.Take());
  const auto transitions = Unpack<Transition>(batches.transitions());
  for (const Transition& t : transitions.value()) {
    Require(t.row >= 0 && t.next_row < shape->rows && t.action < shape->actions,
            "a sample lies in the table");
  }
  Require(AllFinite(Unpack<float>(batches.weights()).value()), "importance weights are finite");
}

proto::Block TinyBlock() {
  proto::Block block;
  block.set_transitions(Pack(std::vector<Transition>(3)));
  block.set_td_errors(Pack(std::vector<float>(3, 1)));
  return block;
}

void RequestMessage(std::string_view input) {
  proto::SampleRequest request;
  if (request.ParseFromString(input)) PlayRound(request, TinyBlock(), TinyPriorities());
}

void BlockMessage(std::string_view input) {
  proto::SampleRequest request = TinyRequest();
  request.clear_checkpoint();
  if (proto::Block block; block.ParseFromString(input)) PlayRound(request, block, {});
}

void PrioritiesMessage(std::string_view input) {
  proto::Priorities priorities;
  if (priorities.ParseFromString(input)) PlayRound(TinyRequest(), {}, priorities);
}

void ResultMessage(std::string_view input) {
  static const Plan kPlan = FromProto(TinyPlan())->plans().front();
  proto::GroupResult result;
  if (!result.ParseFromString(input)) return;
  ActorTotals(kPlan.settings).Add(result.actors());
  const auto agents = AgentsOf(result.agents(), kPlan, kPlan.groups[0], 1);
  Require(!agents.ok() || agents->at(0).diverged || agents->at(0).snapshots.size() == 13,
          "a voter has all of its weights");
}

}  // namespace

std::vector<FuzzTarget> FuzzTargets() {
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);  // Protobuf logs each bad string.
  Model model;
  Require(ApplyToml(kTiny, "", model.settings).ok(), "the seeds' settings are sound");
  model.bar_interval = kDay;
  model.seen_until = 1'000'000'000;
  model.columns = {{"return", 3}};
  model.ensemble = {{{0, 0}, {1, 1}}, 1, {{Side::kSwing, {0}, std::vector<float>(13)}}};
  model.holdings = {{"A", {1, 5}}};
  const std::string file = *EncodeModel(model);
  Require(DecodeModel(file).ok() && FromProto(TinyPlan()).ok() &&
              GroupTables(ShapeOf(TinyRequest()).value()).Restore(TinyRequest().checkpoint()).ok(),
          "the seeds are accepted");
  proto::GroupResult result;
  *result.mutable_agents() = RecordsOf({{{}, false, std::vector<float>(13), {{}}}});
  result.add_actors()->set_transitions(1);

  // Bytes that make a number huge, negative, infinite or not a number.
  const Strings words = {"\xff", "\x7f", "\x80\x7f", "\xc0\xff", "\xff\xff\xff\x7f", "\x01", "9"};
  return {{"model", ModelBody, {std::string(Unseal(kModel, file).value())}, words},
          {"plan", PlanMessage, {TinyPlan()->SerializeAsString()}, words},
          {"request", RequestMessage, {TinyRequest().SerializeAsString()}, words},
          {"block", BlockMessage, {TinyBlock().SerializeAsString()}, words},
          {"priorities", PrioritiesMessage, {TinyPriorities().SerializeAsString()}, words},
          {"result", ResultMessage, {result.SerializeAsString()}, words}};
}

}  // namespace apex
