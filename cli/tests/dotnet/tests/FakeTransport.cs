using System.Collections.Concurrent;

namespace Wiretape.Tests;

/// <summary>
/// A transport whose far side is the test. Like a real one, it recycles an incoming message when
/// the handler returns, and silently discards what is sent to a peer that is not connected.
/// </summary>
internal class FakeTransport : ITransport
{
    private readonly ConcurrentQueue<TransportEvent> _incoming = new();
    private readonly ConcurrentDictionary<int, bool> _connected = new();

    public string Name => "fake";
    public bool IsRunning { get; private set; } = true;
    public int LocalPort { get; private set; }

    /// <summary>The calls that have no other effect, by name.</summary>
    public List<string> Calls { get; } = [];

    public ConcurrentQueue<(int Peer, Delivery Delivery, byte[] Message)> Sent { get; } = new();

    public int PeerOfNextDial { get; set; }

    public void Accept(int peer) =>
        _incoming.Enqueue(new TransportEvent(TransportEvent.Kind.Connected, peer, default));

    /// <summary>The peer counts as connected, with no event to say so.</summary>
    public void ConnectSilently(int peer) => _connected[peer] = true;

    public void Lose(int peer, TransportDisconnectReason reason) => _incoming.Enqueue(
        new TransportEvent(TransportEvent.Kind.Disconnected, peer, default, reason));

    public void Arrive(int peer, byte[] message, Delivery delivery = Delivery.ReliableOrdered)
    {
        var data = new ArraySegment<byte>([0xEE, .. message, 0xEE], 1, message.Length);
#if NEBULA_HAS_SEQUENCED
        bool sequenced = delivery == Delivery.Sequenced;
        _incoming.Enqueue(new TransportEvent(TransportEvent.Kind.Data, peer, data, sequenced));
#else
        _incoming.Enqueue(new TransportEvent(TransportEvent.Kind.Data, peer, data));
#endif
    }

    public virtual void Listen(int port) => LocalPort = port;
    public virtual int Connect(string host, int port) => PeerOfNextDial;
    public void StartClient() => Calls.Add(nameof(StartClient));
    public void Flush() => Calls.Add(nameof(Flush));
    public void Dispose() => Calls.Add(nameof(Dispose));
    public bool IsConnected(int peerId) => _connected.ContainsKey(peerId);
    public int RoundTripMs(int peerId) => 40 + peerId;

    public virtual void Disconnect(int peerId) =>
        Lose(peerId, TransportDisconnectReason.ClosedHere);

    public virtual void Send(int peerId, Delivery delivery, ArraySegment<byte> payload)
    {
        if (IsConnected(peerId)) Sent.Enqueue((peerId, delivery, payload.ToArray()));
    }

    public void Poll(Action<TransportEvent> handler)
    {
        while (_incoming.TryDequeue(out TransportEvent next))
        {
            int peer = next.PeerId;
            if (next.Type == TransportEvent.Kind.Connected) _connected[peer] = true;
            if (next.Type == TransportEvent.Kind.Disconnected) _connected.Remove(peer, out _);
            handler(next);
            next.Data.AsSpan().Fill(0xDD);
        }
    }

    public void Stop()
    {
        IsRunning = false;
        _connected.Clear();
    }
}

/// <summary>Joins transports in memory. A port is only a key, and the host is ignored.</summary>
internal sealed class MemoryNetwork
{
    private readonly Dictionary<int, End> _listeners = [];

    /// <summary>Every message that was sent, by the names of its ends.</summary>
    public List<(string From, string To, Delivery Delivery, byte[] Message)> Traffic { get; } = [];

    public ITransport Join(string name) => new End(this, name);

    private sealed class End(MemoryNetwork network, string name) : FakeTransport
    {
        private readonly Dictionary<int, (End End, int PeerThere)> _far = [];
        private int _peers;

        private string Node => name;

        public override void Listen(int port) => network._listeners[port] = this;

        public override int Connect(string host, int port)
        {
            End far = network._listeners[port];
            int here = _peers++;
            int there = far._peers++;
            _far[here] = (far, there);
            far._far[there] = (this, here);
            Accept(here);
            far.Accept(there);
            return here;
        }

        public override void Disconnect(int peerId)
        {
            base.Disconnect(peerId);
            (End far, int there) = _far[peerId];
            far.Lose(there, TransportDisconnectReason.ClosedByPeer);
        }

        public override void Send(int peerId, Delivery delivery, ArraySegment<byte> payload)
        {
            if (!IsConnected(peerId)) return;
            (End far, int there) = _far[peerId];
            network.Traffic.Add((Node, far.Node, delivery, payload.ToArray()));
            far.Arrive(there, payload.ToArray(), delivery);
        }
    }
}
