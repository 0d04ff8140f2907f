// Makes records safe to share, without changing what the rules make of them.
#pragma once

#include "core/protocol/record_decoder.h"
#include "core/record/link_editor.h"
#include "recorder/redact/pseudonyms.h"

namespace wiretape {

// Every record keeps its place, its time and its outcome. Any text or blob is taken to be private
// unless its mark or its protocol's Recorder says that it is not.
class Redactor {
 public:
  // `keep_opaque` keeps the bytes that cannot be seen into, with whatever they hold.
  Redactor(const ProtocolList& protocols, bool keep_opaque)
      : protocols_(protocols), keep_opaque_(keep_opaque) {}
  Redactor(const Redactor&) = delete;

  // The result lasts until the next call.
  Record Redact(const Record& record);

  // How many records had bytes that could not be seen into, apart from blobs.
  uint64_t opaque_records() const { return opaque_records_; }

 private:
  void RedactLink(Link& link);
  ByteView RedactMessage(const Record& record);
  // Returns how many of the bytes are worth keeping.
  size_t RedactUnit(const Codec& codec, const Record& record, const Message& unit);
  void DropUnread(const Codec& codec, Context context, const Message& unit, size_t read);
  std::span<uint8_t> CopyOf(ByteView bytes);

  const ProtocolList& protocols_;
  bool keep_opaque_;
  Pseudonyms pseudonyms_;
  LinkEditor links_{[this](Link& link) { RedactLink(link); }};
  RecordDecoder decoder_{protocols_};
  Buffer blanked_;
  ByteView original_;
  Buffer copy_;
  uint64_t opaque_records_ = 0;
};

}  // namespace wiretape
