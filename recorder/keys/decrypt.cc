#include "recorder/keys/decrypt.h"

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/result.h"
#include "core/base/text.h"
#include "core/io/line_reader.h"
#include "core/record/record.h"
#include "recorder/flows/recorder.h"
#include "recorder/keys/decryptor.h"

namespace wiretape {
namespace {

constexpr size_t kHeapOverhead = 32;

class DecryptingSource : public RecordFilter {
 public:
  DecryptingSource(const ProtocolList& protocols, std::unique_ptr<RecordSource> source,
                   std::vector<Buffer> keys)
      : RecordFilter(std::move(source)), protocols_(protocols), keys_(std::move(keys)) {}

  // A cipher runs from the start of its link, so nothing can be skipped or known ahead.
  void Prefer(const Window& /*window*/) override {}
  std::optional<Totals> StoredTotals() override { return std::nullopt; }

  Result<const Record*> Next() override {
    if (front_was_returned_) ready_.pop_front();
    front_was_returned_ = false;
    while (ready_.empty()) {
      Result<const Record*> next = source().Next();
      if (!next || (*next == nullptr && links_.empty())) return next;
      if (*next == nullptr) {
        Finish(links_.begin()->first);
        continue;
      }
      EncryptedLink* link = EncryptedLinkOf(**next);
      if (link == nullptr) return Numbered(**next);
      Receive(*link, **next);
    }
    front_was_returned_ = true;
    return Numbered(ready_.front().view());
  }

  std::vector<std::string> Notes() const override {
    std::vector<std::string> notes = RecordFilter::Notes();
    notes.insert(notes.end(), notes_.begin(), notes_.end());
    return notes;
  }

 private:
  struct EncryptedLink {
    std::unique_ptr<Decryptor> decryptor;
    OwnedRecord last;  // The link's latest record, without its payload.
  };

  // Null until the link's first encrypted record, and for a protocol that cannot be decrypted.
  EncryptedLink* EncryptedLinkOf(const Record& record) {
    const auto found = links_.find(record.link->id);
    if (found != links_.end()) return &found->second;
    if (record.kind != RecordKind::kEncrypted) return nullptr;
    const Recorder& recorder = RecorderOf(protocols_.Find(record.link->protocol));
    if (!recorder.decryption) return nullptr;
    EncryptedLink link{.decryptor = recorder.decryption->make_decryptor(keys_),
                       .last = OwnedRecord(record)};
    return &links_.emplace(record.link->id, std::move(link)).first->second;
  }

  void Receive(EncryptedLink& link, const Record& record) {
    if (record.kind == RecordKind::kClose) {
      Finish(record.link->id);
      ready_.emplace_back(record);
      return;
    }
    link.last = OwnedRecord(record.With(record.kind, {}));
    link.decryptor->Receive(record, [&](const Record& made) { AddReady(made); });
  }

  // Compression lets one record make more than memory holds, as in a RecordQueue.
  void AddReady(const Record& record) {
    if (ready_.empty()) ready_bytes_ = 0;
    const size_t before = ready_bytes_;
    ready_bytes_ += sizeof(OwnedRecord) + kHeapOverhead + record.payload.size();
    if (ready_bytes_ <= RecordQueue::kMaxBytes) {
      ready_.emplace_back(record);
    } else if (before <= RecordQueue::kMaxBytes) {
      ready_.emplace_back(record.With(RecordKind::kGap, AsBytes(RecordQueue::kOverflow)));
    }
  }

  void Finish(uint32_t link) {
    const EncryptedLink encrypted = std::move(links_.extract(link).mapped());
    const std::string trouble = encrypted.decryptor->Finish(
        encrypted.last.view(), [&](const Record& made) { AddReady(made); });
    constexpr size_t kMaxNotes = 10;
    if (!trouble.empty() && notes_.size() < kMaxNotes)
      notes_.push_back(encrypted.last.view().link->ToString() + ": " + trouble);
  }

  const Record* Numbered(const Record& record) {
    current_ = record;
    current_.number = next_number_++;
    return &current_;
  }

  const ProtocolList& protocols_;
  std::vector<Buffer> keys_;
  std::map<uint32_t, EncryptedLink> links_;
  std::deque<OwnedRecord> ready_;
  size_t ready_bytes_ = 0;           // Of all that was added since it was last empty.
  bool front_was_returned_ = false;  // If so, the caller may use it until the next call.
  Record current_;
  uint64_t next_number_ = 0;
  std::vector<std::string> notes_;
};

}  // namespace

Result<Buffer> ParseKey(const ProtocolList& protocols, std::string_view hex) {
  Result<Buffer> key = FromHex(hex);
  if (!key) return key;
  std::vector<std::string> sizes;
  for (const Protocol& protocol : protocols) {
    const std::optional<Decryption>& decryption = RecorderOf(&protocol).decryption;
    if (!decryption) continue;
    if (decryption->key_bytes == key->size()) return key;
    sizes.push_back(fmt::format("{} bytes for {}", decryption->key_bytes, protocol.name()));
  }
  if (sizes.empty()) return Fail("no protocol takes a key");
  return Fail("a key has {}, and this has {}", Join(sizes, " or "), key->size());
}

Result<std::vector<Buffer>> ReadKeys(const ProtocolList& protocols, Input input) {
  std::vector<Buffer> keys;
  LineReader lines(std::move(input));
  const Status read = lines.ForEachUncommented([&](std::string_view line) -> Status {
    const Result<Buffer> key = ParseKey(protocols, line);
    if (!key) return Forward(key);
    keys.push_back(*key);
    return {};
  });
  if (!read) return Forward(read);
  if (keys.empty()) return Fail("{}: holds no key", lines.input().name());
  return keys;
}

std::unique_ptr<RecordSource> Decrypt(const ProtocolList& protocols,
                                      std::unique_ptr<RecordSource> source,
                                      std::vector<Buffer> keys) {
  return std::make_unique<DecryptingSource>(protocols, std::move(source), std::move(keys));
}

}  // namespace wiretape
