#include "experiment/training/training.h"

#include <malloc.h>

#include "common/log.h"
#include "common/storage/files.h"
#include "common/storage/run_layout.h"
#include "experiment/training/model_maker.h"
#include "experiment/training/run_folder.h"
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
    ABSL_ASSIGN_OR_RETURN(std::vector<Try> tries, TriesOf(given));
    ABSL_ASSIGN_OR_RETURN(std::vector<Bars> series,
                          ReadSymbols(options_.prices, ReadingFor(tries)));
    const SeriesFingerprints fingerprints = FingerprintsOf(series);
    ABSL_RETURN_IF_ERROR(folder_.CheckPrices(fingerprints));
    std::string text = options_.out.string() + " is finished already.\n";
    if (!folder_.finished()) {
      std::optional<Continuation> continuation;
      if (!options_.continuation.empty()) {
        ABSL_ASSIGN_OR_RETURN(continuation, ReadContinuation(options_.continuation));
      }
      for (Try& each : tries) {
        if (folder_.group_size()) each.settings.train_group_size = folder_.group_size();
      }
      ABSL_ASSIGN_OR_RETURN(
          const Experiment experiment,
          PrepareExperiment(std::move(series), std::move(tries),
                            continuation ? std::optional(continuation->walks) : std::nullopt));
      const auto begin = [&] {
        return folder_.Begin(options_.prices, fingerprints, given,
                             GroupSize(experiment.workload->settings()));
      };
      ABSL_ASSIGN_OR_RETURN(text, continuation ? Continue(experiment, continuation->choices, begin)
                                               : TrainAndTest(experiment, begin));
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
    const Plan& last = experiment.workload->plans().back();
    const std::string outline = absl::StrCat(
        experiment.searches() ? absl::StrCat("tries: ", experiment.tries.size(), ", ") : "",
        "agents: ", last.agents() / last.walks.size() * experiment.trained.size(),
        experiment.searches() ? " each" : "", ", walks: ", experiment.trained.size(),
        ", actors: ", last.settings.train_actors, ", updates per agent: ", Updates(last.settings));
    Log(absl::StrCat(outline, "; fills: ", experiment.universe.fill_note()));
    options_.on_start((folder_.resumed() ? "Resuming (" : "Starting (") + outline + ")\n");
  }

  // Hands each walk to `use` as soon as it is trained. `earlier` are the choices of any walks
  // before these. Returns the summary's entries on the work as a whole.
  absl::StatusOr<Json> Train(const Experiment& experiment, const Json& earlier,
                             absl::FunctionRef<absl::Status(int, const TrainedWalk&, Model)> use) {
    if (folder_.resumed()) {
      server_.restarts().Note("learner");
      ABSL_RETURN_IF_ERROR(folder_.Note(server_.restarts().Take(), absl::ZeroDuration()));
    }
    Announce(experiment);
    malloc_trim(0);  // Gives back what reading the prices needed.
    const auto queue = std::make_shared<GroupQueue>(experiment.workload, folder_.store(),
                                                    ExpectedSamples(experiment));
    WalkTrainer trainer(experiment, *queue, earlier.value("scores", Doubles()), [&] {
      return folder_.Note(queue->TakeRestarts(), absl::Seconds(options_.checkpoint_seconds));
    });
    ABSL_RETURN_IF_ERROR(trainer.Start());
    const Coordinator coordinator(server_, service_, experiment.message, queue,
                                  options_.checkpoint_seconds);
    Json summary;
    ModelMaker maker(experiment, earlier.value("rules", Json()));
    for (int walk = experiment.trained.begin; walk < experiment.trained.end; ++walk) {
      ABSL_ASSIGN_OR_RETURN(const TrainedWalk trained, trainer.Take(walk));
      ABSL_RETURN_IF_ERROR(use(walk, trained, maker.Make(walk, trained)));
      if (walk + (experiment.settings().train_refit ? 2 : 1) != experiment.trained.end) continue;
      if (experiment.searches()) summary["search"] = trainer.scoreboard().Describe(trained.chosen);
      if (experiment.settings().walk_mode == WalkMode::kSingle) continue;
      summary["choices"] = {{"rules", maker.Evidence()}, {"scores", trainer.scoreboard().sums()}};
    }
    DescribeWork(experiment, trainer, summary);
    summary["training"].update({{"seconds", folder_.Seconds()}, {"restarts", folder_.restarts()}});
    return summary;
  }

  absl::StatusOr<std::string> TrainAndTest(const Experiment& experiment,
                                           absl::FunctionRef<absl::Status()> begin) {
    ABSL_ASSIGN_OR_RETURN(const Portfolio portfolio, PortfolioOf(experiment));
    ABSL_RETURN_IF_ERROR(begin());
    WalkTester tester(experiment, portfolio);
    const auto test = [&](int walk, const TrainedWalk& trained, Model model) {
      tester.Add(walk, trained, std::move(model));
      return absl::OkStatus();
    };
    ABSL_ASSIGN_OR_RETURN(const Json work, Train(experiment, Json::object(), test));
    WalkTester::Outcome outcome = std::move(tester).Finish();
    outcome.results.prices = options_.prices;
    outcome.results.training.update(work, true);

    ABSL_RETURN_IF_ERROR(WriteModel(options_.out / kModelFile, outcome.model));
    if (outcome.refit) {
      ABSL_RETURN_IF_ERROR(WriteModel(options_.out / kRefitFile, *outcome.refit));
    }
    return WriteResults(options_.out, portfolio, outcome.results);
  }

  absl::StatusOr<std::string> Continue(const Experiment& experiment, const Json& choices,
                                       absl::FunctionRef<absl::Status()> begin) {
    ABSL_RETURN_IF_ERROR(begin());
    const auto write = [&](int walk, const TrainedWalk&, const Model& model) {
      return WriteModel(options_.out / ModelFileOf(walk), model);
    };
    ABSL_ASSIGN_OR_RETURN(const Json work, Train(experiment, choices, write));
    ABSL_RETURN_IF_ERROR(WriteFile(options_.out / kSummaryFile, JsonText(work)));
    return "";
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
