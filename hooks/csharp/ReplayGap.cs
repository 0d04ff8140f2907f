#nullable enable

namespace Wiretape
{
    /// <summary>A place where the node gets less in the replay than it got at the time.</summary>
    public sealed class ReplayGap
    {
        internal ReplayGap(string place, int? peerId, string detail)
        {
            Place = place;
            PeerId = peerId;
            Detail = detail;
        }

        /// <summary>The file and line, as FILE:LINE.</summary>
        public string Place { get; }

        /// <summary>The peer whose messages are missing, or null if it may be any.</summary>
        public int? PeerId { get; }

        public string Detail { get; }

        public override string ToString() => $"{Place}: {Detail}";
    }
}
