// Shares work out among a bounded number of threads.
//
//   Workers workers(4);
//   Job decoding = workers.Start([&] { Decode(batch); });
//   Job judging = workers.Start([&] { Judge(batch); }, {&decoding});
//   judging.Wait();
#pragma once

#include <functional>
#include <initializer_list>
#include <memory>

namespace wiretape {

class Job;

// A thread that waits for a job runs jobs meanwhile, so it counts as one of the threads. The others
// are started only when there is work for them. Of the jobs that may run, the oldest goes first.
// It must outlive its jobs.
class Workers {
 public:
  explicit Workers(int threads);
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;
  ~Workers();

  // With one thread, a job runs before Start returns. Any number of callers may share these.
  static Workers& OneThread();

  int threads() const { return threads_; }

  // The work runs once every job in `after` is done. It may start jobs itself, and wait for them.
  [[nodiscard]] Job Start(std::function<void()> work, std::initializer_list<const Job*> after = {});

 private:
  friend class Job;
  class Queue;
  struct Task;

  int threads_;
  std::unique_ptr<Queue> queue_;
};

// Work that has been started. A default one is done. Destroying or replacing it waits for the work,
// so declare it after everything that the work uses.
class Job {
 public:
  Job() = default;
  Job(Job&& other) noexcept = default;
  Job& operator=(Job&& other) noexcept;
  ~Job();

  // Throws what the work threw, such as std::bad_alloc. A job that was to come after such a one is
  // not run, and throws the same.
  void Wait();

 private:
  friend class Workers;

  Workers::Queue* queue_ = nullptr;
  std::shared_ptr<Workers::Task> task_;
};

}  // namespace wiretape
