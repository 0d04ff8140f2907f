#include <asio/steady_timer.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "core/base/bytes.h"
#include "core/record/record.h"
#include "recorder/flows/recorder.h"
#include "recorder/live/clock.h"
#include "recorder/proxy/relays.h"

namespace wiretape {
namespace {

using asio::ip::udp;

constexpr size_t kMaxClients = 10'000;
constexpr int kSocketBufferBytes = 4 * kMiB;  // The system may allow less.
constexpr int kDatagramsAtOnce = 64;

// The server tells clients apart by address, so each has a socket of its own towards it.
struct Client {
  udp::endpoint address;
  udp::socket upstream;
  Tap::TappedFlow tapped;
  int64_t heard_ns = 0;  // When it last sent a datagram, by the steady clock.
};

// No datagram is ever queued: one that cannot be sent at once is dropped, as a router would.
class UdpRelay : public std::enable_shared_from_this<UdpRelay> {
 public:
  UdpRelay(udp::socket socket, const RelayContext& context)
      : context_(context),
        socket_(std::move(socket)),
        port_(socket_.local_endpoint().port()),
        sweep_(socket_.get_executor()) {
    Prepare(socket_);
  }

  void AwaitClients() {
    socket_.async_receive_from(
        asio::buffer(from_client_), sender_,
        [self = shared_from_this()](const asio::error_code& error, size_t size) {
          if (!error) self->ToServer({self->from_client_.data(), size});
          self->AwaitClients();
        });
  }

  // Forgets the clients that have fallen silent, and sets a timer to do so again.
  void SweepIdleClients() {
    const int64_t idle_ns = context_.options.idle_ns;
    std::erase_if(clients_, [&, now_ns = SteadyClockNs()](const auto& entry) {
      Client& client = *entry.second;
      if (now_ns - client.heard_ns < idle_ns) return false;
      context_.tap.End(client.tapped, std::nullopt);
      asio::error_code ignored;
      std::ignore = client.upstream.close(ignored);
      return true;
    });
    sweep_.expires_after(std::chrono::nanoseconds(std::min(idle_ns / 2, kSecond)));
    sweep_.async_wait(
        [self = shared_from_this()](const asio::error_code&) { self->SweepIdleClients(); });
  }

 private:
  static void Prepare(udp::socket& socket) {
    asio::error_code ignored;
    std::ignore = socket.non_blocking(true, ignored);
    std::ignore = socket.set_option(udp::socket::receive_buffer_size(kSocketBufferBytes), ignored);
    std::ignore = socket.set_option(udp::socket::send_buffer_size(kSocketBufferBytes), ignored);
  }

  void ToServer(ByteView datagram) {
    const auto found = clients_.find(sender_);
    Client* client = found != clients_.end() ? found->second.get() : Admit();
    if (client == nullptr) return;
    asio::error_code error;
    client->upstream.send(asio::buffer(datagram.data(), datagram.size()), 0, error);
    if (error) context_.NoteUpstreamFailure(error);
    Copy(*client, 0, datagram);
  }

  // Makes a client of sender_. Returns null, and tells the user, if it cannot.
  Client* Admit() {
    if (clients_.size() >= kMaxClients) {
      context_.notices.Post(fmt::format("over {} UDP clients; new ones are ignored", kMaxClients));
      return nullptr;
    }
    const auto client =
        std::make_shared<Client>(Client{sender_, udp::socket(socket_.get_executor()),
                                        context_.TappedFlowOf(Transport::kUdp, sender_)});
    asio::error_code error;
    std::ignore = client->upstream.connect({context_.upstream, context_.upstream_port}, error);
    if (error) {
      context_.NoteUpstreamFailure(error);
      return nullptr;
    }
    Prepare(client->upstream);
    AwaitServer(client);
    clients_.emplace(sender_, client);
    return client.get();
  }

  // Peeking at one byte starts a read that cannot miss a wake-up, and needs no buffer per client.
  void AwaitServer(const std::shared_ptr<Client>& client) {
    client->upstream.async_receive(
        asio::buffer(peeked_), udp::socket::message_peek,
        [self = shared_from_this(), client](const asio::error_code& error, size_t) {
          if (!client->upstream.is_open()) return;
          if (error) {
            self->context_.NoteUpstreamFailure(error);
          } else {
            self->ToClient(*client);
          }
          self->AwaitServer(client);
        });
  }

  void ToClient(Client& client) {
    asio::error_code error;
    for (int i = 0; i < kDatagramsAtOnce; ++i) {
      const size_t size = client.upstream.receive(asio::buffer(from_server_), 0, error);
      if (error) return;
      const ByteView datagram(from_server_.data(), size);
      const ByteView sent = Redirected(datagram);
      socket_.send_to(asio::buffer(sent.data(), sent.size()), client.address, 0, error);
      if (error) context_.notices.Post("a datagram to a client was dropped: " + error.message());
      Copy(client, 1, datagram);
    }
  }

  // The datagram to forward. If it advertises the server's own port, and the user has asked for it,
  // that is one which advertises the proxy's.
  ByteView Redirected(ByteView datagram) {
    for (const Protocol& protocol : context_.protocols) {
      const Recorder& recorder = RecorderOf(&protocol);
      if (recorder.advertise == nullptr || !recorder.advertise(datagram, port_, rewritten_))
        continue;
      if (context_.options.rewrite_adverts) return rewritten_;
      context_.notices.Post(fmt::format(
          "the {} server's pong names another port than {}, so a client that follows it will "
          "bypass the proxy and not be recorded; pass --rewrite-pong",
          protocol.name(), port_));
    }
    return datagram;
  }

  void Copy(Client& client, int side, ByteView datagram) {
    if (side == 0) client.heard_ns = SteadyClockNs();
    if (!datagram.empty()) context_.tap.Copy(client.tapped, side, datagram);
  }

  const RelayContext& context_;
  udp::socket socket_;
  uint16_t port_;
  asio::steady_timer sweep_;
  std::map<udp::endpoint, std::shared_ptr<Client>> clients_;
  udp::endpoint sender_;
  Buffer from_client_ = Buffer(64 * kKiB);
  Buffer from_server_ = Buffer(64 * kKiB);
  std::array<uint8_t, 1> peeked_{};
  Buffer rewritten_;
};

}  // namespace

void RelayUdp(udp::socket socket, const RelayContext& context) {
  const auto relay = std::make_shared<UdpRelay>(std::move(socket), context);
  relay->AwaitClients();
  relay->SweepIdleClients();
}

}  // namespace wiretape
