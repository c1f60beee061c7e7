#include "server/access/gate.h"

#include <thread>

#include "server/base/problem.h"
#include "tests/support/core.h"
#include "tests/support/matchers.h"

namespace holdout {
namespace {

constexpr absl::Time kNow = absl::FromUnixSeconds(1'000'000);

TEST(Gate, ARateRefillsAndIsEachCallersOwn) {
  Gate gate({.rate = 5});
  for (int i = 0; i < 10; ++i) Must(gate.Enter("a", kNow));
  EXPECT_TRUE(Fails(gate.Enter("a", kNow), Code::kResourceExhausted, "5 requests a second"));
  for (int i = 0; i < 5000; ++i)
    Must(gate.Enter(std::to_string(i), kNow));  // No sweep forgets "a".
  EXPECT_FALSE(gate.Enter("a", kNow + absl::Milliseconds(100)).ok());
  EXPECT_TRUE(gate.Enter("a", kNow + absl::Milliseconds(300)).ok());
}

TEST(Gate, PlacesAndMemoryComeBackWithTheTicket) {
  Gate gate({.in_flight = 2, .working = 1, .upload_bytes = 400, .upload_patience = {}});
  auto first = Must(gate.Enter("a", kNow));
  const auto second = Must(gate.Enter("a", kNow));
  EXPECT_TRUE(Fails(gate.Enter("a", kNow), Code::kResourceExhausted, "2 requests in flight"));
  EXPECT_TRUE(first->WaitToWork().ok());
  Must(first->Expect(100));
  EXPECT_TRUE(Fails(second->Expect(1), Code::kResourceExhausted, "limit of 100 bytes"));
  const absl::Status busy = Must(gate.Enter("b", kNow))->Expect(1);
  EXPECT_TRUE(Fails(busy, Code::kResourceExhausted, "busy"));
  EXPECT_TRUE(ProblemOf(busy).facts.contains("retry_after_seconds"));

  std::thread waiter([&] { EXPECT_TRUE(second->WaitToWork().ok()); });
  first.reset();
  waiter.join();
  EXPECT_TRUE(second->Expect(100).ok());
}

TEST(Gate, AFileCountsOnTopOfTheWorkThatItComesWith) {
  Gate gate({.upload_bytes = 400, .upload_patience = {}});  // Half of that is shared out.
  const auto first = Must(gate.Enter("a", kNow));
  for (const int64_t bytes : {60, 90}) {
    Must(first->HoldForWork(bytes));
    Must(first->HoldForFile(bytes));
  }
  EXPECT_TRUE(Must(gate.Enter("b", kNow))->HoldForWork(20).ok());
  EXPECT_TRUE(
      Fails(Must(gate.Enter("b", kNow))->HoldForWork(21), Code::kResourceExhausted, "busy"));
}

TEST(UploadMemory, OfTwoThatWaitForEachOthersMemoryOneGivesUp) {
  UploadMemory memory(400, absl::InfiniteDuration());
  std::array<int64_t, 2> held = {};
  for (int64_t& each : held) Must(memory.Raise(each, memory.most() / 2));
  EXPECT_TRUE(
      Fails(memory.Raise(held[0], memory.most() + 1), Code::kResourceExhausted, "limit of 400"));
  std::atomic<int> raised = 0;
  const auto grow = [&](int64_t& own) {
    raised += memory.Raise(own, memory.most()).ok() ? 1 : 0;
    memory.Release(own);
  };
  std::thread other([&] { grow(held[0]); });
  grow(held[1]);
  other.join();
  EXPECT_EQ(raised, 1);
}

TEST(Gate, AFloodOfRefusalsLeavesFewEntriesAndItsCount) {
  Core core;
  core.Add("name: 'd' policy { max_answers: 1 }", CustomersCsv(1000));
  const Seat seat = core.Sit("a", "d");
  const size_t before = core.Ledger().size();
  for (int i = 0; i < 1000; ++i)
    EXPECT_TRUE(Fails(core.Ask(seat, {"1", "1"}), Code::kResourceExhausted, "needs 2"));
  EXPECT_EQ(core.Ledger().size(), before + 100);
  core.now += absl::Hours(1);
  core.Ask(seat, {"1", "1"}).IgnoreError();
  EXPECT_EQ(core.Ledger().back().refusals_left_out(), 900);
}

TEST(Gate, LargeRequestsAndRepliesCountAgainstItsMemory) {
  Gate gate({.working = 1, .upload_bytes = 40 << 20, .upload_patience = absl::ZeroDuration()});
  const auto enter = [&](const char* caller) {
    return Must(gate.Enter(caller, absl::UnixEpoch()));
  };
  auto first = enter("a");
  EXPECT_TRUE(first->WaitToWork(3 << 20).ok());
  EXPECT_TRUE(Fails(enter("a")->WaitToWork(3 << 20), Code::kResourceExhausted, "are waiting"));
  EXPECT_TRUE(Fails(enter("b")->WaitToWork(3 << 20), Code::kResourceExhausted, "is busy"));
  EXPECT_TRUE(enter("b")->WaitToWork(1000).ok());

  // Its reply frees its turn to work, and most of its memory.
  EXPECT_TRUE(first->KeepReply(8 << 20).ok());
  EXPECT_TRUE(enter("a")->WaitToWork(100 << 10).ok());
  EXPECT_TRUE(Fails(enter("a")->KeepReply(8 << 20), Code::kResourceExhausted, "in flight"));
  first.reset();
  EXPECT_TRUE(enter("b")->HoldForWork(30 << 20).ok());
  EXPECT_TRUE(Fails(enter("b")->HoldForWork(50 << 20), Code::kResourceExhausted, "more memory"));
}

}  // namespace
}  // namespace holdout
