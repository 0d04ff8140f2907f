#nullable enable
using System;
using System.IO;

namespace Wiretape
{
    /// <summary>Writes a whole recording to one stream, which it owns.</summary>
    public sealed class StreamSink : RecordingSink
    {
        private readonly Stream _stream;
        private bool _mayEndInMidLine;

        public StreamSink(Stream stream) => _stream = stream;

        /// <summary>A failure is final, since a stream cannot take back half a line.</summary>
        public override void Write(ReadOnlySpan<byte> lines)
        {
            if (_mayEndInMidLine) throw new IOException("An earlier write failed.");
            _mayEndInMidLine = true;
            _stream.Write(lines);
            _stream.Flush();
            _mayEndInMidLine = false;
        }

        public override void Dispose() => _stream.Dispose();
    }
}
