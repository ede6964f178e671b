#include "experiment/paper/paper.h"

#include <algorithm>
#include <ranges>

#include "common/settings/difference.h"
#include "common/storage/files.h"
#include "common/storage/run_layout.h"
#include "common/text.h"
#include "experiment/continuation.h"
#include "experiment/model_use.h"
#include "experiment/paper/paper_books.h"
#include "experiment/paper/paper_report.h"
#include "experiment/search/search_space.h"
#include "model/q_function.h"

namespace apex {
namespace {

namespace fs = std::filesystem;

// The run's settings, with a test that begins on the same day and has no end.
absl::StatusOr<Settings> OpenEnded(const StoredRun& run, const SettingsLoader& load) {
  ABSL_ASSIGN_OR_RETURN(Settings settings, load(run.settings));
  Settings without_data = settings;
  ABSL_RETURN_IF_ERROR(ApplyToml(PlainToml(run.settings, Names("data")), "the run", without_data));
  if (const auto difference = FirstDifference(run.settings, without_data)) {
    return BadInput(
        "what was tested is what runs on paper, so only settings of data can change, and not to ",
        difference->second);
  }
  std::string begin = settings.split_test.substr(0, settings.split_test.find(':'));
  const bool training_ends = !settings.split_train.empty() && !settings.split_train.ends_with(':');
  if (begin.empty() && !training_ends) {
    absl::CivilSecond first;
    absl::ParseLenientCivilTime(
        run.summary["walks"].at(0).at("train").at("first").get<std::string>(), &first);
    begin = FormatDate(ToTime(first) +
                       (settings.walk_train_days + settings.walk_validation_days) * kDay);
  }
  settings.split_test = begin + ":";
  settings.train_refit = false;
  return settings;
}

class PaperRun {
 public:
  PaperRun(const PaperRequest& request, const StoredRun& run, Settings settings, Journal& journal)
      : request_(request),
        run_(run),
        settings_(std::move(settings)),
        journal_(journal),
        own_walks_(static_cast<int>(run.summary["walks"].size())) {}

  absl::StatusOr<std::string> Run() {
    ABSL_RETURN_IF_ERROR(ReadPrices());
    ABSL_ASSIGN_OR_RETURN(const Span test, TestDates());
    PaperState& state = journal_.state();
    const bool fresh = state.times.empty();
    if (fresh) {
      ABSL_RETURN_IF_ERROR(TakeOver(run_, universe_, test, state));
    }
    const bool unfinished = !request_.closed_early &&
                            std::ranges::any_of(universe_.markets, &Market::last_day_is_short);
    const int first_new = universe_.calendar.RowAt(state.times.back() + 1);
    const Span new_dates{first_new,
                         std::max(first_new, universe_.calendar.size() - (unfinished ? 1 : 0))};
    ABSL_RETURN_IF_ERROR(universe_.CheckDates({&new_dates, 1}));

    const size_t old_notes = state.notes.size();
    ABSL_ASSIGN_OR_RETURN(PaperBooks books,
                          PaperBooks::Open(universe_, {test.begin, new_dates.end}, journal_));
    if (fresh || books.has_news()) {
      ABSL_ASSIGN_OR_RETURN(const std::vector<Course> courses, Decide(books, fresh));
      books.Trade(courses);
      ABSL_RETURN_IF_ERROR(journal_.Commit());
    }
    if (JudgeIfDue(universe_, journal_)) {
      ABSL_RETURN_IF_ERROR(journal_.Commit());
    }

    std::string text = new_dates.size() > 0
                           ? absl::StrCat("Traded ", Describe(universe_.calendar, new_dates), ".\n")
                           : "There are no new bars.\n";
    if (unfinished)
      text +=
          "The last trading day is unfinished, and waits; if the market closed early, add "
          "--closed-early.\n";
    for (const std::string& note : std::span(state.notes).subspan(old_notes))
      text += Printable(note) + ".\n";
    ABSL_ASSIGN_OR_RETURN(const std::string report,
                          WritePaperReport(fs::canonical(run_.folder).filename(), journal_));
    return text + "\n" + report;
  }

 private:
  int WalksWithModels() const {
    return own_walks_ + static_cast<int>(journal_.state().models.size());
  }

  absl::StatusOr<Model> ModelOf(int walk) const {
    return ReadModel(walk < own_walks_
                         ? run_.folder / kModelFile
                         : journal_.folder() / journal_.state().models[walk - own_walks_]);
  }

  absl::Status ReadPrices() {
    ABSL_ASSIGN_OR_RETURN(const std::vector<Try> tries, TriesOf(settings_));
    ABSL_ASSIGN_OR_RETURN(std::vector<Bars> series,
                          ReadSymbols(request_.prices, ReadingFor(tries)));
    if (tries.size() > 1) series_ = series;
    ABSL_ASSIGN_OR_RETURN(const Model latest, ModelOf(WalksWithModels() - 1));
    ABSL_ASSIGN_OR_RETURN(universe_,
                          UniverseForModel(std::move(series), request_.prices, settings_, latest));
    return absl::OkStatus();
  }

