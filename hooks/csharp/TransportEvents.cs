#nullable enable
using System;
using System.Reflection;
using Nebula;

namespace Wiretape
{
    /// <summary>
    /// All that depends on which Nebula this is compiled against. Up to 0.1.0-beta.2,
    /// <see cref="TransportEvent"/> has no <c>Sequenced</c> field.
    /// </summary>
    internal static class TransportEvents
    {
        public const TransportDisconnectReason ClosedHere = (TransportDisconnectReason)1;

        // By the value of TransportDisconnectReason. They are the `detail` of a close.
        private static readonly string[] Reasons =
        {
            "unknown", "closed here", "timeout", "no network", "host unreachable",
            "closed by the peer", "refused", "security failure",
        };

        private static readonly bool HasSequencedField = IsField(default(TransportEvent).Sequenced);

        private static readonly FieldInfo? SequencedField =
            typeof(TransportEvent).GetField("Sequenced");

        /// <summary>False means reliable, or that the transport cannot tell.</summary>
        public static bool IsSequenced(in TransportEvent received) =>
            HasSequencedField && ValueOf(received.Sequenced);

        public static TransportEvent Connected(int peer) =>
            new TransportEvent(TransportEvent.Kind.Connected, peer, default);

        public static TransportEvent Disconnected(int peer, TransportDisconnectReason reason) =>
            new TransportEvent(TransportEvent.Kind.Disconnected, peer, default, reason);

        public static TransportEvent Data(int peer, byte[] message, bool sequenced)
        {
            var data = new ArraySegment<byte>(message);
            object received = new TransportEvent(TransportEvent.Kind.Data, peer, data);
            SequencedField?.SetValue(received, sequenced);
            return (TransportEvent)received;
        }

        public static string Describe(TransportDisconnectReason reason) =>
            (int)reason < Reasons.Length ? Reasons[(int)reason] : Reasons[0];

        /// <summary>The inverse of <see cref="Describe"/>. Other words mean "unknown".</summary>
        public static TransportDisconnectReason ParseReason(string detail) =>
            (TransportDisconnectReason)Math.Max(0, Array.IndexOf(Reasons, detail));

        // Where the field exists, `x.Sequenced` is that field, and the compiler picks the overloads
        // for bool. Where it does not, the name falls back to this extension method, and it picks
        // those for a delegate. Reflection would do too, but would box every event.
        private static bool Sequenced(this object withoutField) => false;

        private static bool IsField(bool field) => true;

        private static bool IsField(Func<bool> fallback) => false;

        private static bool ValueOf(bool field) => field;

        private static bool ValueOf(Func<bool> fallback) => fallback();
    }
}
