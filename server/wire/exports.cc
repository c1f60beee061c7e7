#include "server/wire/exports.h"

#include <google/protobuf/util/time_util.h>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "server/wire/csv.h"

namespace holdout {

std::string SubmissionsCsv(const v1::ListSubmissionsResponse& all) {
  std::string csv =
      "team,number,time,score,noise,no_improvement,exact_public_score,private_score,chosen,"
      "is_final,file_name,description,state,late\n";
  const auto flag = [](bool on) { return std::string(on ? "true" : "false"); };
  for (const v1::Submission& s : all.submissions()) {
    const std::string& state = v1::SubmissionState_Name(s.state());
    absl::StrAppend(
        &csv,
        absl::StrJoin(
            {SpreadsheetCell(s.team()), NumberCell(true, s.number()),
             google::protobuf::util::TimeUtil::ToString(s.time()),
             NumberCell(s.state() <= v1::SUBMISSION_STATE_SCORED, s.score()),
             NumberCell(true, s.noise()), flag(s.no_improvement()),
             NumberCell(s.has_exact_public_score(), s.exact_public_score()),
             NumberCell(s.has_private_score(), s.private_score()), flag(s.chosen()),
             flag(s.is_final()), SpreadsheetCell(s.file_name()), SpreadsheetCell(s.description()),
             absl::AsciiStrToLower(state.substr(state.rfind('_') + 1)), flag(s.late())},
            ","),
        "\n");
  }
  return csv;
}

std::string BoardCsv(const v1::GetBoardResponse& board) {
  std::string csv =
      "rank,model,metric,by,segment,value,lower,upper,guarantee,surprise,final,open_score,cap,"
      "highest_rank,lowest_rank,analyst,models_tried,time,edition,beats\n";
  for (const v1::BoardEntry& entry : board.entries()) {
    for (const v1::Score& score : entry.scores()) {
      // The ranks are those of one segment, and would be wrong beside any other score.
      if (!board.segment().empty() && score.segment() != board.segment()) continue;
      absl::StrAppend(
          &csv,
          absl::StrJoin({NumberCell(entry.rank() > 0, entry.rank()),
                         SpreadsheetCell(entry.model()),
                         score.metric(),
                         SpreadsheetCell(score.by()),
                         SpreadsheetCell(score.segment()),
                         NumberCell(score.has_value(), score.value()),
                         NumberCell(score.has_lower(), score.lower()),
                         NumberCell(score.has_upper(), score.upper()),
                         std::string(score.has_lower() ? "CERTIFIED" : "NONE"),
                         std::string(score.surprise() ? "true" : "false"),
                         std::string(score.final() ? "true" : "false"),
                         NumberCell(score.has_open_score(), score.open_score()),
                         NumberCell(score.has_cap(), score.cap()),
                         NumberCell(entry.lowest_rank() > 0, entry.highest_rank()),
                         NumberCell(entry.lowest_rank() > 0, entry.lowest_rank()),
                         entry.details().analyst(),
                         NumberCell(true, entry.models_tried()),
                         google::protobuf::util::TimeUtil::ToString(entry.details().time()),
                         NumberCell(true, score.edition()),
                         score.metric() == board.metric() && score.segment().empty()
                             ? SpreadsheetCell(absl::StrJoin(entry.beats(), "; "))
                             : ""},
                        ","),
          "\n");
    }
  }
  return csv;
}

}  // namespace holdout
