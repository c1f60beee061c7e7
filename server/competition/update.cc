#include "server/competition/update.h"

#include <google/protobuf/util/field_mask_util.h>

#include "absl/algorithm/container.h"
#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/timestamp.h"
#include "server/base/problem.h"
#include "server/competition/board/views.h"
#include "server/competition/changes.h"
#include "server/competition/rules.h"
#include "server/competition/teams/top_up.h"
#include "server/store/drafts.h"
#include "server/team_guard/team_guard.h"

namespace holdout {
namespace {

using google::protobuf::util::FieldMaskUtil;

// What teams are told when a field has changed. It is empty for one that cannot change.
std::string NewsOf(const std::string& field, const v1::Rules& rules) {
  const auto when = [&](bool set, const google::protobuf::Timestamp& time) {
    return set ? "is now " + Moment(FromTimestamp(time), ZoneOf(rules)) + "." : "was removed.";
  };
  const auto limit = [](bool set, auto number) {
    return set ? absl::StrCat("is now ", number, ".") : "was removed.";
  };
  const std::map<std::string, std::string> news = {
      {"title", "The title was changed."},
      {"description", "The description was changed."},
      {"start_time", "The start " + when(rules.has_start_time(), rules.start_time())},
      {"deadline", "The deadline " + when(rules.has_deadline(), rules.deadline())},
      {"time_zone", "Days now start at midnight in " + ZoneOf(rules).name() + "."},
      {"join_code",
       rules.join_code().empty() ? "Joining was closed." : "There is a new join code."},
      {"late_submissions", rules.late_submissions() ? "Late submissions are now scored."
                                                    : "Late submissions are now refused."},
      {"file_quota", "The quota of bytes for each team's files " + limit(true, FileQuotaOf(rules))},
      {"max_submissions", "The limit of submissions " + limit(true, rules.max_submissions())},
      {"max_daily_submissions", "The daily limit " + limit(rules.has_max_daily_submissions(),
                                                           rules.max_daily_submissions())},
      {"max_finals", "The number of final submissions " + limit(true, rules.max_finals())},
      {"max_teams", "The limit of teams " + limit(rules.has_max_teams(), rules.max_teams())},
      {"total_epsilon",
       "The total epsilon " + limit(rules.has_total_epsilon(), rules.total_epsilon())}};
  return news.contains(field) ? news.at(field) : "";
}

class Updater {
 public:
  Updater(const Context& context, const v1::UpdateCompetitionRequest& request,
          Transaction& transaction)
      : context_(context), request_(request), transaction_(transaction) {}

  absl::StatusOr<v1::UpdateCompetitionResponse> Run() {
    ASSIGN_OR_RETURN(record_, RequireCompetition(transaction_, request_.competition()));
    ASSIGN_OR_RETURN(*rules().mutable_join_code(), JoinCodeOf(transaction_, record_.id));
    const v1::Rules before = rules();
    RETURN_IF_ERROR(TakeFields());
    RETURN_IF_ERROR(Reprice(before));
    RETURN_IF_ERROR(RemoveFiles());
    if (!request_.validate_only()) RETURN_IF_ERROR(Save());
    ASSIGN_OR_RETURN(*response_.mutable_competition(),
                     ViewOf(transaction_, record_, Reader::kOwner));
    return response_;
  }

 private:
  v1::Rules& rules() { return *record_.description.mutable_rules(); }

