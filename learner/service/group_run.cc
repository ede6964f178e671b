#include "learner/service/group_run.h"

#include <chrono>
#include <deque>

#include "absl/cleanup/cleanup.h"
#include "common/log.h"
#include "common/machine.h"
#include "common/storage/packed.h"
#include "common/storage/serialize.h"
#include "learner/recipes/validation_loss.h"
#include "learner/update/group_trainer.h"
#include "proto/replay.grpc.pb.h"

namespace apex {
namespace {

using Clock = std::chrono::steady_clock;

constexpr const char* kReplay = "replay server";
constexpr double kReportSeconds = 0.1;

double SecondsSince(Clock::time_point then) {
  return std::chrono::duration<double>(Clock::now() - then).count();
}

struct Series {
  Counter& samples = CounterNamed("apex_learner_samples_total", "Transitions learned from.");
  Counter& updates = CounterNamed("apex_learner_updates_total", "Updates, summed over agents.");
  Counter& diverged = CounterNamed("apex_learner_diverged_agents_total", "Agents that diverged.");
  Gauge& loss = GaugeNamed("apex_learner_loss", "The weighted Huber loss of a recent update.");
  Gauge& td_error = GaugeNamed("apex_learner_td_error", "Its mean absolute TD error.");
  Gauge& q_value = GaugeNamed("apex_learner_q_value", "Its mean Q-value of the actions taken.");
  Gauge& norm = GaugeNamed("apex_learner_gradient_norm", "Its gradient's norm before clipping.");
  Gauge& validation = GaugeNamed("apex_learner_validation_return",
                                 "The validation log return of the latest snapshot.");
  Gauge& age_seconds = GaugeNamed("apex_learner_weight_age_seconds",
                                  "From publishing weights to learning from their experience.");
  Gauge& age_updates = GaugeNamed("apex_learner_weight_age_updates", "The same in updates.");
  Counter& busy = BusySeconds("learner");
  Counter& on_replay = WaitSeconds("learner", "replay");
};

const Series& Metrics() {
  static const Series kSeries;
  return kSeries;
}

class Attempt {
 public:
  Attempt(const proto::Task& task, const GroupLinks& links, const std::stop_token& stop)
      : links_(links),
        plan_(links.workload.PlanOf(task.group())),
        agents_(links.workload.GroupAt(task.group())),
        schedule_(plan_.settings),
        group_(task.group()),
        checkpoint_seconds_(task.checkpoint_seconds()),
        trainer_(plan_, agents_,
                 [this](const Agent& agent, std::span<const float> weights) {
                   const double score = Validate(plan_, agent, weights);
                   Metrics().validation.Set(score);
                   return score;
                 }),
        actors_(plan_.settings),
        sample_call_(stop),
        priority_call_(stop) {}

  Attempt(const Attempt&) = delete;
  Attempt& operator=(const Attempt&) = delete;
  ~Attempt() { links_.server.parameters().Retire(id_, schedule_.rounds()); }

  // `checkpoint` is empty for a start from the beginning.
  absl::Status Open(proto::GroupCheckpoint checkpoint) {
    proto::SampleRequest request;
    if (checkpoint.has_replay()) {
      ABSL_RETURN_IF_ERROR(ValidateCheckpoint(checkpoint, plan_, agents_));
      round_ = checkpoint.replay().round();
      ABSL_RETURN_IF_ERROR(trainer_.Restore(checkpoint.trainer(), round_));
      actors_.Add(checkpoint.actors());
      request.mutable_checkpoint()->Swap(checkpoint.mutable_replay());
      Log(absl::StrCat("group ", group_, " goes on from round ", round_));
    } else {
      for (int i = 0; i < RoundsAhead(); ++i) checkpoint.add_weights(Pack(trainer_.weights()));
    }
    request.set_run(links_.server.run());
    request.set_attempt(id_);
    request.set_group(group_);
    for (const Agent& agent : agents_) request.add_agents(agent.number);
    request.set_settings(PlainToml(plan_.settings, kReplaySettings));
    request.set_rows(plan_.rows());
    request.set_actions(ActionSpace(plan_.settings).ActionCount(agents_.front().side));
    const auto replay = proto::Replay::NewStub(links_.replay);
    links_.stall.Begin(Stall::Doing::kWaiting);
    priorities_ = replay->UpdatePriorities(&priority_call_, &done_);
    samples_ = replay->Sample(&sample_call_, request);
    samples_->WaitForInitialMetadata();  // The tables are open, so what is sent will be kept.

    for (const std::string& weights : checkpoint.weights()) Publish(weights);
    for (int i = 0; i < checkpoint.td_errors_size(); ++i) {
      ABSL_RETURN_IF_ERROR(SendErrors(round_ - schedule_.lag() + i, checkpoint.td_errors(i)));
    }
    return Report({});
  }

