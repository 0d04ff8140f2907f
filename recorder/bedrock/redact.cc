// What in a Bedrock packet is no one's private matter.

#include "recorder/bedrock/recorder.h"
#include "recorder/redact/scrubber.h"

namespace wiretape::bedrock {

void Redact(const Inspection& message, Scrubber& scrubber) {
  for (const FieldSpan& span : message.spans) {
    const bool names_an_attribute =
        span.path.starts_with("attributes[") && !span.path.contains("modifiers");
    if (span.path == "seed") {
      scrubber.Zero(span);
    } else if (!names_an_attribute && !Scrubber::IsNamed(span, {"actor_type", "motif"})) {
      scrubber.Hide(span);
    }
  }
}

}  // namespace wiretape::bedrock
