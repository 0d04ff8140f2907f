// In Beta, all text is private, and so is the seed.

#include "recorder/beta/recorder.h"
#include "recorder/redact/scrubber.h"

namespace wiretape::beta {

void Redact(const Inspection& message, Scrubber& scrubber) {
  for (const FieldSpan& span : message.spans)
    span.path == "seed" ? scrubber.Zero(span) : scrubber.Hide(span);
}

}  // namespace wiretape::beta
