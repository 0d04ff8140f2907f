// What proxies put in front of a game's own bytes: the PROXY protocol, versions 1 and 2, and SOCKS5
// (RFC 1928, with the passwords of RFC 1929).
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "core/base/bytes.h"
#include "core/base/function_ref.h"
#include "core/wire/byte_reader.h"
#include "recorder/flows/deframer.h"

namespace wiretape {

// Takes the headers off one flow, and gives the flow the addresses that they state: the client's
// from PROXY, and the server's from SOCKS5. Nothing else of them is kept, so no password reaches a
// record. If a stream's header cannot be followed, the rest of that stream counts as missing.
class ProxyHeaders {
 public:
  // Returns what is left of the piece, which may be nothing. Its bytes last until the next call.
  Piece StripFromStream(const Piece& piece, Flow& flow);

  // Passes on what is left. That is several pieces if offload joined datagrams that had headers.
  void StripFromDatagram(const Piece& piece, Flow& flow, FunctionRef<void(const Piece&)> pass);

  // Whether the client asked a SOCKS server for a host by name. The flow then keeps the address of
  // the proxy, which it shares with flows to other hosts.
  bool has_named_a_host() const { return has_named_a_host_; }

  // Stops waiting for the rest of a header.
  void GiveUp();
  size_t held_bytes() const { return sides_[0].pending.size() + sides_[1].pending.size(); }

 private:
  // What a side sends next.
  enum class Step : uint8_t {
    kStart,
    kSocksLogin,  // A password if the client has one, or the server's verdict on it.
    kSocksAddress,
    kGame,
    kUnreadable,
  };

  struct Side {
    Step step = Step::kStart;
    Buffer pending;  // The start of a header.
  };

  // For the first bytes of a stream whose SYN the capture lacks.
  void NoticeSocksUnderWay(int side, ByteView bytes);

  // Reads one header and returns the step after it. `in` fails if the header is cut or wrong.
  Step ReadStep(int side, ByteReader& in, Flow& flow);
  Step ReadStart(int side, ByteReader& in, Flow& flow);

  std::array<Side, 2> sides_;
  Buffer joined_;
  int client_ = 0;  // The side that asks a SOCKS server.
  bool is_socks_ = false;
  bool has_named_a_host_ = false;
  bool has_seen_a_piece_ = false;
};

}  // namespace wiretape
