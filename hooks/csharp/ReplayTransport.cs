#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Nebula;

namespace Wiretape
{
    /// <summary>
    /// Feeds a node what one node received in a recording, with no sockets and no clock.
    /// <code>
    /// var replay = new ReplayTransport(Directory.GetFiles("incident", "g0.*.jsonl"));
    /// var output = new StreamSink(File.Create("now.jsonl"));
    /// using var recorder = new RecordingTransport(replay, output);
    /// TransportField.Replace(gateway, live => { live.Dispose(); return recorder; });
    /// while (!replay.IsFinished) gateway.Tick();
    /// </code>
    /// Each poll delivers what one recorded poll did, which may be nothing. Recorded peers do not
    /// react to the node: what it sends is discarded. Use it from one thread.
    /// </summary>
    public sealed class ReplayTransport : ITransport, ISecureTransport
    {
        // At 60 polls a second, this is a silence of 19 days.
        private const long MaxIdlePolls = 100_000_000;

        private readonly bool _encrypted;
        private readonly int _pollsToWaitForDial;
        private readonly Action<ReplayedHello>? _supplyTokens;
        private readonly long _tickNs;
        private readonly long _startNs;
        private readonly bool _hasPolls;
        private readonly IEnumerator<ReplayStep> _steps;
        private readonly ReplayPeers _peers = new ReplayPeers();
        private readonly HashSet<int> _connected = new HashSet<int>();
        private readonly Queue<int> _closedByNode = new Queue<int>();

        private ReplayStep? _next;
        private long _poll;
        private int _pollsWaited;

        /// <summary>
        /// Reads the input through once, so that a bad line is refused before the node gets
        /// anything. The replay reads it again, and holds one line at a time.
        /// </summary>
        /// <param name="paths">
        /// Parts of one recording in any order, or the output of <c>wiretape dump --json</c>.
        /// </param>
        /// <exception cref="InvalidDataException">It gives the file, line and cause.</exception>
        public ReplayTransport(IEnumerable<string> paths, ReplayOptions? options = null)
        {
            options ??= new ReplayOptions();
            string[] files = paths.ToArray();
            if (files.Length == 0) throw new ArgumentException("There are no files to replay.");
            if (options.Tick.Ticks <= 0) throw new ArgumentException("A tick must take time.");
            Name = options.Name;
            _encrypted = options.Encrypted;
            _pollsToWaitForDial = options.PollsToWaitForDial;
            _supplyTokens = options.SupplyTokens;
            _tickNs = 100 * options.Tick.Ticks;

            IEnumerable<ReplayStep> script = ReplayScript.Read(files, options.Node);
            long? firstPoll = null;
            long? startNs = null;
            ReplayStep? previous = null;
            int count = 0;
            foreach (ReplayStep step in script)
            {
                firstPoll ??= step.Poll;
                startNs ??= step.TimeNs;
                if (step.Kind is StepKind.Open or StepKind.FailedDial) _peers.Expect(step.Link!);
                if (previous != null) RefuseEndlessSilence(previous, step);
                previous = step;
                count++;
            }
            _hasPolls = firstPoll != null;
            _poll = firstPoll ?? 0;
            _startNs = startNs ?? 0;
            TimeNs = _startNs;

            // The last file may have grown since.
            _steps = script.Take(count).GetEnumerator();
            Advance();
        }

        /// <summary>Raised during a poll, at the place where something is missing.</summary>
        public event Action<ReplayGap>? Gap;

        /// <summary>Whether no poll will deliver anything more.</summary>
        public bool IsFinished => _next == null && _closedByNode.Count == 0;

        /// <summary>The recorded time, in nanoseconds since 1970. It never falls.</summary>
        public long TimeNs { get; private set; }

        /// <summary>Messages of links that the node had closed, or never dialled.</summary>
        public long Withheld { get; private set; }

        public string Name { get; }

        public bool IsRunning { get; private set; } = true;

        public int LocalPort { get; private set; }

        public string SecurityError => "";

        public bool IsEncrypted(int peerId) => _encrypted && IsConnected(peerId);

        public bool IsConnected(int peerId) => _connected.Contains(peerId);

        public int RoundTripMs(int peerId) => IsConnected(peerId) ? 0 : -1;

        public void Listen(int port) => LocalPort = port;

        public void StartClient() { }

        public void Send(int peerId, Delivery delivery, ArraySegment<byte> payload) { }

        public void Flush() { }

        /// <summary>Returns the id under which the matching recorded link will connect.</summary>
        public int Connect(string host, int port) => _peers.Dial($"{host}:{port}");

