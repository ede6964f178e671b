// Stand-ins for the learners of a large cluster, which benchmarks/lead.py sets on a real lead.
// Each of their cores takes a group, waits for as long as training would take while it reports
// progress, and returns untrained networks. The program prints the seconds for which the cores held
// groups, on average, and the seconds from the first group to the end of the run.
#include <atomic>
#include <iostream>
#include <thread>

#include "common/program.h"
#include "common/rpc/role.h"
#include "learner/service/remote_learner.h"
#include "learner/update/group_result.h"
#include "model/ensemble.h"
#include "proto/coordinator.grpc.pb.h"
#include "rl/plan/plan_message.h"

namespace apex {
namespace {

struct Options {
  std::string lead;
  int learners = 1;
  int cores = 1;
  double samples_per_second = 2e6;  // Of one core.
};

proto::Report ResultOf(const Plan& plan, const Group& group) {
  std::vector<TrainedAgent> agents;
  for (const Agent& agent : group) {
    agents.push_back({agent, false, {}, std::vector<EpochRecord>(Epochs(plan.settings))});
    AppendInitialWeights(ShapeOf(plan.settings, plan.features.Width(), agent.side),
                         Random(Purpose::kWeights, {agent.number}), agents.back().snapshots);
  }
  proto::Report report;
  *report.mutable_result()->mutable_agents() = RecordsOf(agents);
  return report;
}

// Returns the time for which it held groups.
absl::Duration Work(const std::shared_ptr<grpc::Channel>& lead, const Workload& workload,
                    uint64_t run, double samples_per_second) {
  for (absl::Duration busy;;) {
    Call call;
    const auto stream = proto::Coordinator::NewStub(lead)->Train(&call);
    proto::Report request;
    request.mutable_request()->set_run(run);
    proto::Task task;
    if (!stream->Write(request) || !stream->Read(&task) || task.has_ending()) return busy;
    const Plan& plan = workload.PlanOf(task.group());
    const Group& group = workload.GroupAt(task.group());
    const int64_t samples =
        std::ssize(group) * Updates(plan.settings) * plan.settings.train_batch_size;
    const absl::Duration training =
        absl::Seconds(static_cast<double>(samples) / samples_per_second);
    for (const absl::Time end = absl::Now() + training; absl::Now() < end;) {
      stream->Write({});
      absl::SleepFor(std::min(absl::Milliseconds(100), end - absl::Now()));
    }
    stream->Write(ResultOf(plan, group));
    if (stream->Finish().ok()) busy += training;
  }
}

absl::Status Run(const Options& options) {
  ABSL_ASSIGN_OR_RETURN(const Role role, Role::Start("learner", {}));
  std::vector<std::shared_ptr<grpc::Channel>> channels(options.learners);
  for (auto& channel : channels) {
    ABSL_ASSIGN_OR_RETURN(channel, role.Connect(options.lead, "lead learner", {}));
  }
  ABSL_ASSIGN_OR_RETURN(const Admission admission, AskToJoin(channels[0]));
  ABSL_ASSIGN_OR_RETURN(const Workload workload, FromProto(admission.workload));

  const absl::Time start = absl::Now();
  const int cores = options.learners * options.cores;
  std::atomic<double> busy = 0;
  std::vector<std::jthread> threads(cores);
  for (int core = 0; core < cores; ++core) {
    threads[core] = std::jthread([&, core] {
      busy += absl::ToDoubleSeconds(Work(channels[core / options.cores], workload,
                                         admission.welcome.run(), options.samples_per_second));
    });
  }
  threads.clear();
  std::cout << busy / cores << ' ' << absl::ToDoubleSeconds(absl::Now() - start) << '\n';
  return absl::OkStatus();
}

ProgramBody Declare(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.add_option("lead", options->lead, "The lead's address")->required();
  app.add_option("learners", options->learners, "How many learners to stand in for");
  app.add_option("cores", options->cores, "The cores of each");
  return [=] { return Run(*options); };
}

}  // namespace
}  // namespace apex

int main(int argc, char** argv) {
  return apex::RunProgram(argc, argv, "Stand-ins for many learners.", apex::Declare);
}
