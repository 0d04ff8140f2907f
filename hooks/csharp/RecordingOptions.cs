#nullable enable
using System;

namespace Wiretape
{
    /// <summary>Limits for a <see cref="RecordingTransport"/>, which reads them once.</summary>
    public sealed class RecordingOptions
    {
        /// <summary>
        /// Room for messages that are not yet written, allocated at the start. The game fills one
        /// half while the other is written. The default is 16 MiB, and the least is 1 KiB.
        /// </summary>
        public int BacklogBytes { get; set; } = 16 << 20;

        /// <summary>The same as a count. The default is 65,536, and the least is 64.</summary>
        public int BacklogRecords { get; set; } = 1 << 16;

        /// <summary>
        /// How long <c>Dispose</c>, or the end of the process, waits for the backlog to be
        /// written. The default is 3 seconds.
        /// </summary>
        public TimeSpan CloseTimeout { get; set; } = TimeSpan.FromSeconds(3);

        /// <summary>
        /// Called on the writer's thread when the sink starts to fail, and not again until it has
        /// worked in between. What it throws is ignored.
        /// </summary>
        public Action<Exception>? OnError { get; set; }
    }
}
