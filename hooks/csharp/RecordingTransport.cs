#nullable enable
using System;
using System.Threading;
using Nebula;

namespace Wiretape
{
    /// <summary>
    /// Records all that passes through a node's outermost transport, and changes none of it.
    /// <code>
    /// var files = new RotatingFileSink("recordings/w1", budgetBytes: 2L &lt;&lt; 30);
    /// TransportField.Replace(worker, inner => new RecordingTransport(inner, files));
    /// </code>
    /// A message costs the caller one copy and no allocation; another thread does the rest. If that
    /// thread falls behind or its sink fails, the recording gets a gap and the game goes on.
    /// The handler may call back into the transport. Any thread may send, if the inner transport
    /// allows it, but only one may poll.
    /// <para>
    /// Around a <see cref="ReplayTransport"/> it writes the recorded times and gaps, and waits
    /// where it would otherwise drop, so that every run gives the same lines.
    /// </para>
    /// </summary>
    public sealed class RecordingTransport : ITransport, ISecureTransport
    {
        private readonly ITransport _inner;
        private readonly Backlog _backlog;
        private readonly LinkLog _log;
        private readonly RecordingWriter _writer;
        private readonly TimeSpan _closeTimeout;

        // This is made once, since making a delegate allocates.
        private readonly Action<TransportEvent> _logAndForward;
        private Action<TransportEvent>? _handler;
        private bool _disposed;

        /// <summary>Owns the inner transport and the sink from here on.</summary>
        public RecordingTransport(
            ITransport inner, RecordingSink sink, RecordingOptions? options = null)
        {
            _inner = inner ?? throw new ArgumentNullException(nameof(inner));
            if (sink == null) throw new ArgumentNullException(nameof(sink));
            options ??= new RecordingOptions();
            if (options.CloseTimeout.TotalMilliseconds is < Timeout.Infinite or > int.MaxValue)
            {
                throw new ArgumentException("CloseTimeout must be infinite, or from 0 to 24 days.");
            }

            var replay = inner as ReplayTransport;
            _backlog = new Backlog(
                options.BacklogRecords, options.BacklogBytes, waitWhenFull: replay != null);
            if (replay == null)
            {
                _log = new LinkLog(_backlog, WallClockNs);
                _closeTimeout = options.CloseTimeout;
            }
            else
            {
                _log = new LinkLog(_backlog, () => replay.TimeNs);
                _closeTimeout = Timeout.InfiniteTimeSpan;
                replay.Gap += gap => _log.Gap(gap.PeerId, gap.Detail);
            }
            _writer = new RecordingWriter(_backlog, sink, options.OnError);
            _logAndForward = LogAndForward;

            // The messages before a crash are the ones that matter.
            AppDomain.CurrentDomain.ProcessExit += OnProcessEnding;
            AppDomain.CurrentDomain.UnhandledException += OnProcessEnding;
            AppDomain.CurrentDomain.DomainUnload += OnDomainUnload;
        }

        /// <summary>How many records were lost to a full backlog or a failing sink.</summary>
        public long Dropped => _backlog.Dropped + _writer.Lost;

        /// <summary>Why writing last began to fail, or null if it never has.</summary>
        public Exception? Error => _writer.Error;

        public string Name => _inner.Name;

        public bool IsRunning => _inner.IsRunning;

        public int LocalPort => _inner.LocalPort;

        public string SecurityError =>
            _inner is ISecureTransport secure ? secure.SecurityError : "";

        public bool IsEncrypted(int peerId) =>
            _inner is ISecureTransport secure && secure.IsEncrypted(peerId);

        public void Listen(int port) => _inner.Listen(port);

        public void StartClient() => _inner.StartClient();

        public void Disconnect(int peerId) => _inner.Disconnect(peerId);

        public bool IsConnected(int peerId) => _inner.IsConnected(peerId);

        public int RoundTripMs(int peerId) => _inner.RoundTripMs(peerId);

        public void Flush() => _inner.Flush();

        public int Connect(string host, int port)
        {
            int peerId = _inner.Connect(host, port);
            _log.Dialled(peerId, $"{host}:{port}", _inner.IsConnected(peerId));
            return peerId;
        }

        /// <summary>A transport discards what it cannot send, so that is not recorded.</summary>
        public void Send(int peerId, Delivery delivery, ArraySegment<byte> payload)
        {
            if (_inner.IsConnected(peerId)) _log.Sent(peerId, delivery, payload);
            _inner.Send(peerId, delivery, payload);
        }

        public void Poll(Action<TransportEvent> handler)
        {
            Action<TransportEvent>? outerHandler = _handler;
            _handler = handler;
            _log.PollBegins();
            try
            {
                _inner.Poll(_logAndForward);
            }
            finally
            {
                _handler = outerHandler;
            }
        }

        /// <summary>Ends the links. The recording goes on, in case the node starts again.</summary>
        public void Stop()
        {
            _inner.Stop();
            _log.Stopped();
        }

        /// <summary>
        /// Blocks until the sink has been offered all that is recorded so far. Returns false if
        /// the time ran out first.
        /// </summary>
        public bool WaitUntilWritten(TimeSpan timeout) => _backlog.WaitForWriter(timeout);

        /// <summary>
        /// Disposes the inner transport and ends the recording, for which it waits no longer than
        /// <see cref="RecordingOptions.CloseTimeout"/>.
        /// </summary>
        public void Dispose()
        {
            if (_disposed) return;
            _disposed = true;
            try
            {
                _inner.Dispose();
            }
            finally
            {
                EndRecording();
            }
        }

        private static long WallClockNs() => 100 * (DateTime.UtcNow - DateTime.UnixEpoch).Ticks;

        private void EndRecording()
        {
            AppDomain.CurrentDomain.ProcessExit -= OnProcessEnding;
            AppDomain.CurrentDomain.UnhandledException -= OnProcessEnding;
            AppDomain.CurrentDomain.DomainUnload -= OnDomainUnload;
            _log.Stopped();
            _backlog.Close();
            _writer.Join(_closeTimeout);
        }

        // Unity's editor unloads the domain to reload scripts, which aborts the writer's thread.
        private void OnDomainUnload(object? sender, EventArgs e) => EndRecording();

        private void OnProcessEnding(object? sender, EventArgs e) =>
            WaitUntilWritten(_closeTimeout);

        // The log comes first, because the handler sends its answers before it returns.
        private void LogAndForward(TransportEvent incoming)
        {
            switch (incoming.Type)
            {
                case TransportEvent.Kind.Connected:
                    _log.Connected(incoming.PeerId);
                    break;
                case TransportEvent.Kind.Disconnected:
                    _log.Disconnected(incoming.PeerId, incoming.Reason);
                    break;
                case TransportEvent.Kind.Data:
                    bool isSequenced = TransportEvents.IsSequenced(incoming);
                    Delivery? delivery = isSequenced ? Delivery.Sequenced : null;
                    _log.Received(incoming.PeerId, delivery, incoming.Data);
                    break;
            }
            _handler?.Invoke(incoming);
        }
    }
}
