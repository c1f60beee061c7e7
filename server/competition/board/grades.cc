#include "server/competition/board/grades.h"

#include <cmath>
#include <map>
#include <set>

#include "absl/strings/str_join.h"
#include "server/access/catalog.h"
#include "server/competition/board/ranking.h"
#include "server/competition/board/views.h"
#include "server/competition/teams/team_list.h"
#include "server/table/text.h"
#include "server/wire/csv.h"

namespace holdout {
namespace {

constexpr const char* kGradesHeader =
    "ranked_as,status,rank,score,public_rank,public_score,private_score,submissions,"
    "baselines_beaten,baselines,tied_from,tied_to\n";

class GradeBook {
 public:
  GradeBook(const v1::Leaderboard& board, const v1::Competition& competition)
      : competition_(competition) {
    for (const v1::LeaderboardEntry& entry : board.entries()) {
      entries_[entry.team()] = &entry;
      if (entry.baseline()) baselines_.push_back(&entry);
    }
  }

  // Null is a name that no team has.
  std::string CellsOf(const v1::Team* team) const {
    if (team == nullptr) return ",no such team,,,,,,,,,,\n";
    const auto found = entries_.find(team->name());
    if (found == entries_.end()) {
      const char* unranked = IsWithdrawn(competition_, *team) ? ",revoked,,,,,,,,,,\n"
                                                              : ",no submission,,,,,,0,0,,,\n";
      return absl::StrCat(SpreadsheetCell(team->name()),
                          team->disqualified().empty() ? unranked : ",disqualified,,,,,,,,,,\n");
    }
    const v1::LeaderboardEntry& entry = *found->second;
    std::vector<std::string> beaten;
    for (const v1::LeaderboardEntry* baseline : baselines_) {
      if (Loss(competition_, entry.score()) < Loss(competition_, baseline->score()))
        beaten.push_back(baseline->team());
    }
    return absl::StrJoin(
               std::tuple(SpreadsheetCell(team->name()), "ranked", entry.rank(),
                          NumberCell(true, entry.score()), entry.public_rank(),
                          NumberCell(true, entry.public_score()),
                          NumberCell(competition_.closed(), entry.score()), entry.submissions(),
                          beaten.size(), SpreadsheetCell(absl::StrJoin(beaten, "; ")),
                          NumberCell(entry.tied_to() > 0, entry.tied_from()),
                          NumberCell(entry.tied_to() > 0, entry.tied_to())),
               ",") +
           "\n";
  }

 private:
  const v1::Competition& competition_;
  std::map<std::string, const v1::LeaderboardEntry*> entries_;
  std::vector<const v1::LeaderboardEntry*> baselines_;
};

// A present name comes before another team's former one.
std::map<std::string, const v1::Team*> TeamsByKey(const std::vector<TeamRecord>& teams) {
  std::map<std::string, const v1::Team*> by_key;
  for (const TeamRecord& team : teams) {
    for (const std::string& name : team.details.former_names())
      by_key[NameKey(name)] = &team.details;
  }
  for (const TeamRecord& team : teams) by_key[NameKey(team.details.name())] = &team.details;
  return by_key;
}

absl::Status JoinToRoster(const std::string& bytes, const std::vector<TeamRecord>& teams,
                          const GradeBook& book, v1::GetGradesResponse& response) {
  const std::map<std::string, const v1::Team*> by_key = TeamsByKey(teams);
  ASSIGN_OR_RETURN(const Roster roster, ReadRoster(bytes, [&](absl::string_view name) {
                     return by_key.contains(NameKey(name));
                   }));
  const Sheet& sheet = roster.sheet;
  response.mutable_warnings()->Add(sheet.warnings.begin(), sheet.warnings.end());
  std::string& csv = *response.mutable_csv();
  for (const std::string& name : sheet.schema.names()) csv += SpreadsheetCell(name) + ",";
  csv += kGradesHeader;

  std::set<const v1::Team*> listed;
  Examples unknown;
  for (size_t row = 0; row < sheet.lines.size(); ++row) {
    for (const TextColumn& cells : sheet.cells)
      csv += SpreadsheetCell(SpreadsheetText(cells[row])) + ",";
    const absl::string_view name = SpreadsheetText(sheet.cells[roster.team_column][row]);
    const auto found = by_key.find(NameKey(name));
    if (found == by_key.end())
      unknown.Add([&] { return absl::StrFormat("%s on line %d", Quoted(name), sheet.lines[row]); });
    csv += book.CellsOf(*listed.insert(found == by_key.end() ? nullptr : found->second).first);
  }
  Examples unlisted;
  for (const TeamRecord& team : teams) {
    if (listed.contains(&team.details)) continue;
    unlisted.Add([&] { return Quoted(team.details.name()); });
    csv += std::string(sheet.schema.size(), ',') + book.CellsOf(&team.details);
  }
  if (!unknown.empty()) response.add_warnings("no team has the name " + unknown.ToString() + ".");
  if (!unlisted.empty())
    response.add_warnings(
        "the last rows are of teams that the roster lacks: " + unlisted.ToString() + ".");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::GetGradesResponse> GetGrades(const Context& context,
                                                const v1::GetGradesRequest& request) {
  CompetitionRecord record;
  std::vector<TeamRecord> teams;
  std::shared_ptr<const RankedTeams> ranked;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(record, RequireCompetition(transaction, request.competition()));
    ASSIGN_OR_RETURN(teams, AllTeams(transaction, record.id));
    ASSIGN_OR_RETURN(ranked, RankTeams(*context.views, transaction, record));
    return absl::OkStatus();
  }));
  std::erase_if(teams, [](const TeamRecord& team) { return team.details.baseline(); });
  const GradeBook book(ranked->board, record.description);
  v1::GetGradesResponse response;
  if (!record.description.closed())
    response.add_warnings("the competition is not closed, so these are the public scores so far.");
  if (request.has_roster()) {
    RETURN_IF_ERROR(JoinToRoster(request.roster(), teams, book, response));
    return response;
  }
  std::string& csv = *response.mutable_csv() = absl::StrCat("team,", kGradesHeader);
  for (const TeamRecord& team : teams)
    absl::StrAppend(&csv, SpreadsheetCell(team.details.name()), ",", book.CellsOf(&team.details));
  return response;
}

}  // namespace holdout
