#include "server/guard/note.h"

#include "absl/strings/str_format.h"
#include "server/policy/model.h"

namespace holdout {

std::string NoteOn(v1::Guarantee guarantee, const v1::Policy& policy, Holds holds) {
  if (!policy.has_half_width() && guarantee == v1::GUARANTEE_NONE) {
    return absl::StrFormat(
        "This policy proves nothing about the population: %s. Any noise shown is around the "
        "sample's mean.",
        policy.pooled() ? "its pool is too large for its rows"
                        : "it has too few rows or too little noise for its answers");
  }
  std::string note = absl::StrFormat(
      "With %.10g%% confidence, all of your intervals %s hold their population means at once, %s.",
      100 * policy.confidence(), policy.topped_up() ? "since your last top-up" : "on this dataset",
      policy.pooled() ? "even if analysts share answers" : "if you see no other analyst's answers");
  if (guarantee == v1::GUARANTEE_NONE)
    note = "An interval that spans the whole range says nothing. " + note;
  if (HasModel(policy)) {
    const v1::AnalystModel& model = policy.analyst_model();
    absl::StrAppendFormat(
        &note, " That rests on the owner's word that you are a %s analyst of depth %d%s.",
        ModelName(model.kind()), model.depth(),
        model.has_diameter()
            ? ", and the chance that your state passes its diameter counts against the confidence"
            : "");
  }
  if (policy.mechanism() == v1::MECHANISM_LADDER) {
    note +=
        " Each expression is taken for a loss, so lower is better, and the answer is the least so "
        "far.";
  }
  if (holds != Holds::kNothing) {
    absl::StrAppendFormat(
        &note, " %s, that means these rows with their secret columns drawn afresh, not new rows.",
        holds == Holds::kIds ? "If you hold the rows' features" : "With your own columns");
  }
  return note;
}

}  // namespace holdout
