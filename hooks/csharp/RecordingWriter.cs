#nullable enable
using System;
using System.Threading;

namespace Wiretape
{
    /// <summary>
    /// The thread that empties a backlog into a sink. It blanks tokens, formats lines and divides
    /// them into parts. If the sink fails, those lines are lost; the writer goes on trying, and
    /// the next lines that the sink takes start with a gap.
    /// </summary>
    internal sealed class RecordingWriter
    {
        private const int BytesForOneWrite = 64 << 10;

        private readonly Backlog _backlog;
        private readonly RecordingSink _sink;
        private readonly Action<Exception>? _onError;
        private readonly Thread _thread;
        private readonly LineBuffer _lines = new LineBuffer();
        private readonly OpenLinks _links = new OpenLinks();

        private Entry _latest;
        private long _bytesInPart;
        private bool _mustRestate;
        private bool _isFailing;

        // Lost records that no gap has reported yet.
        private long _unreported;

        // What is lost if the buffered lines are: records, and the reports of earlier losses.
        private long _bufferedRecords;
        private long _bufferedReports;

        // Other threads read these two.
        private long _lost;
        private volatile Exception? _error;

        /// <summary>Starts the thread, which disposes the sink after the backlog ends.</summary>
        public RecordingWriter(Backlog backlog, RecordingSink sink, Action<Exception>? onError)
        {
            _backlog = backlog;
            _sink = sink;
            _onError = onError;
            _thread = new Thread(Run) { Name = "wiretape", IsBackground = true };
            _thread.Start();
        }

        /// <summary>How many records the sink failed to take.</summary>
        public long Lost => Interlocked.Read(ref _lost);

        public Exception? Error => _error;

        public void Join(TimeSpan timeout)
        {
            if (_thread.Join(timeout)) return;
            _error = new TimeoutException("The end of the recording was not written in time.");
        }

        private void Run()
        {
            while (_backlog.Take() is EntryBatch batch)
            {
                AddBatch(batch);
                Write();
            }
            if (_unreported > 0)
            {
                AddPreamble();
                Write();
            }
            Attempt(_sink.Dispose);
        }

        private void AddBatch(EntryBatch batch)
        {
            Span<byte> messages = batch.Bytes;
            foreach (ref Entry entry in batch.Entries.AsSpan(0, batch.EntryCount))
            {
                int size = entry.Kind == EntryKind.Message ? (int)entry.Count : 0;
                Add(entry, messages.Slice(0, size));
                messages = messages.Slice(size);

                if (_bytesInPart >= _sink.PartBytes) EndPart();
                else if (_lines.Length >= BytesForOneWrite) Write();
            }
        }

        private void Add(in Entry entry, Span<byte> message)
        {
            _latest = entry;
            if (entry.Kind == EntryKind.Dropped) _unreported += entry.Count;
            AddPreamble();
            if (entry.Kind == EntryKind.Dropped) return;

            int start = _lines.Length;
            Tokens.BlankAll(message);
            _links.Follow(entry, message, _lines);
            _lines.Add(entry, message);
            _bufferedRecords++;
            _bytesInPart += _lines.Length - start;
        }

        // These lines do not count towards a part's size, or many links could fill every part.
        private void AddPreamble()
        {
            if (_mustRestate) _links.Restate(_latest, _lines);
            _mustRestate = false;

            if (_unreported == 0) return;
            _lines.Add(new Entry
            {
                Kind = EntryKind.Gap,
                Detail = $"the hook dropped {_unreported} record{(_unreported == 1 ? "" : "s")}",
                TimeNs = _latest.TimeNs,
                Poll = _latest.Poll,
            });
            _bufferedReports += _unreported;
            _unreported = 0;
        }

        private void EndPart()
        {
            Write();
            Attempt(_sink.EndPart);
            _bytesInPart = 0;
            _mustRestate = true;
        }

        private void Write()
        {
            if (_lines.Length == 0) return;
            try
            {
                _sink.Write(_lines.Lines);
                _isFailing = false;
            }
            catch (Exception error)
            {
                Interlocked.Add(ref _lost, _bufferedRecords);
                _unreported += _bufferedRecords + _bufferedReports;
                _mustRestate = true; // The lost lines may have opened or named links.
                Report(error);
            }
            _lines.Clear();
            _bufferedRecords = 0;
            _bufferedReports = 0;
        }

        private void Attempt(Action action)
        {
            try
            {
                action();
            }
            catch (Exception error)
            {
                Report(error);
            }
        }

        private void Report(Exception error)
        {
            if (_isFailing) return;
            _isFailing = true;
            _error = error;
            try
            {
                _onError?.Invoke(error);
            }
            catch (Exception)
            {
                // An exception that left this thread would end the game's process.
            }
        }
    }
}
