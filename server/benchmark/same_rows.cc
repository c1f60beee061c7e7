#include "server/benchmark/same_rows.h"

#include "absl/algorithm/container.h"
#include "server/metric/scorer.h"

namespace holdout {
namespace {

absl::Status CannotKeep(const EarlierTestSet& earlier, const std::string& why) {
  return Invalid(
      "These are the same rows as those of the benchmark %s, so they must keep its split and share "
      "its purse, but %s. With a new split, a model that has learned the rows which were open "
      "would be certified. If no reply about these rows has shaped a model, pass ⟦new_split⟧.",
      earlier.name, why);
}

}  // namespace

absl::StatusOr<Lineage> LineageOf(const std::string& name,
                                  const std::vector<EarlierTestSet>& earlier,
                                  const v1::BenchmarkRules& asked, RandomSource& random,
                                  v1::BenchmarkRules& rules) {
  Lineage lineage = {{name, {}, rules.open_fraction(), rules.confidence()}};
  RowHistory& history = lineage.history;
  history.key.seed = SeedFor(asked.new_split() ? std::vector<EarlierTestSet>() : earlier, random);
  for (const EarlierTestSet& each : earlier) {
    const RowHistory& its = each.rows.history;
    if (asked.new_split()) history.supersedes.push_back(its.key.seed);
    if (asked.new_split() || !each.IsBenchmark()) continue;
    if (!its.key.limit)
      return CannotKeep(each,
                        "that split cannot be drawn again. Go on using that benchmark, which "
                        "⟦ReviseBenchmark⟧ can change");
    if (!each.rows.same_ids)
      return CannotKeep(each, "they have other ids. Give them the ids that they had");
    if (!lineage.benchmarks.empty() && its.key.seed != history.key.seed)
      return CannotKeep(each,
                        "some were also in " + lineage.benchmarks[0].name + ", with another split");
    if ((asked.has_open_fraction() && asked.open_fraction() != its.open_fraction) ||
        (asked.has_confidence() && asked.confidence() != its.confidence)) {
      return CannotKeep(
          each, absl::StrFormat("that has ⟦open_fraction⟧ %g and ⟦confidence⟧ %g. Leave those out",
                                its.open_fraction, its.confidence));
    }
    history = {name, its.key, its.open_fraction, its.confidence};
    if (each.purse_id != 0) lineage.purse_id = each.purse_id;
    lineage.benchmarks.push_back(each);
  }
  rules.set_open_fraction(history.open_fraction);
  rules.set_confidence(history.confidence);
  return lineage;
}

absl::Status RequireTheSameSides(const Lineage& lineage, const Column& sides) {
  for (const EarlierTestSet& each : lineage.benchmarks) {
    for (const auto& [row, open] : each.rows.sides) {
      if ((sides[row] == kPublicRow) != open)
        return CannotKeep(each,
                          "that was drawn with other clusters. Give the same ⟦cluster_column⟧ as "
                          "there, or none if it had none");
    }
  }
  return absl::OkStatus();
}

absl::Status RequireNoNewcomer(const Lineage& lineage, const std::vector<EarlierTestSet>& earlier) {
  const bool any = absl::c_any_of(earlier, [&](const EarlierTestSet& each) {
    const std::string& seed = each.rows.history.key.seed;
    if (!each.IsBenchmark() || absl::c_linear_search(lineage.history.supersedes, seed))
      return false;
    return seed != lineage.history.key.seed || lineage.benchmarks.empty() ||
           (each.purse_id != 0 && each.purse_id != lineage.purse_id);
  });
  return any ? absl::UnavailableError(
                   "Another benchmark has just been made on these rows. Send it again.")
             : absl::OkStatus();
}

}  // namespace holdout
