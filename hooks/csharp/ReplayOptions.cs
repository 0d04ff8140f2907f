#nullable enable
using System;

namespace Wiretape
{
    /// <summary>Choices for a <see cref="ReplayTransport"/>, which reads them once.</summary>
    public sealed class ReplayOptions
    {
        /// <summary>
        /// Whose input to replay from the output of <c>wiretape dump --json</c>, such as
        /// "gateway:g0" or "worker:1". The hook's own files are of one node, and need none.
        /// </summary>
        public string? Node { get; set; }

        /// <summary>What a poll covers if no line has `poll`. The default is 1/60 s.</summary>
        public TimeSpan Tick { get; set; } = TimeSpan.FromTicks(TimeSpan.TicksPerSecond / 60);

        /// <summary>
        /// How many polls the replay stands still for the node to dial a link that it dialled in
        /// the recording. After that the link is left out, as a gap. The default is 600.
        /// </summary>
        public int PollsToWaitForDial { get; set; } = 600;

        /// <summary>
        /// What <c>IsEncrypted</c> says of every link, which a recording does not tell. The
        /// default is true, so that a gateway which requires encryption admits its clients.
        /// </summary>
        public bool Encrypted { get; set; } = true;

        /// <summary>What <c>Name</c> returns. The default is "replay".</summary>
        public string Name { get; set; } = "replay";

        /// <summary>
        /// Called with each <c>Hello</c> before the node gets it, to supply tokens that the node
        /// will accept. Without it, tokens that were blanked arrive empty.
        /// </summary>
        public Action<ReplayedHello>? SupplyTokens { get; set; }
    }
}
