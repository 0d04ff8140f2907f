#include "recorder/flows/proxy_headers.h"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/base/bytes.h"
#include "core/base/text.h"
#include "recorder/flows/joined_datagrams.h"

namespace wiretape {
namespace {

constexpr std::string_view kTextSignature = "PROXY ";
constexpr std::string_view kBinarySignature("\r\n\r\n\0\r\nQUIT\n", 12);

constexpr uint8_t kSocksVersion = 5;
constexpr uint8_t kSocksLoginVersion = 1;
constexpr uint8_t kNoLogin = 0;
constexpr uint8_t kPasswordLogin = 2;
enum SocksAddressType : uint8_t { kIpv4 = 1, kHostName = 3, kIpv6 = 4 };

// Whether the bytes start with the signature, or may once more have come.
bool MayStartWith(ByteView bytes, std::string_view signature) {
  return signature.starts_with(AsText(bytes).substr(0, signature.size()));
}

// "PROXY TCP4 SOURCE DESTINATION SOURCE_PORT DESTINATION_PORT\r\n", or "PROXY UNKNOWN\r\n".
std::optional<Address> ReadTextHeader(ByteReader& in) {
  constexpr size_t kLongestLine = 107;
  const std::string_view text = AsText(in.rest()).substr(0, kLongestLine);
  const size_t end = text.find("\r\n");
  if (end == std::string_view::npos) {
    if (text.size() == kLongestLine) in.Reject("the line has no end");
    in.Take(text.size() + 1);
    return std::nullopt;
  }
  in.Take(end + 2);
  const std::vector<std::string_view> words = Split(text.substr(0, end), ' ');
  if (words.size() != 6) return std::nullopt;
  const bool is_ipv6 = words[2].contains(':');
  const std::optional<uint16_t> port = ParseNumber<uint16_t>(words[4]);
  std::array<uint8_t, 16> ip{};
  if (!port || inet_pton(is_ipv6 ? AF_INET6 : AF_INET, std::string(words[2]).c_str(), &ip) != 1)
    return std::nullopt;
  return Address::Of(ByteView(ip).first(is_ipv6 ? 16 : 4), *port);
}

// The signature, a command, a family, and a length. Both addresses follow, then both ports, and
// then extensions. A proxy's own health check has the command LOCAL, and names no client.
std::optional<Address> ReadBinaryHeader(ByteReader& in) {
  constexpr uint8_t kVersion2Proxy = 0x21;
  enum Family : uint8_t { kInet = 1, kInet6 = 2 };
  in.Take(kBinarySignature.size());
  const auto command = in.Read<uint8_t>();
  const int family = in.Read<uint8_t>() >> 4;
  ByteReader body(in.Take(in.ReadBig<uint16_t>()));
  if (command != kVersion2Proxy || (family != kInet && family != kInet6)) return std::nullopt;
  const size_t size = family == kInet ? 4 : 16;
  const ByteView ip = body.Take(size);
  body.Take(size);
  const auto port = body.ReadBig<uint16_t>();
  if (body.failed()) return std::nullopt;
  return Address::Of(ip, port);
}

// Reads a PROXY header from `side`, if one may come next. Returns whether it does.
bool ReadProxyHeader(int side, ByteReader& in, Flow& flow) {
  const bool is_text = MayStartWith(in.rest(), kTextSignature);
  if (!is_text && !MayStartWith(in.rest(), kBinarySignature)) return false;
  const std::optional<Address> client = is_text ? ReadTextHeader(in) : ReadBinaryHeader(in);
  if (client) flow.SetAddress(side, *client);
  return true;
}

// A type, an address and a port. Returns nothing for a host's name.
std::optional<Address> ReadSocksAddress(ByteReader& in) {
  const auto type = in.Read<uint8_t>();
  if (!in.failed() && type != kIpv4 && type != kIpv6 && type != kHostName)
    in.Reject("the type of address is unknown");
  const size_t ip_size = type == kIpv4 ? 4 : 16;
  const ByteView host = in.Take(type == kHostName ? in.Read<uint8_t>() : ip_size);
  const auto port = in.ReadBig<uint16_t>();
  if (in.failed() || type == kHostName) return std::nullopt;
  return Address::Of(host, port);
}

// The next three say whether a segment is just that step of SOCKS5, in a way that no game's is.
bool IsSocksGreeting(ByteView bytes) {
  constexpr size_t kLongest = 5;  // Six bytes that start with a 5 would be a frame of Java's.
  return bytes.size() >= 3 && bytes.size() <= kLongest && bytes[0] == kSocksVersion &&
         bytes[1] == bytes.size() - 2;
}

bool IsSocksChoice(ByteView bytes) {
  return bytes.size() == 2 && bytes[0] == kSocksVersion &&
         (bytes[1] == kNoLogin || bytes[1] == kPasswordLogin);
}

bool IsSocksLogin(ByteView bytes) {
  ByteReader in(bytes);
  if (in.Read<uint8_t>() != kSocksLoginVersion) return false;
  const std::string_view user = AsText(in.Take(in.Read<uint8_t>()));
  in.Take(in.Read<uint8_t>());  // The password.
  return !in.failed() && in.remaining() == 0 && !user.empty() && Printable(user) == user;
}

}  // namespace

void ProxyHeaders::NoticeSocksUnderWay(int side, ByteView bytes) {
  if (IsSocksGreeting(bytes)) {
    client_ = side;
  } else if (IsSocksChoice(bytes)) {
    client_ = 1 - side;
    sides_[client_].step = Step::kSocksLogin;
  } else if (IsSocksLogin(bytes)) {
    client_ = side;
    for (Side& each : sides_) each.step = Step::kSocksLogin;
  } else {
    return;
  }
  is_socks_ = true;
}

Piece ProxyHeaders::StripFromStream(const Piece& piece, Flow& flow) {
  Side& side = sides_[piece.side];
  if (side.step == Step::kGame) return piece;
  const bool is_first = !std::exchange(has_seen_a_piece_, true);
  if (is_first && !flow.start_seen) NoticeSocksUnderWay(piece.side, piece.bytes);
  ByteView rest = piece.bytes;
  if (!side.pending.empty()) {
    joined_ = std::exchange(side.pending, {});
    Append(joined_, piece.bytes);
    rest = joined_;
  }
  while (!rest.empty() && side.step != Step::kGame && side.step != Step::kUnreadable) {
    ByteReader in(rest);
    const Step next = ReadStep(piece.side, in, flow);
    if (in.wanted() > 0 && piece.missing == 0) {
      side.pending = ToBuffer(rest);
      return {piece.side};
    }
    side.step = in.failed() ? Step::kUnreadable : next;
    if (!in.failed()) rest = in.rest();
  }
  // What follows a hole may be a password.
  if (piece.missing > 0 && side.step != Step::kGame)
    side.step = is_socks_ ? Step::kUnreadable : Step::kGame;
  if (side.step != Step::kUnreadable) return {piece.side, rest, piece.missing};
  flow.known_as = "a proxy whose header is damaged, or was captured in part";
  return {.side = piece.side, .missing = rest.size() + piece.missing};
}

ProxyHeaders::Step ProxyHeaders::ReadStep(int side, ByteReader& in, Flow& flow) {
  const Step step = sides_[side].step;
  if (step == Step::kStart) return ReadStart(side, in, flow);
  const bool from_client = side == client_;
  const auto version = in.Read<uint8_t>();
  if (step == Step::kSocksLogin && version == kSocksLoginVersion) {
    if (from_client) {
      in.Take(in.Read<uint8_t>());  // The user's name.
      in.Take(in.Read<uint8_t>());  // The password.
    } else {
      in.Take(1);  // Whether they were right.
    }
    return Step::kSocksAddress;
  }
  if (version != kSocksVersion) in.Reject("this way of logging in is unknown");
  in.Take(2);  // The command or its outcome, and a reserved byte.
  const std::optional<Address> address = ReadSocksAddress(in);
  if (address && from_client) flow.SetAddress(1 - client_, *address);
  if (from_client) has_named_a_host_ = !address && !in.failed();
  return Step::kGame;
}

ProxyHeaders::Step ProxyHeaders::ReadStart(int side, ByteReader& in, Flow& flow) {
  // In the middle of a stream, a few bytes may start like a signature by chance.
  const bool is_certain = flow.start_seen ? side == 0 : in.remaining() >= kBinarySignature.size();
  if (is_certain && ReadProxyHeader(side, in, flow)) return Step::kStart;

  // No game's client starts with a 5. A server's choice counts unless its client spoke otherwise.
  const bool may_be_socks = flow.start_seen && sides_[0].step != Step::kGame;
  if (in.rest()[0] != kSocksVersion || !(may_be_socks || is_socks_)) return Step::kGame;
  is_socks_ = true;
  in.Take(1);
  if (side == client_) {
    in.Take(in.Read<uint8_t>());  // The ways of logging in that the client offers.
    return Step::kSocksLogin;
  }
  return in.Read<uint8_t>() == kNoLogin ? Step::kSocksAddress : Step::kSocksLogin;
}

void ProxyHeaders::StripFromDatagram(const Piece& piece, Flow& flow,
                                     FunctionRef<void(const Piece&)> pass) {
  constexpr std::string_view kSocksStart("\0\0\0", 3);  // Reserved, and "not a fragment".
  const bool is_first = !std::exchange(has_seen_a_piece_, true);
  ByteReader in(piece.bytes);
  if (in.remaining() >= kBinarySignature.size()) ReadProxyHeader(piece.side, in, flow);
  if ((is_first || is_socks_) && AsText(in.rest()).starts_with(kSocksStart)) {
    in.Take(kSocksStart.size());
    ReadSocksAddress(in);
    if (is_first) is_socks_ = !in.failed();
  }
  const std::string_view header = AsText(piece.bytes).substr(0, in.failed() ? 0 : in.offset());
  if (header.empty() || piece.missing > 0) {
    pass({piece.side, piece.bytes.subspan(header.size()), piece.missing});
    return;
  }
  const auto has_header = [&](ByteView one) { return AsText(one).starts_with(header); };
  size_t size = std::min(AsText(piece.bytes).find(header, header.size()), piece.bytes.size());
  if (!IsRunOfDatagrams(piece.bytes, size, has_header)) size = piece.bytes.size();
  ForEachDatagramOfSize(piece.bytes, size,
                        [&](ByteView one) { pass({piece.side, one.subspan(header.size())}); });
}

void ProxyHeaders::GiveUp() {
  for (Side& side : sides_) {
    if (side.pending.empty()) continue;
    side.pending = Buffer();
    side.step = Step::kUnreadable;
  }
}

}  // namespace wiretape
