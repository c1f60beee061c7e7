#include "server/wire/terms.h"

#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"

namespace holdout {
namespace {

// A call may have a name after a colon.
std::string OnTheCommandLine(absl::string_view term) {
  static const std::map<absl::string_view, absl::string_view> commands = {
      {"AddAnalyst", "analyst add NAME --dataset DATASET"},
      {"AddGrant", "grant add"},
      {"AddScorer", "competition add-scorer"},
      {"AddSessions", "grant add-sessions"},
      {"AddTeams", "team add"},
      {"Check", "check"},
      {"Compare", "compare"},
      {"GetBenchmark", "benchmark show"},
      {"GetBoard", "benchmark board"},
      {"GetDataset", "dataset show"},
      {"GetSampleSubmission", "competition sample"},
      {"ListAnalysts", "analyst list"},
      {"ListBenchmarks", "benchmark list"},
      {"ListCompetitions", "competition list"},
      {"ListDatasets", "dataset list"},
      {"ListIds", "dataset ids"},
      {"ListItems", "benchmark ids"},
      {"ListModelRuns", "runs list"},
      {"ListSessions", "session list"},
      {"ListTeams", "team list"},
      {"Login", "login"},
      {"MakePlan", "plan"},
      {"OpenSession", "session open"},
      {"ReplaceToken", "analyst replace-token"},
      {"ReviseBenchmark", "benchmark revise"},
      {"RankModels", "benchmark rank"},
      {"Run", "run"},
      {"SetRunner", "runner add"},
      {"UpdateCompetition", "competition update"},
      {"TestSubmission", "competition test"}};
  const std::pair<absl::string_view, absl::string_view> call = absl::StrSplit(term, ':');
  if (const auto command = commands.find(call.first); command != commands.end())
    return absl::StrCat("`holdout ", command->second, call.second.empty() ? "" : " ", call.second,
                        "`");
  return FlagOf(term);
}

}  // namespace

std::string FlagOf(absl::string_view term) {
  // A setting that is not listed is its own name.
  static const std::map<absl::string_view, absl::string_view> flags = {
      {"group_column", "group"},
      {"id_column", "id"},
      {"ignored_columns", "ignore"},
      {"late_submissions", "late"},
      {"prediction_columns", "prediction"},
      {"start_time", "start"},
      {"target_columns", "target"},
      {"weight_column", "weight"},
      {"labels", "label"},
      {"max_answers", "answers"},
      {"max_corrections", "corrections"},
      {"max_daily_submissions", "daily"},
      {"max_finals", "finals"},
      {"max_sessions", "sessions"},
      {"max_submissions", "submissions"},
      {"max_teams", "teams"},
      {"own_columns", "with"},
      {"metrics", "metric"},
      {"public_columns", "public-column"},
      {"cluster_column", "cluster"},
      {"quantiles", "quantile"},
      {"segments", "segment"},
      {"target_column", "target"},
      {"types", "type"},
      {"usage_column", "usage"}};
  const auto flag = flags.find(term);
  return "--" + absl::StrReplaceAll(flag == flags.end() ? term : flag->second, {{"_", "-"}});
}

std::string Worded(absl::string_view text, Wording wording) {
  std::string worded;
  for (const absl::string_view piece : absl::StrSplit(text, "⟦")) {
    const std::pair<absl::string_view, absl::string_view> parts =
        absl::StrSplit(piece, absl::MaxSplits("⟧", 1));
    if (piece.data() == text.data()) {
      worded = std::string(piece);
    } else if (wording == Wording::kMarked) {
      absl::StrAppend(&worded, "⟦", parts.first, "|", OnTheCommandLine(parts.first), "⟧",
                      parts.second);
    } else {
      absl::StrAppend(&worded, OnTheCommandLine(parts.first), parts.second);
    }
  }
  return worded;
}

void WordWarnings(google::protobuf::Message& reply, Wording wording) {
  const google::protobuf::Reflection& reflection = *reply.GetReflection();
  for (int place = 0; place < reply.GetDescriptor()->field_count(); ++place) {
    const google::protobuf::FieldDescriptor* field = reply.GetDescriptor()->field(place);
    if (!field->is_repeated()) {
      if (field->message_type() != nullptr && reflection.HasField(reply, field))
        WordWarnings(*reflection.MutableMessage(&reply, field), wording);
    } else if (field->name() == "warnings") {
      for (int i = 0; i < reflection.FieldSize(reply, field); ++i)
        reflection.SetRepeatedString(
            &reply, field, i, Worded(reflection.GetRepeatedString(reply, field, i), wording));
    }
  }
}

}  // namespace holdout
