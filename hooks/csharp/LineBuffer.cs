#nullable enable
using System;
using System.Globalization;
using Nebula;

namespace Wiretape
{
    /// <summary>Formats entries as wiretape's JSON Lines. A message costs no allocation.</summary>
    internal sealed class LineBuffer
    {
        private byte[] _bytes = new byte[128 << 10];

        public int Length { get; private set; }

        /// <summary>The view lasts until the next change.</summary>
        public ReadOnlySpan<byte> Lines => _bytes.AsSpan(0, Length);

        public void Clear() => Length = 0;

        public void Add(in Entry entry, ReadOnlySpan<byte> message = default, bool repeated = false)
        {
            Append("{");
            if (entry.Link != null)
            {
                Append("\"protocol\":\"nebula\",");
                Append(entry.Outbound ? "\"to\":" : "\"from\":", entry.Link.Peer);
                Append(",\"link\":", entry.Link.Serial);
                Append(",");
            }
            Append("\"time_ns\":\"", entry.TimeNs);
            Append("\",\"poll\":", entry.Poll);
            if (repeated) Append(",\"repeated\":true");
            if (entry.Kind == EntryKind.Message) AppendMessage(entry.Delivery, message);
            else AppendEvent(entry);
            Append("}\n");
        }

        private void AppendMessage(Delivery? delivery, ReadOnlySpan<byte> message)
        {
            if (delivery == Delivery.Sequenced) Append(",\"delivery\":\"sequenced\"");
            if (delivery == Delivery.ReliableOrdered) Append(",\"delivery\":\"reliable\"");
            Append(",\"hex\":\"");
            Hex.Encode(message, Extend(2 * message.Length));
            Append("\"");
        }

        private void AppendEvent(in Entry entry)
        {
            Append(entry.Kind switch
            {
                EntryKind.Open => ",\"event\":\"open\"",
                EntryKind.MidConnection => ",\"event\":\"mid_connection\"",
                EntryKind.Close or EntryKind.FailedDial => ",\"event\":\"close\"",
                _ => ",\"event\":\"gap\"",
            });
            if (entry.Detail == null) return;
            Append(",\"detail\":");
            Append(JsonValue.Of(entry.Detail).ToString());
        }

        private void Append(string key, long number)
        {
            Span<char> digits = stackalloc char[20];
            number.TryFormat(digits, out int count, default, CultureInfo.InvariantCulture);
            Append(key);
            Append(digits.Slice(0, count));
        }

        private void Append(ReadOnlySpan<char> ascii)
        {
            Span<byte> bytes = Extend(ascii.Length);
            for (int i = 0; i < ascii.Length; i++) bytes[i] = (byte)ascii[i];
        }

        private Span<byte> Extend(int count)
        {
            int start = Length;
            if (start + count > _bytes.Length)
            {
                Array.Resize(ref _bytes, Math.Max(start + count, 2 * _bytes.Length));
            }
            Length += count;
            return _bytes.AsSpan(start, count);
        }
    }
}
