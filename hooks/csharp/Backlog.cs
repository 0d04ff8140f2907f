#nullable enable
using System;
using System.Diagnostics;
using System.Threading;

namespace Wiretape
{
    /// <summary>Entries in order, and the bytes of their messages one after another.</summary>
    internal sealed class EntryBatch
    {
        public EntryBatch(int entries, int bytes)
        {
            Entries = new Entry[entries];
            Bytes = new byte[bytes];
        }

        public Entry[] Entries { get; }

        public byte[] Bytes { get; }

        public int EntryCount { get; private set; }

        public int ByteCount { get; private set; }

        /// <summary>Whether it would still fit in so many eighths of its room.</summary>
        public bool Fits(int moreEntries, int moreBytes, int eighths) =>
            EntryCount + moreEntries <= Entries.Length / 8 * eighths &&
            moreBytes <= Bytes.Length / 8 * eighths - ByteCount;

        public void Add(in Entry entry, ReadOnlySpan<byte> message)
        {
            Entries[EntryCount] = entry;
            EntryCount++;
            message.CopyTo(Bytes.AsSpan(ByteCount));
            ByteCount += message.Length;
        }

        public void Clear()
        {
            EntryCount = 0;
            ByteCount = 0;
        }
    }

    /// <summary>
    /// Carries entries from any thread to the writer's, in fixed memory. There are two batches: the
    /// game fills one while the writer empties the other. The lock is held for a copy or a swap,
    /// and never for I/O. What does not fit is dropped, and a <c>Dropped</c> entry takes its place.
    /// </summary>
    internal sealed class Backlog
    {
        private const int WriteIntervalMs = 50;

        // These are eighths of a batch. The last one is kept for the entries that open, name and
        // close links, without which the rest of a link could not be understood.
        private const int RoomBeforeWaking = 2;
        private const int RoomForMessages = 7;
        private const int RoomForLinks = 8;

        // An entry may need a Dropped entry before it, and must leave room for one after it.
        private const int EntriesForOne = 3;

        private readonly object _lock = new object();
        private readonly bool _waitWhenFull;
        private EntryBatch _filling;
        private EntryBatch _writing;
        private Entry _drop;
        private long _dropped;
        private long _batchesTaken;
        private long _batchesWritten;
        private bool _writerIsWanted;
        private bool _closed;

        public Backlog(int records, int bytes, bool waitWhenFull)
        {
            if (records < 64 || bytes < 1024)
            {
                throw new ArgumentException("A backlog needs at least 64 records and 1 KiB.");
            }
            _filling = new EntryBatch(records / 2, bytes / 2);
            _writing = new EntryBatch(records / 2, bytes / 2);
            _waitWhenFull = waitWhenFull;
        }

        public long Dropped
        {
            get { lock (_lock) return _dropped; }
        }

        /// <summary>Copies the message. After <see cref="Close"/> it does nothing.</summary>
        public void Add(in Entry entry, ReadOnlySpan<byte> message)
        {
            bool isOrdinary = entry.Kind == EntryKind.Message && !Tokens.IsHello(message);
            int room = isOrdinary ? RoomForMessages : RoomForLinks;
            lock (_lock)
            {
                if (_waitWhenFull) WaitForRoom(message.Length, room);
                if (_closed) return;
                if (!_filling.Fits(EntriesForOne, message.Length, room))
                {
                    Drop(entry);
                    return;
                }
                MarkDrop();
                _filling.Add(entry, message);
                if (!_filling.Fits(0, 0, RoomBeforeWaking)) WakeWriter();
            }
        }

        /// <summary>
        /// Takes back the writer's last batch, waits a moment, and gives it the next, which may be
        /// empty. Returns null once the backlog is closed and drained.
        /// </summary>
        public EntryBatch? Take()
        {
            lock (_lock)
            {
                _batchesWritten = _batchesTaken;
                Monitor.PulseAll(_lock);
                if (!_writerIsWanted && !_closed) Monitor.Wait(_lock, WriteIntervalMs);
                _writerIsWanted = false;

                MarkDrop();
                if (_closed && _filling.EntryCount == 0) return null;
                (_filling, _writing) = (_writing, _filling);
                _filling.Clear();
                _batchesTaken++;
                return _writing;
            }
        }

        /// <summary>Returns whether the writer dealt in time with all that was added.</summary>
        public bool WaitForWriter(TimeSpan timeout)
        {
            var waited = Stopwatch.StartNew();
            lock (_lock)
            {
                bool isEmpty = _filling.EntryCount == 0 && _drop.Count == 0;
                long batches = isEmpty ? _batchesTaken : _batchesTaken + 1;
                WakeWriter();
                while (_batchesWritten < batches)
                {
                    TimeSpan left = timeout - waited.Elapsed;
                    if (timeout == Timeout.InfiniteTimeSpan) Monitor.Wait(_lock);
                    else if (left > TimeSpan.Zero) Monitor.Wait(_lock, left);
                    else return false;
                }
                return true;
            }
        }

        public void Close()
        {
            lock (_lock)
            {
                _closed = true;
                Monitor.PulseAll(_lock);
            }
        }

        private void WaitForRoom(int bytes, int room)
        {
            // What does not fit in an empty batch never will.
            while (!_closed && _filling.EntryCount > 0)
            {
                if (_filling.Fits(EntriesForOne, bytes, room)) return;
                WakeWriter();
                Monitor.Wait(_lock);
            }
        }

        private void WakeWriter()
        {
            if (_writerIsWanted) return;
            _writerIsWanted = true;
            Monitor.PulseAll(_lock);
        }

        private void Drop(in Entry entry)
        {
            if (_drop.Count == 0)
            {
                _drop.Kind = EntryKind.Dropped;
                _drop.TimeNs = entry.TimeNs;
                _drop.Poll = entry.Poll;
            }
            _drop.Count++;
            _dropped++;
        }

        private void MarkDrop()
        {
            if (_drop.Count == 0) return;
            _filling.Add(_drop, default);
            _drop = default;
        }
    }
}
