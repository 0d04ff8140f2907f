#include "core/record/filters.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "core/base/result.h"
#include "core/record/link_editor.h"

namespace wiretape {
namespace {

class LinkFilter : public RecordFilter {
 public:
  LinkFilter(std::unique_ptr<RecordSource> source, std::function<void(Link&)> edit)
      : RecordFilter(std::move(source)), editor_(std::move(edit)) {}

  Result<const Record*> Next() override {
    Result<const Record*> next = source().Next();
    if (!next || *next == nullptr) return next;
    record_ = editor_.Apply(**next);
    return &record_;
  }

  std::optional<Totals> StoredTotals() override {
    std::optional<Totals> totals = source().StoredTotals();
    if (!totals) return totals;
    for (auto& [id, entry] : totals->links)
      entry.link = editor_.Apply(*entry.link).shared_from_this();
    return totals;
  }

 private:
  LinkEditor editor_;
  Record record_;
};

class Concatenation : public RecordSource {
 public:
  explicit Concatenation(std::vector<std::unique_ptr<RecordSource>> sources)
      : sources_(std::move(sources)) {}

  Result<const Record*> Next() override {
    while (current_ < sources_.size()) {
      Result<const Record*> next = sources_[current_]->Next();
      if (!next) return next;
      if (*next == nullptr) {
        // A source that is done gives back its file and its buffers.
        const std::unique_ptr<RecordSource> done = std::move(sources_[current_]);
        std::ranges::move(done->Notes(), std::back_inserter(notes_));
        std::ranges::move(done->Skipped(), std::back_inserter(skipped_));
        first_id_ = unused_id_;
        ++current_;
        editor_ = EditorForCurrentSource();
        continue;
      }
      record_ = editor_.Apply(**next);
      record_.number = next_number_;
      ++next_number_;
      return &record_;
    }
    return nullptr;
  }

  std::vector<std::string> Notes() const override {
    std::vector<std::string> notes = notes_;
    for (const auto& source : std::span(sources_).subspan(current_))
      std::ranges::move(source->Notes(), std::back_inserter(notes));
    return notes;
  }

  std::vector<std::string> Skipped() const override {
    std::vector<std::string> skipped = skipped_;
    for (const auto& source : std::span(sources_).subspan(current_))
      std::ranges::move(source->Skipped(), std::back_inserter(skipped));
    return skipped;
  }

 private:
  LinkEditor EditorForCurrentSource() {
    return LinkEditor([this](Link& link) {
      link.id += first_id_;
      unused_id_ = std::max(unused_id_, link.id + 1);
      if (current_ > 0) link.key = fmt::format("{}.{}", current_ + 1, link.key);
    });
  }

  std::vector<std::unique_ptr<RecordSource>> sources_;
  size_t current_ = 0;
  std::vector<std::string> notes_;  // These two are of the sources before the current one.
  std::vector<std::string> skipped_;
  uint32_t first_id_ = 0;   // What is added to the link ids of the current source.
  uint32_t unused_id_ = 0;  // Above every link id so far.
  uint64_t next_number_ = 0;
  Record record_;
  LinkEditor editor_ = EditorForCurrentSource();
};

}  // namespace

std::unique_ptr<RecordSource> EditLinks(std::unique_ptr<RecordSource> source,
                                        std::function<void(Link&)> edit) {
  return std::make_unique<LinkFilter>(std::move(source), std::move(edit));
}

std::unique_ptr<RecordSource> Concatenate(std::vector<std::unique_ptr<RecordSource>> sources) {
  if (sources.size() == 1) return std::move(sources.front());
  return std::make_unique<Concatenation>(std::move(sources));
}

}  // namespace wiretape
