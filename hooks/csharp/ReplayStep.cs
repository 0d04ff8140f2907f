#nullable enable
using System;
using Nebula;

namespace Wiretape
{
    /// <summary>One connection of the replayed node, as the recording has it.</summary>
    internal sealed class RecordedLink
    {
        /// <summary>Counts the links in the order in which they start.</summary>
        public int Number;

        /// <summary>The `link` of its lines.</summary>
        public string Serial = "";

        /// <summary>Null where the recording has a name in its place.</summary>
        public int? PeerId;

        /// <summary>Whether the replayed node dialled it.</summary>
        public bool Dialled;

        /// <summary>The HOST:PORT that it dialled, if the recording says.</summary>
        public string? Address;

        public bool HasReceivedHello;
    }

    internal enum StepKind
    {
        /// <summary>Nothing arrives, but the time is known, as when the node sent.</summary>
        Time,
        Open,
        Message,
        Close,
        FailedDial,
        Gap,
    }

    /// <summary>One thing that happened to the replayed node.</summary>
    internal sealed class ReplayStep
    {
        public StepKind Kind;
        public FileLine Line;

        /// <summary>Null for a step that concerns no single link.</summary>
        public RecordedLink? Link;

        /// <summary>Null until the recording has given a time.</summary>
        public long? TimeNs;

        /// <summary>Null if the recording has given no poll.</summary>
        public long? Poll;

        public byte[] Message = Array.Empty<byte>();
        public bool Sequenced;
        public TransportDisconnectReason Reason;
        public string Detail = "";
    }
}
