#include "server/benchmark/create.h"

#include "server/access/benchmark_access.h"
#include "server/access/catalog.h"
#include "server/access/entries.h"
#include "server/access/names.h"
#include "server/access/timestamp.h"
#include "server/access/upload.h"
#include "server/base/problem.h"
#include "server/benchmark/rows_file.h"
#include "server/benchmark/same_rows.h"
#include "server/benchmark/views.h"
#include "server/store/drafts.h"
#include "server/store/tables.h"
#include "server/wire/benchmark_rules.h"

namespace holdout {

absl::StatusOr<v1::CreateBenchmarkResponse> CreateBenchmark(
    const Context& context, const Caller& owner, const v1::CreateBenchmarkRequest& request,
    Pieces bytes) {
  const std::string& name = request.name();
  BenchmarkRecord record;
  v1::Benchmark& benchmark = record.description;
  RETURN_IF_ERROR(CheckName("a benchmark", name));
  RETURN_IF_ERROR(
      context.store.Read([&](Transaction& each) { return RequireFreeName(each, name); }));
  ASSIGN_OR_RETURN(*benchmark.mutable_rules(), CheckBenchmarkRules(request.rules()));
  benchmark.set_name(name);
  *benchmark.mutable_create_time() = ToTimestamp(context.now());

  benchmark.set_edition(1);

  ASSIGN_OR_RETURN(const auto file,
                   RowsFile::Read(owner, std::move(bytes), request.file(), benchmark));
  const RowFingerprint& rows = file->fingerprint();
  ASSIGN_OR_RETURN(const auto earlier, FindEarlierRows(context, rows, name));
  ASSIGN_OR_RETURN(Lineage lineage, LineageOf(name, earlier, request.rules(), context.random,
                                              *benchmark.mutable_rules()));
  if (!lineage.benchmarks.empty()) benchmark.set_continues(lineage.benchmarks[0].name);
  ASSIGN_OR_RETURN(const DrawnSplit split, file->Draw({}, lineage.history.key, benchmark));
  RETURN_IF_ERROR(RequireTheSameSides(lineage, split.sides));
  record.split_seed = lineage.history.key.seed;
  ASSIGN_OR_RETURN(Table table, file->ToTable(split, record));
  const std::string fingerprint = rows.Encoded(lineage.history, split.sides);

  DatasetRecord dataset = {.description = DescribeTable(table)};
  dataset.description.set_name(name);
  Draft draft(context.store, dataset);
  RETURN_IF_ERROR(draft.AddTable(table));
  v1::CreateBenchmarkResponse response;
  const auto publish = [&](Transaction& transaction) {
    RETURN_IF_ERROR(RequireFreeName(transaction, name));
    ASSIGN_OR_RETURN(const auto by_now, FindEarlierRows(context, transaction, rows, name));
    RETURN_IF_ERROR(RequireNoNewcomer(lineage, by_now));
    ASSIGN_OR_RETURN(record.id, draft.Publish(transaction));
    record.purse_id = lineage.purse_id != 0 ? lineage.purse_id : record.id;
    RETURN_IF_ERROR(SaveBenchmark(transaction, record));
    RETURN_IF_ERROR(SaveFingerprint(transaction, record.id, fingerprint));
    RETURN_IF_ERROR(context.remembered->SaveFingerprint(name, fingerprint));
    RETURN_IF_ERROR(SaveBenchmarkGrant(transaction, record.id, 0, {}));
    v1::LedgerEntry entry = NewEntry(context, v1::EVENT_BENCHMARK_CREATED, name, "");
    ASSIGN_OR_RETURN(const std::optional<State> carried, LaterPurse(context, transaction, record));
    if (carried) {
      entry.set_purse_id(record.purse_id);
      entry.set_carried_purse(carried->bytes);
      RETURN_IF_ERROR(SavePurse(transaction, record.purse_id, *carried));
    }
    ASSIGN_OR_RETURN(*response.mutable_benchmark(), ViewOf(transaction, record));
    return AppendToLedger(transaction, entry);
  };
  RETURN_IF_ERROR(context.store.Write([&](Transaction& transaction) {
    return context.remembered->Within([&] { return publish(transaction); });
  }));
  context.tables.Put(record.id, SecretTable(std::move(table)));
  response.mutable_warnings()->Add(file->warnings().begin(), file->warnings().end());
  return response;
}

}  // namespace holdout
