#include "recorder/proxy/proxy.h"

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>

#include <cstring>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>

#include "core/base/result.h"
#include "core/base/text.h"
#include "core/io/socket.h"
#include "recorder/flows/recorder.h"
#include "recorder/proxy/relays.h"

namespace wiretape {
namespace {

using asio::ip::tcp;
using asio::ip::udp;

Result<tcp::endpoint> Resolve(std::string_view text) {
  const Result<SocketAddress> address = SocketAddress::Resolve(text);
  if (!address) return Forward(address);
  tcp::endpoint endpoint;
  std::memcpy(endpoint.data(), address->get(), address->size);
  return endpoint;
}

std::string ToString(const tcp::endpoint& endpoint) {
  return RelayContext::AddressOf(endpoint.address(), endpoint.port()).ToString();
}

asio::ip::address WithoutMapping(const asio::ip::address& address) {
  if (!address.is_v6() || !address.to_v6().is_v4_mapped()) return address;
  return asio::ip::make_address_v4(asio::ip::v4_mapped, address.to_v6());
}

// Where a connection to that address really goes: 0.0.0.0 and :: stand for loopback.
asio::ip::address DestinationOf(const asio::ip::address& dialled) {
  asio::ip::address address = WithoutMapping(dialled);
  if (!address.is_unspecified()) return address;
  if (address.is_v4()) return asio::ip::address_v4::loopback();
  return asio::ip::address_v6::loopback();
}

class Proxy : public Feed {
 public:
  Proxy(const ProtocolList& protocols, ProxyOptions options, TrafficHints hints)
      : protocols_(protocols), options_(std::move(options)), hints_(std::move(hints)) {
    hints_.is_all_game = true;
  }

  Status Open() {
    const Result<tcp::endpoint> listen = Resolve(options_.listen);
    if (!listen) return Forward(listen, "--listen");
    const Result<tcp::endpoint> upstream = Resolve(options_.upstream);
    if (!upstream) return Forward(upstream, "--upstream");
    upstream_ = *upstream;
    if (upstream_.port() == 0) return Fail("--upstream: 0 is no server's port");
    if (LeadsBack(*listen)) return Fail("--upstream is the proxy's own address");

    // A port that is free for TCP may be taken for UDP.
    constexpr int kMaxTries = 20;
    asio::error_code error = Bind(*listen);
    for (int i = 1; error && listen->port() == 0 && i < kMaxTries; ++i) error = Bind(*listen);
    if (error) return Fail("cannot listen on {}: {}", ToString(*listen), error.message());
    if (LeadsBack(bound_)) return Fail("--upstream is the port that the proxy was given");
    return {};
  }

  std::string place() const override { return ToString(bound_); }

  Status Run(Spool& spool, int stop) override {
    Tap tap(protocols_, hints_, spool);
    const RelayContext context{.protocols = protocols_,
                               .options = options_,
                               .upstream = upstream_.address(),
                               .upstream_port = upstream_.port(),
                               .tap = tap,
                               .notices = spool.notices()};
    if (acceptor_.is_open()) RelayTcp(std::move(acceptor_), context);
    if (socket_.is_open()) RelayUdp(std::move(socket_), context);
    asio::posix::stream_descriptor stopper(io_, dup(stop));
    stopper.async_wait(asio::posix::stream_descriptor::wait_read,
                       [this](const asio::error_code&) { io_.stop(); });
    io_.run();
    return {};
  }

 private:
  // Whether what is sent upstream would arrive at a socket that listens there.
  bool LeadsBack(const tcp::endpoint& listen) {
    if (listen.port() != upstream_.port()) return false;
    const asio::ip::address own = WithoutMapping(listen.address());
    const asio::ip::address target = DestinationOf(upstream_.address());
    if (!own.is_unspecified()) return own == target;
    // A socket on :: takes IPv4 too. Only an address of this host can be bound.
    if (own.is_v4() && !target.is_v4()) return false;
    udp::socket probe(io_);
    const udp::endpoint any_port(target, 0);
    asio::error_code error;
    std::ignore = probe.open(any_port.protocol(), error);
    if (!error) std::ignore = probe.bind(any_port, error);
    return !error;
  }

  bool Needs(Transport transport) const {
    const std::optional<Framing>& framing = RecorderOf(protocols_.Find(hints_.protocol)).framing;
    return !framing || framing->transport == transport;
  }

  // Binds TCP and UDP to one port, which TCP chooses if it is 0.
  asio::error_code Bind(const tcp::endpoint& wanted) {
    bound_ = wanted;
    asio::error_code error;
    if (Needs(Transport::kTcp)) error = BindTcp();
    if (!error && Needs(Transport::kUdp)) error = BindUdp();
    return error;
  }

  asio::error_code BindTcp() {
    asio::error_code error;
    acceptor_ = tcp::acceptor(io_);
    std::ignore = acceptor_.open(bound_.protocol(), error);
    if (!error) std::ignore = acceptor_.set_option(tcp::acceptor::reuse_address(true), error);
    if (!error) std::ignore = acceptor_.bind(bound_, error);
    if (!error) std::ignore = acceptor_.listen(tcp::acceptor::max_listen_connections, error);
    if (!error) bound_ = acceptor_.local_endpoint();
    return error;
  }

  asio::error_code BindUdp() {
    asio::error_code error;
    socket_ = udp::socket(io_);
    const udp::endpoint endpoint(bound_.address(), bound_.port());
    std::ignore = socket_.open(endpoint.protocol(), error);
    if (!error) std::ignore = socket_.bind(endpoint, error);
    if (!error) bound_.port(socket_.local_endpoint().port());
    return error;
  }

  const ProtocolList& protocols_;
  ProxyOptions options_;
  TrafficHints hints_;
  asio::io_context io_{1};
  tcp::acceptor acceptor_{io_};
  udp::socket socket_{io_};
  tcp::endpoint bound_;
  tcp::endpoint upstream_;
};

}  // namespace

Result<std::unique_ptr<Feed>> OpenProxy(const ProtocolList& protocols, const ProxyOptions& options,
                                        const TrafficHints& hints) {
  auto proxy = std::make_unique<Proxy>(protocols, options, hints);
  if (Status opened = proxy->Open(); !opened) return Forward(opened);
  return proxy;
}

}  // namespace wiretape