  absl::Status TakeFields() {
    FieldMaskUtil::MergeOptions replacing;
    replacing.set_replace_message_fields(true);
    std::vector<std::string> changed;
    for (const std::string& field : request_.fields()) {
      if (NewsOf(field, rules()).empty())
        return Invalid("%s is not among the rules that can change.", Backquoted(field));
      const std::string before = rules().SerializeAsString();
      google::protobuf::FieldMask mask;
      mask.add_paths(field);
      FieldMaskUtil::MergeMessageTo(request_.rules(), mask, replacing, &rules());
      if (rules().SerializeAsString() == before) continue;
      if (record_.description.closed() && (field == "deadline" || field == "max_finals"))
        return WrongSetting(field, "cannot change once the competition is closed");
      changed.push_back(field);
    }
    RETURN_IF_ERROR(CheckChangeableRules(rules()));
    if (absl::c_any_of(changed, [](const std::string& field) {
          return field == "join_code" || field == "max_teams" || field == "total_epsilon";
        }))
      RETURN_IF_ERROR(RequireACapOnJoining(rules()));
    for (const std::string& field : changed) response_.add_changes(NewsOf(field, rules()));
    if (absl::c_linear_search(changed, "deadline") && rules().has_deadline() &&
        FromTimestamp(rules().deadline()) < context_.now() - absl::Minutes(2))
      return WrongSetting("deadline",
                          "has passed. To stop the submissions at once, give the present time");
    return absl::OkStatus();
  }

  absl::Status Reprice(const v1::Rules& before) {
    ASSIGN_OR_RETURN(const int64_t taken, PlacesTaken(transaction_, record_));
    if (rules().has_max_teams() && rules().max_teams() < taken)
      return WrongSetting("max_teams",
                          absl::StrCat("cannot be below the ", taken, " that there are"));
    answers_ = PriceOf(record_.description).each *
               std::max<int64_t>(rules().max_submissions() - before.max_submissions(), 0);
    ASSIGN_OR_RETURN(std::string said,
                     TopUp(transaction_, answers_, "the limit of submissions was raised", record_));
    if (rules().policy().pooled() &&
        (!rules().has_max_teams() || rules().max_teams() > before.max_teams()))
      said += EndGuarantee("the limit of teams was raised", record_.description);
    if (record_.description.guarantee() == v1::GUARANTEE_CERTIFIED)
      record_.description.set_guarantee(GuaranteeOf(rules()));
    if (!said.empty()) response_.add_changes(said.substr(1));
    return absl::OkStatus();
  }

  absl::Status RemoveFiles() {
    auto& files = *record_.description.mutable_files();
    for (const std::string& name : request_.remove_files()) {
      const auto file =
          absl::c_find_if(files, [&](const auto& each) { return each.name() == name; });
      if (file == files.end()) return Invalid("There is no data file %s.", Quoted(name));
      if (!request_.validate_only())
        RETURN_IF_ERROR(DropFile(transaction_, record_.id, file->number()));
      response_.add_changes(absl::StrCat("The data file ", name, " was removed."));
      files.erase(file);
    }
    return absl::OkStatus();
  }

  absl::Status Save() {
    const std::string code = std::exchange(*rules().mutable_join_code(), "");
    record_.description.set_can_join(!code.empty());
    RETURN_IF_ERROR(SaveJoinCode(transaction_, record_.id, code));
    RETURN_IF_ERROR(SaveToppedUp(transaction_, answers_, record_));
    for (const std::string& change : response_.changes())
      RETURN_IF_ERROR(Announce(context_, transaction_, record_, change));
    return absl::OkStatus();
  }

  const Context& context_;
  const v1::UpdateCompetitionRequest& request_;
  Transaction& transaction_;
  CompetitionRecord record_;
  int64_t answers_ = 0;  // That each team gets on top.
  v1::UpdateCompetitionResponse response_;
};

}  // namespace

absl::StatusOr<v1::UpdateCompetitionResponse> UpdateCompetition(
    const Context& context, const v1::UpdateCompetitionRequest& request) {
  if (request.fields().empty() && request.remove_files().empty())
    return Invalid("Nothing was given to change.");
  const auto update = [&](Transaction& each) { return Updater(context, request, each).Run(); };
  if (request.validate_only()) return context.store.Read(update);
  absl::StatusOr<v1::UpdateCompetitionResponse> response = context.store.Write(update);
  RETURN_IF_ERROR(RecordIfRefused(
      context, NewEntry(context, v1::EVENT_REFUSED, request.competition(), ""), response.status()));
  return response;
}

}  // namespace holdout
