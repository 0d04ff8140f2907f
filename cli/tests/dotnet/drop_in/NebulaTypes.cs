// Stand-ins for the types of Nebula's transport seam. They have its signatures and nothing more.
using System;

namespace Nebula
{
    public enum Delivery : byte { Sequenced, ReliableOrdered }

    /// <summary>The hook knows only the numbers, so that it cannot depend on these names.</summary>
    public enum TransportDisconnectReason : byte
    {
        Unknown, ClosedHere, TimedOut, NoNetwork, HostUnreachable, ClosedByPeer, Refused, Insecure,
    }

    public readonly struct TransportEvent
    {
        public readonly Kind Type;
        public readonly int PeerId;
        public readonly ArraySegment<byte> Data;
        public readonly TransportDisconnectReason Reason;
#if NEBULA_HAS_SEQUENCED
        public readonly bool Sequenced;
#endif

        public enum Kind : byte { Connected, Disconnected, Data }

        public TransportEvent(Kind type, int peerId, ArraySegment<byte> data) : this() =>
            (Type, PeerId, Data) = (type, peerId, data);

#if NEBULA_HAS_SEQUENCED
        public TransportEvent(Kind type, int peerId, ArraySegment<byte> data, bool sequenced)
            : this(type, peerId, data) => Sequenced = sequenced;

        public TransportEvent(
            Kind type, int peerId, ArraySegment<byte> data, TransportDisconnectReason reason,
            bool sequenced = false)
            : this(type, peerId, data, sequenced) => Reason = reason;
#else
        public TransportEvent(
            Kind type, int peerId, ArraySegment<byte> data, TransportDisconnectReason reason)
            : this(type, peerId, data) => Reason = reason;
#endif
    }

    public interface ITransport : IDisposable
    {
        string Name { get; }
        bool IsRunning { get; }
        int LocalPort { get; }

        void Listen(int port);
        void StartClient();
        int Connect(string host, int port);
        void Disconnect(int peerId);
        bool IsConnected(int peerId);
        int RoundTripMs(int peerId);
        void Send(int peerId, Delivery delivery, ArraySegment<byte> payload);
        void Poll(Action<TransportEvent> handler);
        void Flush();
        void Stop();
    }

    public interface ISecureTransport
    {
        string SecurityError { get; }

        bool IsEncrypted(int peerId);
    }
}