  absl::Status Train() {
    for (Stopwatch watch; round_ < schedule_.rounds();) {
      proto::Batches batches;
      links_.stall.Begin(Stall::Doing::kWaiting);
      const bool came = samples_->Read(&batches);
      links_.stall.Begin(Stall::Doing::kTraining);
      if (!came) return BrokenOff(samples_->Finish(), kReplay);
      watch.Lap(Metrics().on_replay);
      ABSL_RETURN_IF_ERROR(TrainRound(batches));
      watch.Lap(Metrics().busy);
    }
    std::vector<TrainedAgent> agents = trainer_.agents();
    if (UsesRecipes(plan_.settings)) AddValidationLosses(plan_, agents);
    proto::Report report;
    *report.mutable_result()->mutable_agents() = RecordsOf(agents);
    *report.mutable_result()->mutable_actors() = actors_.reports();
    Metrics().diverged.Increment(
        static_cast<double>(std::ranges::count(trainer_.agents(), true, &TrainedAgent::diverged)));
    return Report(std::move(report));
  }

 private:
  struct Published {
    std::shared_ptr<const std::string> weights;
    Clock::time_point when;
  };

  int RoundsAhead() const { return std::min(schedule_.lag(), schedule_.rounds() - round_); }

  // Requests the blocks of the first round that has none yet.
  void Publish(std::string weights) {
    const int round = round_ + static_cast<int>(published_.size());
    published_.push_back({std::make_shared<const std::string>(std::move(weights)), Clock::now()});
    links_.server.parameters().Post({group_, id_, round, published_.back().weights, {}},
                                    schedule_.BlocksBefore(round),
                                    schedule_.BlocksBefore(round + 1));
  }

  absl::Status SendErrors(int round, std::string errors) {
    proto::Priorities priorities;
    priorities.set_attempt(id_);
    priorities.set_round(round);
    priorities.set_td_errors(errors);
    unapplied_.push_back(std::move(errors));
    if (round + schedule_.lag() >= schedule_.rounds()) return absl::OkStatus();
    if (round + 1 == round_ && SecondsSince(last_checkpoint_) >= checkpoint_seconds_) {
      priorities.set_wants_checkpoint(true);
      last_checkpoint_ = Clock::now();
    }
    if (priorities_->Write(priorities)) return absl::OkStatus();
    return BrokenOff(priorities_->Finish(), kReplay);
  }

  // The replay server made its part of the checkpoint earlier. The trainer has now reached the same
  // round, and adds its own part.
  absl::Status ReportCheckpoint(proto::ReplayCheckpoint& replay) {
    proto::GroupCheckpoint checkpoint;
    checkpoint.mutable_replay()->Swap(&replay);
    *checkpoint.mutable_trainer() = trainer_.Checkpoint();
    *checkpoint.mutable_actors() = actors_.reports();
    for (const Published& each : published_) checkpoint.add_weights(*each.weights);
    for (const std::string& errors : unapplied_) checkpoint.add_td_errors(errors);
    if (checkpoint.ByteSizeLong() > kLargestCheckpoint) return absl::OkStatus();
    proto::Report report;
    ABSL_ASSIGN_OR_RETURN(*report.mutable_checkpoint(), Serialize(checkpoint, "a checkpoint"));
    return Report(std::move(report));
  }

