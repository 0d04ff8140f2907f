using System.Diagnostics;

namespace Wiretape.Tests;

/// <summary>
/// Measures what recording costs the game's thread. A tick receives 500 messages and answers each,
/// over a transport that does nothing. Between ticks, outside the timed part, the writer catches
/// up, so that no message is cheap for having been dropped. The run fails if the game's thread
/// allocates or a message is dropped, and never for its time.
/// </summary>
internal static class Benchmark
{
    private const int MessageBytes = 200;
    private const int Peers = 50;
    private const int ArrivalsInTick = 500;
    private const int MessagesInTick = 2 * ArrivalsInTick;
    private const int WarmUpTicks = 500;
    private const int Ticks = 1000;

    public static int Run()
    {
        DirectoryInfo folder = Directory.CreateTempSubdirectory("wiretape");
        try
        {
            Measure("bare", new IdleTransport());
            var files = new RotatingFileSink($"{folder}/benchmark", budgetBytes: 64 << 20);
            using var recorder = new RecordingTransport(new IdleTransport(), files);
            long allocated = Measure("recorded", recorder);
            Console.WriteLine($"{recorder.Dropped} dropped");
            return allocated == 0 && recorder.Dropped == 0 ? 0 : 1;
        }
        finally
        {
            folder.Delete(recursive: true);
        }
    }

    /// <summary>Prints one line, and returns the bytes that the ticks allocated.</summary>
    private static long Measure(string name, ITransport transport)
    {
        Action<TransportEvent> answer =
            incoming => transport.Send(incoming.PeerId, Delivery.Sequenced, incoming.Data);
        var nanoseconds = new double[Ticks];
        long allocated = 0;
        long allThreadsBefore = 0;
        for (int tick = -WarmUpTicks; tick < Ticks; tick++)
        {
            if (tick == 0) allThreadsBefore = GC.GetTotalAllocatedBytes(precise: true);
            long bytesBefore = GC.GetAllocatedBytesForCurrentThread();
            long start = Stopwatch.GetTimestamp();
            transport.Poll(answer);
            if (tick >= 0)
            {
                nanoseconds[tick] = Stopwatch.GetElapsedTime(start).TotalNanoseconds;
                allocated += GC.GetAllocatedBytesForCurrentThread() - bytesBefore;
            }
            (transport as RecordingTransport)?.WaitUntilWritten(Timeout.InfiniteTimeSpan);
        }
        long allThreads = GC.GetTotalAllocatedBytes(precise: true) - allThreadsBefore;

        Array.Sort(nanoseconds);
        Console.WriteLine(
            $"{name}: {Ticks * MessagesInTick} messages of {MessageBytes} bytes; " +
            $"{nanoseconds[Ticks / 2] / MessagesInTick:F0} ns each in the median tick, " +
            $"{nanoseconds[Ticks * 99 / 100] / MessagesInTick:F0} ns at the 99th percentile; " +
            $"{allocated} bytes allocated by the caller, {allThreads} by all threads");
        return allocated;
    }

    private sealed class IdleTransport : ITransport
    {
        private readonly byte[] _message = [14, .. new byte[MessageBytes - 1]];

        public string Name => "idle";
        public bool IsRunning => true;
        public int LocalPort => 0;

        public void Poll(Action<TransportEvent> handler)
        {
            for (int i = 0; i < ArrivalsInTick; i++)
            {
                handler(new TransportEvent(TransportEvent.Kind.Data, i % Peers, _message));
            }
        }

        public bool IsConnected(int peerId) => true;
        public int RoundTripMs(int peerId) => 0;
        public int Connect(string host, int port) => throw new NotSupportedException();
        public void Send(int peerId, Delivery delivery, ArraySegment<byte> payload) { }
        public void Listen(int port) { }
        public void StartClient() { }
        public void Disconnect(int peerId) { }
        public void Flush() { }
        public void Stop() { }
        public void Dispose() { }
    }
}