  absl::StatusOr<Span> TestDates() const {
    const Bars& calendar = universe_.calendar;
    const Json& look = run_.summary.at("look");
    const auto first = look.at("first").get<Time>();
    const Time reached = journal_.state().times.empty() ? look.at("last").get<Time>()
                                                        : journal_.state().times.back();
    if (calendar.time.front() > first || calendar.time.back() < reached) {
      return BadInput("the prices must run from before the test's start on ", FormatTime(first),
                      " to ", FormatTime(reached), " or later, and these run from ",
                      Describe(calendar, calendar.all()));
    }
    return Span{calendar.RowAt(first), calendar.RowAt(look.at("last").get<Time>() + 1)};
  }

  // For each walk up to the one that decides at the close before `end`, the date on which its test
  // ends.
  absl::StatusOr<Ints> WalkEnds(int end) const {
    const int last_needed = end - 1 + ActionSpace(settings_).lead_rows();
    if (settings_.walk_mode == WalkMode::kSingle) return Ints{last_needed + 1};
    ABSL_ASSIGN_OR_RETURN(const std::vector<Walk> walks,
                          PlanWalks(CalendarAhead(universe_), 0, settings_));
    Ints ends;
    for (const Walk& walk : walks) {
      if (walk.test.begin <= last_needed) ends.push_back(walk.test.end);
    }
    return ends;
  }

  // Whatever an interrupted training has left may be of other prices, so it starts afresh.
  absl::Status Retrain(int walks) {
    PaperState& state = journal_.state();
    const Span due{WalksWithModels(), walks};
    const fs::path name = absl::StrCat("training-", due.begin + 1);
    const fs::path out = journal_.folder() / name;
    const fs::path continuation = journal_.folder() / "continuation.json";
    fs::remove_all(out);
    ABSL_RETURN_IF_ERROR(MakeFolder(journal_.folder()));
    ABSL_RETURN_IF_ERROR(WriteFile(continuation, JsonText(ToJson({due, state.choices}))));
    ABSL_RETURN_IF_ERROR(request_.train(settings_, continuation, out));
    fs::remove(continuation);
    ABSL_ASSIGN_OR_RETURN(const std::string summary, ReadFile(out / kSummaryFile, size_t{1} << 28));
    state.choices = Json::parse(summary).at("choices");
    for (int walk = due.begin; walk < due.end; ++walk)
      state.models.push_back(name / ModelFileOf(walk));
    return absl::OkStatus();
  }

  absl::StatusOr<FeatureSet> FeaturesOf(const Model& model) const {
    if (series_.empty()) return universe_.features();
    ABSL_ASSIGN_OR_RETURN(const Universe own,
                          UniverseForModel(series_, request_.prices, settings_, model));
    return own.features();
  }

  absl::StatusOr<std::vector<Course>> Decide(const PaperBooks& books, bool fresh) {
    const Portfolio& portfolio = books.portfolio();
    ABSL_ASSIGN_OR_RETURN(const Ints ends, WalkEnds(portfolio.dates.end));
    if (std::ssize(ends) > WalksWithModels()) {
      ABSL_RETURN_IF_ERROR(Retrain(static_cast<int>(ends.size())));
    }

    const Rules rules(universe_.settings());
    const int lead = rules.actions.lead_rows();
    std::vector<Course> courses;
    for (size_t i = 0; i < portfolio.sleeves.size(); ++i) {
      const auto& [market, rows, dates] = portfolio.sleeves[i];
      // The test's last intraday decision is taken again, because its day may be the next walk's.
      const int first =
          books.NewRows(i).begin - (fresh || books.NewRows(i).begin == rows.begin ? lead : 0);
      courses.emplace_back(first,
                           lead == 0 && first < rows.end
                               ? StanceOf(books.decided(i), *market, {market->prices, rules}, first)
                               : Stance());
    }
    for (int walk = own_walks_ - 1; walk < std::ssize(ends); ++walk) {
      const auto until = [&](size_t i) {
        const int all = books.NewRows(i).end;
        const int next_walk =
            universe_.RowsOn(*portfolio.sleeves[i].market, {0, ends[walk]}, 0).end;
        return walk + 1 == std::ssize(ends) ? all : std::min(all, next_walk - lead);
      };
      if (std::ranges::none_of(std::views::iota(size_t{0}, courses.size()),
                               [&](size_t i) { return courses[i].next_row() < until(i); }))
        continue;
      ABSL_ASSIGN_OR_RETURN(const Model model, ModelOf(walk));
      ABSL_ASSIGN_OR_RETURN(const FeatureSet features, FeaturesOf(model));
      AdvanceCourses(portfolio, model.ensemble, features, RuleOf(model.settings), until, courses);
    }
    return courses;
  }

  const PaperRequest& request_;
  const StoredRun& run_;
  Settings settings_;
  Journal& journal_;
  int own_walks_;
  Universe universe_;         // With the latest model's features.
  std::vector<Bars> series_;  // Kept only after a search, whose walks may see other features.
};

}  // namespace

absl::StatusOr<std::string> TradeOnPaper(const PaperRequest& request) {
  PrepareComputeThread();
  ABSL_ASSIGN_OR_RETURN(const StoredRun run, StoredRun::Open(request.run));
  if (!fs::exists(request.run / kModelFile)) {
    return BadInput(request.run.string(),
                    " has no model. Only a run of `apex train` or `apex search` can go on");
  }
  ABSL_ASSIGN_OR_RETURN(Settings settings, OpenEnded(run, request.load_settings));
  ABSL_ASSIGN_OR_RETURN(Journal journal, Journal::Open(request.run));
  return PaperRun(request, run, std::move(settings), journal).Run();
}

}  // namespace apex
