#include <asio/steady_timer.hpp>
#include <asio/write.hpp>

#include <array>
#include <chrono>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "recorder/proxy/relays.h"

namespace wiretape {
namespace {

using asio::ip::tcp;

// One client's connection (side 0), and its connection to the server (side 1). Its pending handlers
// keep it alive. A direction reads again only once its last bytes are written, which passes
// backpressure on.
class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(tcp::socket client, const tcp::endpoint& from, const RelayContext& context)
      : context_(context),
        sockets_{tcp::socket(client.get_executor()), tcp::socket(client.get_executor())},
        tapped_(context.TappedFlowOf(Transport::kTcp, from)) {
    sockets_[0] = std::move(client);
  }

  void Start() {
    sockets_[1].async_connect(
        {context_.upstream, context_.upstream_port},
        [self = shared_from_this()](const asio::error_code& error) { self->OnConnected(error); });
  }

 private:
  static constexpr size_t kBufferBytes = 32 * kKiB;

  void OnConnected(const asio::error_code& error) {
    if (error) {
      context_.NoteUpstreamFailure(error);
      return;
    }
    for (int side = 0; side < 2; ++side) {
      Set(side, tcp::no_delay(true));
      // Else a peer that vanished would hold its connection for ever.
      Set(side, tcp::socket::keep_alive(true));
      Read(side);
    }
  }

  void Read(int side) {
    sockets_[side].async_read_some(
        asio::buffer(buffers_[side]),
        [self = shared_from_this(), side](const asio::error_code& error, size_t size) {
          if (error) {
            self->OnReadFailed(side, error);
          } else {
            self->Pass(side, size);
          }
        });
  }

  void Pass(int side, size_t size) {
    if (ended_) return;
    // This writes at once if it can, so the copy is made while the bytes travel.
    asio::async_write(sockets_[1 - side], asio::buffer(buffers_[side], size),
                      [self = shared_from_this(), side](const asio::error_code& error, size_t) {
                        if (error) {
                          self->EndDirection(1 - side);
                        } else {
                          self->Read(side);
                        }
                      });
    context_.tap.Copy(tapped_, side, {buffers_[side].data(), size});
  }

  void OnReadFailed(int side, const asio::error_code& error) {
    asio::error_code ignored;
    if (error == asio::error::eof) {
      std::ignore = sockets_[1 - side].shutdown(tcp::socket::shutdown_send, ignored);
    } else {
      // The other end must learn of a reset too, and not take it for a clean end.
      Set(1 - side, tcp::socket::linger(true, 0));
      open_directions_ = 1;
    }
    EndDirection(side);
  }

  // After a failed write the other direction goes on, since the end that has gone may have left
  // last words. Its read then fails too.
  void EndDirection(int closer) {
    if (ended_) return;
    if (!closed_by_) closed_by_ = closer;
    --open_directions_;
    if (open_directions_ > 0) return;
    ended_ = true;
    context_.tap.End(tapped_, closed_by_);
    asio::error_code ignored;
    for (tcp::socket& socket : sockets_) std::ignore = socket.close(ignored);
  }

  void Set(int side, const auto& option) {
    asio::error_code ignored;
    std::ignore = sockets_[side].set_option(option, ignored);
  }

  const RelayContext& context_;
  std::array<tcp::socket, 2> sockets_;
  Tap::TappedFlow tapped_;
  std::optional<int> closed_by_;
  int open_directions_ = 2;
  bool ended_ = false;
  std::array<std::array<uint8_t, kBufferBytes>, 2> buffers_;
};

class Listener : public std::enable_shared_from_this<Listener> {
 public:
  Listener(tcp::acceptor acceptor, const RelayContext& context)
      : context_(context), acceptor_(std::move(acceptor)), pause_(acceptor_.get_executor()) {}

  void Accept() {
    acceptor_.async_accept(
        client_, [self = shared_from_this()](const asio::error_code& error, tcp::socket socket) {
          if (error) {
            self->Pause(error);
            return;
          }
          std::make_shared<Connection>(std::move(socket), self->client_, self->context_)->Start();
          self->Accept();
        });
  }

 private:
  // Without a free descriptor, trying again at once would spin.
  void Pause(const asio::error_code& error) {
    context_.notices.Post("cannot accept a client: " + error.message());
    pause_.expires_after(std::chrono::milliseconds(100));
    pause_.async_wait([self = shared_from_this()](const asio::error_code&) { self->Accept(); });
  }

  const RelayContext& context_;
  tcp::acceptor acceptor_;
  asio::steady_timer pause_;
  tcp::endpoint client_;
};

}  // namespace

void RelayTcp(tcp::acceptor acceptor, const RelayContext& context) {
  std::make_shared<Listener>(std::move(acceptor), context)->Accept();
}

}  // namespace wiretape
