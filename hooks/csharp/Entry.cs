#nullable enable
using Nebula;

namespace Wiretape
{
    /// <summary>One connection. A transport reuses peer ids, but serials never repeat.</summary>
    internal sealed class Link
    {
        /// <summary>The address follows these words in the `detail` of a dial.</summary>
        public const string DialPrefix = "dialled ";

        public Link(int peer, long serial, string? dialledAddress)
        {
            Peer = peer;
            Serial = serial;
            Dial = dialledAddress == null ? null : DialPrefix + dialledAddress;
        }

        public int Peer { get; }

        public long Serial { get; }

        /// <summary>Says where this node dialled. It is null unless it is known to have.</summary>
        public string? Dial { get; }
    }

    internal enum EntryKind : byte { Message, Open, MidConnection, Close, FailedDial, Gap, Dropped }

    /// <summary>One thing that happened, on its way to becoming a line.</summary>
    internal struct Entry
    {
        public EntryKind Kind;

        /// <summary>Null for what concerns every link.</summary>
        public Link? Link;

        /// <summary>Whether it goes from this node to the peer.</summary>
        public bool Outbound;

        /// <summary>Null where it is not known.</summary>
        public Delivery? Delivery;

        public string? Detail;
        public long TimeNs;

        /// <summary>How many polls had begun. A stop that closes links counts as one.</summary>
        public long Poll;

        /// <summary>The bytes of a message, or the records that were dropped.</summary>
        public long Count;
    }
}
