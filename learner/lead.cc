#include "learner/lead.h"

#include <iostream>

#include "absl/cleanup/cleanup.h"
#include "absl/time/clock.h"
#include "common/files.h"
#include "common/log.h"
#include "common/rpc.h"
#include "learner/examiner.h"
#include "learner/group_queue.h"
#include "learner/group_run.h"
#include "learner/progress.h"
#include "model/q_function.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

// `apex train` makes the folder and its logs first.
absl::Status ClaimFolder(const fs::path& out, const Settings& settings) {
  std::error_code error;
  const bool only_logs = fs::is_directory(out / "logs", error) &&
                         std::distance(fs::directory_iterator(out, error), {}) == 1;
  if (!only_logs) {
    ABSL_RETURN_IF_ERROR(MakeOutputFolder(out));
  }
  fs::create_directory(out / "logs", error);
  ABSL_RETURN_IF_ERROR(WriteFile(out / "settings.toml", CommentedToml(settings)));
  return LogToFile(out / "logs" / "learner.log");
}

// Returns the number of actors that were replaced.
absl::StatusOr<int> Train(const Study& study, const LeadOptions& options, Progress& progress,
                          Examiner& examiner) {
  const Plan& plan = study.plan;
  ParameterService parameters(plan, options.replay);
  ABSL_ASSIGN_OR_RETURN(const std::unique_ptr<grpc::Server> server,
                        Serve(options.listen, parameters));
  const absl::Cleanup stop_serving = [&] {
    parameters.Close();
    StopServing(*server);
  };
  ABSL_ASSIGN_OR_RETURN(const auto channel, Connect(options.replay, "replay server"));
  const auto replay = proto::Replay::NewStub(channel);
  const absl::Cleanup finish_replay = [&] {
    parameters.Close();
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(2));
    proto::Done done;
    std::ignore = replay->Finish(&context, {}, &done);  // A server that is gone needs no telling.
  };

  const auto validate = [&](const Agent& agent, std::span<const float> weights) {
    Span span = study.walks[agent.walk].validation;
    span.begin = std::max(span.begin, span.end - plan.settings.train_validation_bars);
    return Validate(study.market, plan, agent, span, weights);
  };
  const GroupLinks links{plan, *replay, parameters, validate,
                         [&](const proto::Batches& batches) { progress.AddRound(batches); }};
  GroupQueue queue(
      static_cast<int>(plan.groups.size()), UsableCores(),
      [&](int group, const std::stop_token& stop) { return RunGroup(group, links, stop); });
  for (size_t group = 0; group < plan.groups.size(); ++group) {
    ABSL_ASSIGN_OR_RETURN(std::vector<TrainedAgent> agents, queue.Next());
    for (TrainedAgent& trained : agents) {
      ABSL_RETURN_IF_ERROR(examiner.Add(std::move(trained)));
    }
  }
  return parameters.Close();
}

std::string DescribeSplit(const Settings& settings) {
  return absl::StrCat("no dates were given, so the last ", 100 * settings.split_test_share,
                      "% of the bars is the test; set them with --train and --test");
}

}  // namespace

absl::Status RunLead(const LeadOptions& options, const Settings& given) {
  const absl::Time start = absl::Now();
  PrepareComputeThread();
  ABSL_RETURN_IF_ERROR(CheckDevice(given.train_device));
  ABSL_ASSIGN_OR_RETURN(const Study study, PrepareStudy(options.prices, given));
  ABSL_RETURN_IF_ERROR(ClaimFolder(options.out, given));
  const Plan& plan = study.plan;
  const Settings& settings = plan.settings;
  int agents = 0;
  for (const Group& group : plan.groups) agents += static_cast<int>(group.size());
  const std::string outline = absl::StrCat("agents: ", agents, ", walks: ", study.walks.size(),
                                           ", actors: ", settings.train_actors,
                                           ", updates per agent: ", settings.train_updates);
  ABSL_LOG(INFO) << outline << "; fills: " << study.fill;
  std::cerr << "Starting (" + outline + ")\n";

  Progress progress(settings, agents);
  Examiner examiner(study);
  ABSL_ASSIGN_OR_RETURN(const int restarts, Train(study, options, progress, examiner));
  auto [results, model, refit] = std::move(examiner).Finish();
  ABSL_RETURN_IF_ERROR(WriteFile(options.out / "model.apex", EncodeModel(model)));
  if (refit) {
    ABSL_RETURN_IF_ERROR(WriteFile(options.out / "refit.apex", EncodeModel(*refit)));
  }

  results.training["training"].update(
      {{"agents", agents},
       {"observation_size", plan.ObserverFor(plan.groups[0][0]).size()},
       {"seconds", absl::ToDoubleSeconds(absl::Now() - start)},
       {"restarts", restarts}});
  if (settings.market_style == Style::kSwing) {
    results.training["training"]["discount"] = plan.courses[results.walks.size() - 1].discount;
  }
  progress.Report(results.training);
  if (settings.split_train.empty() && settings.split_test.empty() &&
      settings.walk_mode == WalkMode::kSingle) {
    results.training["split"] = DescribeSplit(settings);
  }
  ABSL_ASSIGN_OR_RETURN(const std::string text,
                        WriteResults(options.out, study.market, settings, results));
  std::cout << text << "Report:  " << (options.out / "report.html").string()
            << "\nModel:   " << (options.out / "model.apex").string() << '\n';
  if (refit) {
    std::cout << "Refit:   " << (options.out / "refit.apex").string()
              << " (through the last bar; use this one for signals)\n";
  }
  ABSL_LOG(INFO) << "the run is over";
  return absl::OkStatus();
}

}  // namespace apex
