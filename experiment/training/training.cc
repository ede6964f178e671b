#include "experiment/training/training.h"

#include "common/log.h"
#include "common/storage/run_layout.h"
#include "experiment/training/training_summary.h"
#include "experiment/training/walk_tester.h"
#include "learner/coordinator/coordinator.h"
#include "learner/update/group_trainer.h"
#include "model/q_function.h"
#include "rl/epsilon.h"

namespace apex {
namespace {

class TrainingRun {
 public:
  TrainingRun(TrainingOptions options, LearnerServer& server, CoordinatorService& service,
              RunFolder& folder)
      : options_(std::move(options)), server_(server), service_(service), folder_(folder) {
    if (options_.prices.empty()) options_.prices = folder_.RecordedPrices();
  }

  absl::Status Run() {
    ABSL_ASSIGN_OR_RETURN(const Settings given, LoadSettings());
    server_.Attend(folder_.id());
    ABSL_ASSIGN_OR_RETURN(std::vector<Bars> series, ReadSymbols(options_.prices, given));
    const SeriesFingerprints fingerprints = FingerprintsOf(series);
    ABSL_RETURN_IF_ERROR(folder_.CheckPrices(fingerprints));
    std::string text = options_.out.string() + " is finished already.\n";
    if (!folder_.finished()) {
      ABSL_ASSIGN_OR_RETURN(const Experiment experiment,
                            PrepareExperiment(std::move(series), given));
      ABSL_ASSIGN_OR_RETURN(const Portfolio portfolio, PortfolioOf(experiment));
      ABSL_RETURN_IF_ERROR(folder_.Begin(options_.prices, fingerprints, given));
      ABSL_ASSIGN_OR_RETURN(WalkTester::Outcome outcome, Train(experiment, portfolio));
      ABSL_ASSIGN_OR_RETURN(text, Write(portfolio, outcome));
    }
    folder_.Finish();
    options_.on_finish(text);
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<Settings> LoadSettings() const {
    Settings base;
    if (folder_.resumed() || options_.prices.empty()) {
      ABSL_ASSIGN_OR_RETURN(base, SettingsToResume(options_.out));
    }
    ABSL_ASSIGN_OR_RETURN(Settings given, options_.load_settings(base));
    ABSL_RETURN_IF_ERROR(folder_.CheckSettings(given));
    ABSL_RETURN_IF_ERROR(CheckDevice(given.train_device));
    // A run that an earlier release began may have idle actors, and must still finish.
    ABSL_RETURN_IF_ERROR(folder_.resumed() ? absl::OkStatus() : CheckEveryActorPlays(given));
    return given;
  }

  void Announce(const Experiment& experiment) const {
    const Settings& settings = experiment.plan->settings;
    const std::string outline = absl::StrCat(
        "agents: ", AgentCount(*experiment.plan), ", walks: ", experiment.walks.size(),
        ", actors: ", settings.train_actors, ", updates per agent: ", Updates(settings));
    Log(absl::StrCat(outline, "; fills: ", experiment.universe.fill_note()));
    options_.on_start((folder_.resumed() ? "Resuming (" : "Starting (") + outline + ")\n");
  }

  // Each walk is tested as soon as its agents are trained.
  absl::StatusOr<WalkTester::Outcome> Train(const Experiment& experiment,
                                            const Portfolio& portfolio) {
    if (folder_.resumed()) {
      server_.restarts().Note("learner");
      ABSL_RETURN_IF_ERROR(folder_.Note(server_.restarts().Take(), absl::ZeroDuration()));
    }
    Announce(experiment);
    WalkTester tester(experiment, portfolio);
    ActorTotals actors(experiment.universe.settings());
    ABSL_ASSIGN_OR_RETURN(const auto queue, GroupQueue::Make(experiment.plan, folder_.store()));
    for (Coordinator groups(server_, service_, experiment.plan, queue, options_.checkpoint_seconds);
         !groups.done();) {
      ABSL_ASSIGN_OR_RETURN(std::optional<GroupOutcome> group, groups.AwaitNext());
      ABSL_RETURN_IF_ERROR(
          folder_.Note(groups.TakeRestarts(), absl::Seconds(options_.checkpoint_seconds)));
      if (!group) continue;
      actors.Add(group->actors);
      for (TrainedAgent& trained : group->agents) {
        ABSL_RETURN_IF_ERROR(tester.Add(std::move(trained)));
      }
    }
    WalkTester::Outcome outcome = std::move(tester).Finish();
    outcome.results.prices = options_.prices;
    DescribeTraining(*experiment.plan, folder_, actors, outcome.results.training);
    return outcome;
  }

  absl::StatusOr<std::string> Write(const Portfolio& portfolio,
                                    const WalkTester::Outcome& outcome) const {
    ABSL_RETURN_IF_ERROR(WriteModel(options_.out / kModelFile, outcome.model));
    if (outcome.refit) {
      ABSL_RETURN_IF_ERROR(WriteModel(options_.out / kRefitFile, *outcome.refit));
    }
    return WriteResults(options_.out, portfolio, outcome.results);
  }

  TrainingOptions options_;
  LearnerServer& server_;
  CoordinatorService& service_;
  RunFolder& folder_;
};

}  // namespace

absl::Status RunTraining(const LearnerOptions& learner_options, TrainingOptions options) {
  ABSL_ASSIGN_OR_RETURN(Role role, Role::Start("learner", learner_options.role));
  PrepareComputeThread();
  absl::StatusOr<RunFolder> folder =
      RunFolder::Open(options.out, options.resume, 2 * HangSeconds(role.patience()));
  // Another run has the folder. The roles at these addresses may be its own, so they are not told
  // to end.
  if (absl::IsAlreadyExists(folder.status())) return folder.status();

  CoordinatorService service;
  LearnerServer server(role, learner_options);
  ABSL_RETURN_IF_ERROR(server.Serve({&service}));
  absl::Status status = folder.status();
  try {
    if (folder.ok()) status = TrainingRun(std::move(options), server, service, *folder).Run();
  } catch (const std::exception& error) {  // The other roles must still be told.
    status = StatusOf(error);
  }
  service.Close(status);
  server.End(status);
  return status;
}

}  // namespace apex