        /// <summary>The next poll reports the end, and the rest of the link is withheld.</summary>
        public void Disconnect(int peerId)
        {
            if (!_peers.IsInUse(peerId) || _closedByNode.Contains(peerId)) return;
            _connected.Remove(peerId);
            _closedByNode.Enqueue(peerId);
        }

        public void Poll(Action<TransportEvent> handler)
        {
            while (_closedByNode.TryDequeue(out int peerId))
            {
                End(peerId, TransportEvents.ClosedHere, handler);
            }

            if (_next != null && PollOf(_next) > _poll) PassIdlePoll(_next);
            while (_next != null && PollOf(_next) <= _poll)
            {
                ReplayStep step = _next;

                // The time comes first, since the node may dial on a timer that follows it.
                TimeNs = Math.Max(TimeNs, step.TimeNs ?? 0);
                if (WaitsForDial(step)) return;
                Advance(); // If the handler throws, the step is not delivered again.
                Deliver(step, handler);
            }
            _poll++;
        }

        /// <summary>Ends the replay for good, and closes its file.</summary>
        public void Stop()
        {
            IsRunning = false;
            _next = null;
            _connected.Clear();
            _closedByNode.Clear();
            _steps.Dispose();
        }

        public void Dispose() => Stop();

        // The node is polled through every silence, so a damaged number would stall the replay.
        private void RefuseEndlessSilence(ReplayStep previous, ReplayStep step)
        {
            long? idlePolls = step.Poll - previous.Poll;
            idlePolls ??= (step.TimeNs - previous.TimeNs) / _tickNs;
            if (idlePolls > MaxIdlePolls)
            {
                throw step.Line.Refuse($"it follows a silence of more than {MaxIdlePolls} polls");
            }
        }

        private void Advance() => _next = _steps.MoveNext() ? _steps.Current : null;

        private long PollOf(ReplayStep step) =>
            _hasPolls ? step.Poll ?? 0 : ((step.TimeNs ?? _startNs) - _startNs) / _tickNs;

        // A poll in which nothing happened left no line, so such polls share the time evenly.
        private void PassIdlePoll(ReplayStep next)
        {
            long untilNext = Math.Max(0, (next.TimeNs ?? 0) - TimeNs);
            TimeNs += untilNext / (PollOf(next) - _poll + 1);
        }

        // Going on with the other links meanwhile would change the order that caused the incident.
        private bool WaitsForDial(ReplayStep step)
        {
            bool needsDial = step.Kind is StepKind.Open or StepKind.FailedDial;
            if (needsDial && _peers.AwaitsDial(step.Link!) && _pollsWaited < _pollsToWaitForDial)
            {
                _pollsWaited++;
                return true;
            }
            _pollsWaited = 0;
            return false;
        }

        private void Deliver(ReplayStep step, Action<TransportEvent> handler)
        {
            int? peerId = _peers.IdOf(step.Link);
            bool isConnected = peerId != null && IsConnected(peerId.Value);
            bool isClosing = peerId != null && _closedByNode.Contains(peerId.Value);
            switch (step.Kind)
            {
                case StepKind.Open when !step.Link!.Dialled:
                    Begin(_peers.Assign(step.Link), handler);
                    break;
                case StepKind.Open or StepKind.FailedDial when _peers.AwaitsDial(step.Link!):
                    _peers.Abandon(step.Link!);
                    if (step.Kind == StepKind.FailedDial) break;
                    Report(step, null, "the node did not dial this link, so it is left out");
                    break;
                case StepKind.Open when peerId != null && !isClosing:
                    Begin(peerId.Value, handler);
                    break;
                case StepKind.Close or StepKind.FailedDial when peerId != null && !isClosing:
                    End(peerId.Value, step.Reason, handler);
                    break;
                case StepKind.Message when isConnected:
                    byte[] message = ReplayedHello.WithTokens(step.Message, _supplyTokens);
                    handler(TransportEvents.Data(peerId!.Value, message, step.Sequenced));
                    break;
                case StepKind.Message:
                    Withheld++;
                    break;
                case StepKind.Gap when step.Link == null || isConnected:
                    Report(step, peerId, step.Detail);
                    break;
            }
        }

        private void Begin(int peerId, Action<TransportEvent> handler)
        {
            _connected.Add(peerId);
            handler(TransportEvents.Connected(peerId));
        }

        private void End(
            int peerId, TransportDisconnectReason reason, Action<TransportEvent> handler)
        {
            _connected.Remove(peerId);
            _peers.Release(peerId);
            handler(TransportEvents.Disconnected(peerId, reason));
        }

        private void Report(ReplayStep step, int? peerId, string detail) =>
            Gap?.Invoke(new ReplayGap(step.Line.Place, peerId, detail));
    }
}
