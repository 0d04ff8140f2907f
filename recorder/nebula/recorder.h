// Nebula's part in recording.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "core/base/bytes.h"
#include "core/nebula/delivery.h"
#include "core/record/record.h"
#include "recorder/flows/deframer.h"
#include "recorder/flows/recorder.h"

namespace wiretape::nebula {

// Accepts a UDP flow by the key in its LiteNetLib connect request, or else by its messages.
Recognition Recognize(std::span<const Piece> pieces, Flow& flow);

// Yields what LiteNetLib gives each receiver. Each connection of the flow is a link of its own.
std::unique_ptr<Deframer> MakeDeframer(Flow& flow);

// Learns from each Hello, and failing that from which messages travel which way.
std::unique_ptr<LinkNamer> MakeNamer(LinkDraft& link, RecordQueue& queue);

// Overwrites each token with as many asterisks, so that every length stays valid.
std::optional<Buffer> WithoutCredentials(const Record& record);

// Hides everything but numbers and what the rules need, such as the names of servers.
void Redact(const Message& unit, const PrivateField& field, Scrubber& scrubber);

inline constexpr Recorder kRecorder = {
    .framing = Framing{Transport::kUdp, Recognize, MakeDeframer},
    .make_namer = MakeNamer,
    .usual_delivery = UsualDeliveryOf,
    .advice_if_encrypted =
        "an encrypted Nebula client link cannot be decrypted from a capture; turn encryption off, "
        "or record inside the process",
    .without_credentials = WithoutCredentials,
    .blanks_by_version = false,
    .redact = Redact,
};

}  // namespace wiretape::nebula
