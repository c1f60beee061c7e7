#include "server/question/note.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "server/mechanism/model.h"
#include "server/mechanism/width.h"

namespace holdout {

std::string NoteOn(v1::Guarantee guarantee, const Policy& policy, Holds holds) {
  if (!policy.half_width && guarantee == v1::GUARANTEE_NONE) {
    return absl::StrFormat(
        "This policy proves nothing about the population: %s. Any noise shown is around the "
        "sample's mean.",
        policy.pooled ? "its pool is too large for its rows"
                      : "it has too few rows or too little noise for its answers");
  }
  std::string note = absl::StrFormat(
      "With %.10g%% confidence, all of your intervals %s hold their population means at once, %s.",
      100 * *policy.confidence, policy.topped_up ? "since your last top-up" : "on this dataset",
      policy.pooled ? "even if analysts share answers" : "if you see no other analyst's answers");
  if (policy.other_analysts) {
    note +=
        " Other analysts hold grants on these rows, so that is assumed: the server cannot see "
        "whether you share answers.";
  }
  if (policy.topped_up) {
    absl::StrAppendFormat(&note, " Together with your earlier ones, they hold with %.10g%%.",
                          100 * JointConfidence(policy));
  }
  if (guarantee == v1::GUARANTEE_NONE)
    note = "An interval that spans the whole range says nothing. " + note;
  if (policy.HasModel()) {
    const AnalystModel& model = *policy.model;
    absl::StrAppendFormat(
        &note, " That rests on the owner's word that you are a %s analyst of depth %d%s.",
        ModelName(model.kind), model.depth,
        model.diameter
            ? ", and the chance that your state passes its diameter counts against the confidence"
            : "");
  }
  if (policy.mechanism->Input() == Reads::kLoss) {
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

std::string NoteOnValues(const google::protobuf::RepeatedPtrField<v1::Answer>& answers) {
  const auto any = [&](auto is) { return std::any_of(answers.begin(), answers.end(), is); };
  std::string note;
  if (any([](const v1::Answer& each) { return each.outcome() == v1::OUTCOME_CONFIRMED; }))
    note += " A confirmed value is your own number, and no measurement: report its interval.";
  if (any([](const v1::Answer& each) { return each.outcome() == v1::OUTCOME_NO_IMPROVEMENT; }))
    note += " With no improvement, the value is an earlier answer, and no measurement of this one.";
  if (any([](const v1::Answer& each) { return each.clamped(); }))
    note += " A clamped answer is the mean after each row's value is cut to the range.";
  return note;
}

}  // namespace holdout
