#include "server/benchmark/views.h"

#include <algorithm>

#include "server/access/paging.h"
#include "server/benchmark/sentences.h"
#include "server/benchmark/stored_models.h"
#include "server/benchmark/withheld.h"
#include "server/guard/open_rows.h"

namespace holdout {
namespace {

absl::StatusOr<v1::ListBenchmarksResponse> ListThose(const Context& context, int64_t analyst_id,
                                                     bool only_published) {
  v1::ListBenchmarksResponse response;
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const auto benchmarks, AllBenchmarks(transaction, analyst_id));
    for (const BenchmarkRecord& benchmark : benchmarks) {
      if (only_published && !benchmark.description.rules().publish_board()) continue;
      v1::Benchmark& view = *response.add_benchmarks();
      ASSIGN_OR_RETURN(view, ViewOf(transaction, benchmark));
      view.clear_columns();
      std::optional<v1::BenchmarkGrant> grant;
      if (analyst_id != 0) {
        ASSIGN_OR_RETURN(grant, FindBenchmarkGrant(transaction, benchmark.id, analyst_id));
      }
      if (grant ? BenchmarkAccess{benchmark, *grant}.IsRival()
                : only_published && view.has_features())
        Withhold(view);
    }
    return absl::OkStatus();
  }));
  return response;
}

}  // namespace

absl::StatusOr<v1::Benchmark> ViewOf(Transaction& transaction, const BenchmarkRecord& benchmark) {
  v1::Benchmark view = benchmark.description;
  ASSIGN_OR_RETURN(const Purse purse, PurseOf(transaction, benchmark));
  *view.mutable_purse() = ToProto(purse);
  view.set_note(WhatIsPublished(view) + " " + WhatIsPromised(view, {}, /*of_items=*/true));
  return view;
}

absl::StatusOr<BenchmarkAccess> OpenBenchmark(const Context& context, const Caller& caller,
                                              absl::string_view name) {
  return context.store.Read(
      [&](Transaction& transaction) { return RequireBenchmark(transaction, caller, name); });
}

absl::Status RequireSight(const v1::BenchmarkGrant& grant) {
  if (grant.role() != v1::ROLE_WRITER) return absl::OkStatus();
  return absl::PermissionDeniedError(
      grant.analyst() + " may only send named models to this benchmark, and sees no score.");
}

absl::StatusOr<v1::ListBenchmarksResponse> ListBenchmarks(const Context& context,
                                                          const Caller& caller) {
  return ListThose(context, caller.analyst_id, /*only_published=*/false);
}

absl::StatusOr<v1::ListBenchmarksResponse> ListPublicBenchmarks(const Context& context) {
  return ListThose(context, 0, /*only_published=*/true);
}

absl::StatusOr<v1::GetBenchmarkResponse> GetBenchmark(const Context& context, const Caller& caller,
                                                      const v1::GetBenchmarkRequest& request) {
  v1::GetBenchmarkResponse response;
  v1::Benchmark& view = *response.mutable_benchmark();
  RETURN_IF_ERROR(context.store.Read([&](Transaction& transaction) {
    ASSIGN_OR_RETURN(const BenchmarkAccess access,
                     RequireBenchmark(transaction, caller, request.benchmark()));
    ASSIGN_OR_RETURN(view, ViewOf(transaction, access.benchmark));
    std::vector<v1::BenchmarkGrant> grants = {access.grant};
    if (caller.is_owner) {
      ASSIGN_OR_RETURN(grants, BenchmarkGrants(transaction, access.benchmark.id));
    }
    for (const v1::BenchmarkGrant& grant : grants)
      *view.add_grants() = access.IsCounted() ? Counted(grant) : WithLimit(grant, view.rules());
    if (access.IsRival()) Withhold(view);
    return absl::OkStatus();
  }));
  return response;
}

absl::StatusOr<v1::ListItemsResponse> ListItems(const Context& context, const Caller& caller,
                                                const v1::ListItemsRequest& request) {
  ASSIGN_OR_RETURN(const BenchmarkAccess access,
                   OpenBenchmark(context, caller, request.benchmark()));
  ASSIGN_OR_RETURN(int64_t row, ParsePageToken(request.page_token()));
  ASSIGN_OR_RETURN(const auto table, RowsOfEdition(context, access.benchmark));
  const RowOrder open = OpenRowsOf(*table);
  v1::ListItemsResponse response;
  for (size_t bytes = 0; row < table->rows && bytes < 2 * kPageBytes; ++row) {
    response.add_ids(std::string(table->ids->all()[row]));
    response.add_open(std::binary_search(open.begin(), open.end(), row));
    bytes += response.ids().rbegin()->size() + 3;
  }
  if (row < table->rows) response.set_next_page_token(absl::StrCat(row));
  return response;
}

}  // namespace holdout
