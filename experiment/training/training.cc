#include "experiment/training/training.h"

#include <iostream>
#include <thread>

#include "common/log.h"
#include "common/storage/files.h"
#include "experiment/training/run_folder.h"
#include "experiment/training/walk_tester.h"
#include "learner/coordinator/coordinator_service.h"
#include "learner/service/worker.h"
#include "learner/update/group_trainer.h"
#include "model/q_function.h"
#include "rl/epsilon.h"
#include "rl/plan/plan_message.h"

namespace apex {
namespace {

Json ActorsJson(const ActorTotals& totals, Json& training) {
  Json actors = Json::array();
  int64_t transitions = 0;
  for (const proto::ActorReport& actor : totals.reports()) {
    transitions += actor.transitions();
    actors.push_back({{"epsilon", actor.epsilon()},
                      {"transitions", actor.transitions()},
                      {"random_actions", actor.random_actions()}});
  }
  training["transitions"] = transitions;
  return actors;
}

class Lead {
 public:
  Lead(TrainingOptions options, LearnerServer& server, CoordinatorService& service,
       RunFolder& folder)
      : options_(std::move(options)), server_(server), service_(service), folder_(folder) {}

  absl::Status Run() {
    Settings base;
    if (folder_.resumed()) {
      if (options_.prices.empty()) options_.prices = folder_.RecordedPrices();
      ABSL_ASSIGN_OR_RETURN(base, folder_.RecordedSettings());
    }
    if (options_.prices.empty()) return BadInput(options_.out.string(), " holds no run to resume");
    ABSL_ASSIGN_OR_RETURN(const Settings given, options_.load_settings(base));
    ABSL_RETURN_IF_ERROR(folder_.CheckSettings(given));
    ABSL_RETURN_IF_ERROR(CheckDevice(given.train_device));
    // A run that an earlier release began may have idle actors, and must still finish.
    ABSL_RETURN_IF_ERROR(folder_.resumed() ? absl::OkStatus() : CheckEveryActorPlays(given));
    server_.Attend(folder_.id());

    ABSL_ASSIGN_OR_RETURN(std::vector<Bars> series, ReadSymbols(options_.prices, given));
    const SeriesFingerprints fingerprints = FingerprintsOf(series);
    ABSL_RETURN_IF_ERROR(folder_.CheckPrices(fingerprints));
    if (folder_.finished()) {
      folder_.Finish();
      std::cout << options_.out.string() << " is finished already.\n" << Signposts(given);
      return absl::OkStatus();
    }
    ABSL_ASSIGN_OR_RETURN(const Experiment experiment, PrepareExperiment(std::move(series), given));
    ABSL_ASSIGN_OR_RETURN(const Portfolio portfolio, PortfolioOf(experiment));
    ABSL_RETURN_IF_ERROR(folder_.Begin(options_.prices, fingerprints, given));
    if (folder_.resumed()) {
      server_.restarts().Note("learner");
      ABSL_RETURN_IF_ERROR(folder_.Note(server_.restarts().Take(), absl::ZeroDuration()));
    }
    const Settings& settings = experiment.plan->settings;
    const std::string outline = absl::StrCat(
        "agents: ", AgentCount(*experiment.plan), ", walks: ", experiment.walks.size(),
        ", actors: ", settings.train_actors, ", updates per agent: ", settings.train_updates);
    ABSL_LOG(INFO) << outline << "; fills: " << experiment.fill;
    std::cerr << (folder_.resumed() ? "Resuming (" : "Starting (") + outline + ")\n";

    WalkTester tester(experiment, portfolio);
    ActorTotals actors(settings);
    ABSL_RETURN_IF_ERROR(Train(experiment.plan, tester, actors));
    ABSL_RETURN_IF_ERROR(Write(experiment, portfolio, std::move(tester).Finish(), actors));
    folder_.Finish();
    return absl::OkStatus();
  }

