#include "core/base/workers.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace wiretape {

struct Workers::Task {
  std::function<void()> work;
  std::vector<std::shared_ptr<Task>> after;
  bool is_done = false;
  std::exception_ptr failure;
};

// One mutex guards the queue, and every task that is not running.
class Workers::Queue {
 public:
  explicit Queue(size_t most_helpers) : most_helpers_(most_helpers) {}
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;

  ~Queue() {
    std::unique_lock lock(mutex_);
    is_closed_ = true;
    lock.unlock();
    changed_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
  }

  void Add(std::shared_ptr<Task> task) {
    const std::scoped_lock lock(mutex_);
    if (helpers_.size() < most_helpers_ && sleepers_ <= waiting_.size()) AddHelper();
    waiting_.push_back(std::move(task));
    changed_.notify_all();
  }

  // Runs tasks, or sleeps, until the flag is set.
  void WorkUntil(const bool& flag) {
    std::unique_lock lock(mutex_);
    while (!flag) {
      const auto ready = std::ranges::find_if(waiting_, MayRun);
      if (ready == waiting_.end()) {
        ++sleepers_;
        changed_.wait(lock);
        --sleepers_;
        continue;
      }
      const std::shared_ptr<Task> task = std::move(*ready);
      waiting_.erase(ready);
      lock.unlock();
      Run(*task);
      lock.lock();
      task->is_done = true;
      changed_.notify_all();
    }
  }

 private:
  static bool MayRun(const std::shared_ptr<Task>& task) {
    return std::ranges::all_of(task->after, &Task::is_done);
  }

  static void Run(Task& task) {
    for (const std::shared_ptr<Task>& earlier : task.after) {
      if (earlier->failure) task.failure = earlier->failure;
    }
    // Otherwise a long chain of tasks would keep all its links.
    task.after.clear();
    if (task.failure) return;
    try {
      task.work();
    } catch (...) {
      task.failure = std::current_exception();
    }
  }

  void AddHelper() {
    try {
      helpers_.emplace_back([this] { WorkUntil(is_closed_); });
    } catch (const std::system_error&) {
      // The system allows no more threads. Those that there are will do the work.
      most_helpers_ = helpers_.size();
    }
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::shared_ptr<Task>> waiting_;
  std::vector<std::thread> helpers_;
  size_t most_helpers_;
  size_t sleepers_ = 0;
  bool is_closed_ = false;
};

Workers::Workers(int threads)
    : threads_(std::max(threads, 1)), queue_(std::make_unique<Queue>(threads_ - 1)) {}

Workers::~Workers() = default;

Workers& Workers::OneThread() {
  static Workers one_thread(1);
  return one_thread;
}

Job Workers::Start(std::function<void()> work, std::initializer_list<const Job*> after) {
  Job job;
  if (threads_ == 1) {
    work();
    return job;
  }
  const auto task = std::make_shared<Task>(Task{.work = std::move(work)});
  for (const Job* earlier : after) {
    if (earlier->task_ != nullptr) task->after.push_back(earlier->task_);
  }
  queue_->Add(task);
  job.queue_ = queue_.get();
  job.task_ = task;
  return job;
}

Job& Job::operator=(Job&& other) noexcept {
  const Job replaced(std::move(*this));
  queue_ = other.queue_;
  task_ = std::move(other.task_);
  return *this;
}

Job::~Job() {
  if (task_ != nullptr) queue_->WorkUntil(task_->is_done);
}

void Job::Wait() {
  if (task_ == nullptr) return;
  queue_->WorkUntil(task_->is_done);
  if (task_->failure) std::rethrow_exception(task_->failure);
}

}  // namespace wiretape
