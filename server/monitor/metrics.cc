#include "server/monitor/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <fstream>

#include "server/monitor/log.h"

namespace holdout {
namespace {

struct Instruments {
  prometheus::Gauge& NewGauge(const char* name, const char* help) {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry).Add({});
  }

  prometheus::Registry registry;
  prometheus::Family<prometheus::Counter>& requests = prometheus::BuildCounter()
                                                          .Name("holdout_requests_total")
                                                          .Help("Requests that have ended.")
                                                          .Register(registry);
  prometheus::Family<prometheus::Histogram>& seconds = prometheus::BuildHistogram()
                                                           .Name("holdout_request_duration_seconds")
                                                           .Help("From arrival to reply.")
                                                           .Register(registry);
  prometheus::Counter& answers = prometheus::BuildCounter()
                                     .Name("holdout_answers_total")
                                     .Help("Answers charged.")
                                     .Register(registry)
                                     .Add({});
  prometheus::Gauge& in_flight = NewGauge("holdout_requests_in_flight", "Requests under way.");
  prometheus::Gauge& ready =
      NewGauge("holdout_ready", "Whether the store works and the server is not draining.");
  prometheus::Gauge& resident = NewGauge("process_resident_memory_bytes", "Resident memory.");
};

Instruments& TheInstruments() {
  static auto* const instruments = new Instruments();
  return *instruments;
}

}  // namespace

RequestTimer::RequestTimer(std::string method) : method_(std::move(method)) {
  TheInstruments().in_flight.Increment();
}

void RequestTimer::End(const absl::Status& status) const {
  static const auto* const buckets =
      new prometheus::Histogram::BucketBoundaries{0.001, 0.004, 0.016, 0.064, 0.25, 1, 4, 16, 64};
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  const std::string code = absl::StatusCodeToString(status.code());
  TheInstruments().in_flight.Decrement();
  TheInstruments().requests.Add({{"method", method_}, {"code", code}}).Increment();
  TheInstruments().seconds.Add({{"method", method_}}, *buckets).Observe(seconds);
  if (absl::IsInternal(status) || absl::IsDataLoss(status) || absl::IsUnavailable(status)) {
    Log(LogLevel::kError, status.message(), {{"method", method_}, {"code", code}});
  } else {
    Log(LogLevel::kDebug, "request", {{"method", method_}, {"code", code}, {"seconds", seconds}});
  }
}

void CountAnswers(int64_t charged) {
  TheInstruments().answers.Increment(static_cast<double>(charged));
}

std::string MetricsText(bool ready) {
  double size = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> size >> resident_pages;
  TheInstruments().resident.Set(resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)));
  TheInstruments().ready.Set(ready ? 1 : 0);
  return prometheus::TextSerializer().Serialize(TheInstruments().registry.Collect());
}

}  // namespace holdout