  absl::Status Report(proto::Report report) {
    last_report_ = Clock::now();
    report.set_rounds(round_);
    return links_.report(report);
  }

  void Measure(size_t samples) const {
    const Series& metrics = Metrics();
    metrics.samples.Increment(static_cast<double>(samples));
    metrics.updates.Increment(static_cast<double>(samples) / plan_.settings.train_batch_size);
    metrics.age_seconds.Set(SecondsSince(published_.front().when));
    metrics.age_updates.Set(schedule_.UpdatesBefore(round_) -
                            schedule_.UpdatesBefore(std::max(0, round_ + 1 - schedule_.lag())));
  }

  absl::Status TrainRound(proto::Batches& batches) {
    if (batches.round() != round_) return absl::DataLossError("batches came out of order");
    if (batches.has_checkpoint()) {
      ABSL_RETURN_IF_ERROR(ReportCheckpoint(*batches.mutable_checkpoint()));
    }
    links_.server.parameters().Retire(id_, round_);
    actors_.Add(batches.reports());
    ABSL_ASSIGN_OR_RETURN(const auto transitions, Unpack<Transition>(batches.transitions()));
    ABSL_ASSIGN_OR_RETURN(const auto importance, Unpack<float>(batches.weights()));
    Measure(transitions.size());
    ABSL_ASSIGN_OR_RETURN(const std::vector<float> errors,
                          trainer_.TrainRound(transitions, importance));
    published_.pop_front();
    if (round_++ >= schedule_.lag()) unapplied_.pop_front();
    if (std::ssize(published_) < RoundsAhead()) Publish(Pack(trainer_.weights()));
    ABSL_RETURN_IF_ERROR(SendErrors(round_ - 1, Pack(errors)));

    if (SecondsSince(last_report_) < kReportSeconds) return absl::OkStatus();
    const UpdateVitals vitals = trainer_.Vitals();
    Metrics().loss.Set(vitals.loss);
    Metrics().td_error.Set(vitals.td_error);
    Metrics().q_value.Set(vitals.q_value);
    Metrics().norm.Set(vitals.gradient_norm);
    return Report({});
  }

  const GroupLinks& links_;
  const Plan& plan_;
  const Group& agents_;
  const Schedule schedule_;
  const int group_;
  const uint64_t id_ = UniqueNumber();
  const double checkpoint_seconds_;
  GroupTrainer trainer_;
  ActorTotals actors_;
  int round_ = 0;                      // The next to train.
  std::deque<Published> published_;    // For that round and those after it.
  std::deque<std::string> unapplied_;  // The TD errors that those rounds apply.
  Clock::time_point last_checkpoint_ = Clock::now();
  Clock::time_point last_report_;

  Call sample_call_;
  Call priority_call_;
  proto::Done done_;
  std::unique_ptr<grpc::ClientWriter<proto::Priorities>> priorities_;
  std::unique_ptr<grpc::ClientReader<proto::Batches>> samples_;
};

}  // namespace

void DeclareTrainingMetrics() { Metrics(); }

absl::Status RunGroup(proto::Task task, const GroupLinks& links, const std::stop_token& stop) {
  proto::GroupCheckpoint checkpoint;
  if (task.group() < 0 || task.group() >= links.workload.groups() ||
      !checkpoint.ParseFromString(std::exchange(*task.mutable_checkpoint(), {}))) {
    return absl::DataLossError("a task does not fit the plan");
  }
  const absl::Cleanup rest = [&] { links.stall.Begin(Stall::Doing::kNothing); };
  Attempt attempt(task, links, stop);
  ABSL_RETURN_IF_ERROR(attempt.Open(std::move(checkpoint)));
  return attempt.Train();
}

}  // namespace apex