 private:
  absl::Status Train(const std::shared_ptr<const Plan>& plan, WalkTester& tester,
                     ActorTotals& actors) {
    ABSL_ASSIGN_OR_RETURN(const auto queue, GroupQueue::Make(plan, folder_.store()));
    const auto message = std::make_shared<const proto::Plan>(ToProto(*plan));
    service_.Open({folder_.id(), message, queue, options_.checkpoint_seconds});
    server_.Open(message, plan->settings.train_actors);
    const CoordinatorDialer dial_self = [&](const std::stop_token&) {
      return server_.OwnChannel();
    };
    const std::jthread worker([&](const std::stop_token& stop) {
      try {
        const absl::Status status = RunWorker(*plan, server_, dial_self, stop);
        if (!status.ok()) queue->Close(status);
      } catch (const std::exception& error) {  // A training thread could not be started.
        queue->Close(StatusOf(error));
      }
    });

    for (int group = 0; group < std::ssize(plan->groups);) {
      ABSL_ASSIGN_OR_RETURN(std::optional<GroupOutcome> outcome, queue->AwaitOutcome(group, kTick));
      ABSL_RETURN_IF_ERROR(
          folder_.Note(queue->TakeRestarts(), absl::Seconds(options_.checkpoint_seconds)));
      if (!outcome) continue;
      actors.Add(outcome->actors);
      for (TrainedAgent& trained : outcome->agents) {
        ABSL_RETURN_IF_ERROR(tester.Add(std::move(trained)));
      }
      ++group;
    }
    return absl::OkStatus();
  }

  absl::Status Write(const Experiment& experiment, const Portfolio& portfolio,
                     WalkTester::Outcome outcome, const ActorTotals& actors) {
    auto& [results, model, refit] = outcome;
    ABSL_RETURN_IF_ERROR(WriteModel(options_.out / "model.apex", model));
    if (refit) {
      ABSL_RETURN_IF_ERROR(WriteModel(options_.out / "refit.apex", *refit));
    }
    const Plan& plan = *experiment.plan;
    const Settings& settings = plan.settings;
    results.prices = options_.prices;
    Json training = results.training["training"];
    training.update({{"agents", AgentCount(plan)},
                     {"observation_size", plan.ObserverFor(plan.groups[0][0]).size()},
                     {"learned_samples", LearnedSamples(plan)},
                     {"seconds", folder_.Seconds()},
                     {"restarts", folder_.restarts()}});
    if (settings.market_style == Style::kSwing) {
      training["discount"] = plan.walks[results.walks.size() - 1].discount;
    }
    results.training["actors"] = ActorsJson(actors, training);
    results.training["training"] = training;
    if (settings.split_train.empty() && settings.split_test.empty() &&
        settings.walk_mode == WalkMode::kSingle) {
      results.training["split"] =
          absl::StrCat("no dates were given, so the last ", 100 * settings.split_test_share,
                       "% of the bars is the test; set them with --train and --test");
    }
    ABSL_ASSIGN_OR_RETURN(const std::string text,
                          WriteResults(options_.out, portfolio, settings, results));
    std::cout << text << Signposts(settings);
    return absl::OkStatus();
  }

  std::string Signposts(const Settings& settings) const {
    const auto at = [&](const char* name) { return (options_.out / name).string(); };
    return absl::StrCat("Report:  ", at("report.html"), "\nModel:   ", at("model.apex"), "\n",
                        settings.train_refit ? "Refit:   " + at("refit.apex") +
                                                   " (through the last bar, and untested)\n"
                                             : "");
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
  // The roles at these addresses may be those of the run that has the folder.
  if (absl::IsAlreadyExists(folder.status())) return folder.status();

  CoordinatorService service;
  LearnerServer server(role, learner_options);
  ABSL_RETURN_IF_ERROR(server.Serve({&service}));
  absl::Status status = folder.status();
  try {
    if (folder.ok()) status = Lead(std::move(options), server, service, *folder).Run();
  } catch (const std::exception& error) {  // The other roles must still be told.
    status = StatusOf(error);
  }
  std::cout.flush();
  service.Close(status);
  server.End(status);
  return status;
}

}  // namespace apex
