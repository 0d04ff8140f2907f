#include "core/base/workers.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <latch>
#include <mutex>
#include <new>
#include <numeric>
#include <set>
#include <thread>
#include <vector>

namespace wiretape {
namespace {

TEST(WorkersTest, OneThreadRunsAJobAtOnce) {
  std::thread::id runner;
  const Job job = Workers::OneThread().Start([&] { runner = std::this_thread::get_id(); });
  EXPECT_EQ(runner, std::this_thread::get_id());
}

TEST(WorkersTest, AsManyJobsRunAtOnceAsThereAreThreads) {
  constexpr int kThreads = 4;
  Workers workers(kThreads);
  std::latch all_have_started(kThreads);
  std::mutex mutex;
  std::set<std::thread::id> runners;
  std::vector<Job> jobs;
  jobs.reserve(100);
  for (int i = 0; i < 100; ++i) {
    jobs.push_back(workers.Start([&, i] {
      if (i < kThreads) all_have_started.arrive_and_wait();
      const std::scoped_lock lock(mutex);
      runners.insert(std::this_thread::get_id());
    }));
  }
  for (Job& job : jobs) job.Wait();
  EXPECT_EQ(runners.size(), kThreads);
}

TEST(WorkersTest, AChainOfJobsRunsInOrder) {
  Workers workers(4);
  std::vector<int> order;
  std::vector<Job> jobs(1);
  for (int i = 0; i < 1000; ++i) {
    Job next = workers.Start([&, i] { order.push_back(i); }, {&jobs.back()});
    jobs.push_back(std::move(next));
  }
  jobs.back().Wait();
  std::vector<int> expected(1000);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(order, expected);
}

TEST(WorkersTest, AJobMayWaitForJobsOfItsOwn) {
  Workers workers(2);
  std::vector<int> done(10);
  std::vector<Job> jobs;
  jobs.reserve(done.size());
  for (int& flag : done) {
    jobs.push_back(workers.Start([&] { workers.Start([&] { flag = 1; }).Wait(); }));
  }
  jobs.clear();
  EXPECT_EQ(std::ranges::count(done, 1), 10);
}

TEST(WorkersTest, AFailureReachesWhoeverWaitsAndStopsWhatDependsOnIt) {
  Workers workers(2);
  bool has_run = false;
  const Job failing = workers.Start([] { throw std::bad_alloc(); });
  Job dependent = workers.Start([&] { has_run = true; }, {&failing});
  EXPECT_THROW(dependent.Wait(), std::bad_alloc);
  EXPECT_FALSE(has_run);
}

}  // namespace
}  // namespace wiretape
