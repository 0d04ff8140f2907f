#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Wiretape
{
    /// <summary>
    /// The links that are open at the writer's place in the recording, with the <c>Hello</c>s that
    /// name them. A reader who starts at that place needs both.
    /// </summary>
    internal sealed class OpenLinks
    {
        // A peer chooses the size of its Hello, and must not choose how much memory we hold.
        private const int MostHelloBytes = 16 << 10;

        private readonly Dictionary<int, OpenLink> _byPeer = new Dictionary<int, OpenLink>();

        /// <summary>
        /// Follows the next entry, whose message must be blanked. If its link has no open in the
        /// recording, this adds the line that says so.
        /// </summary>
        public void Follow(in Entry entry, ReadOnlySpan<byte> message, LineBuffer lines)
        {
            Link? link = entry.Link;
            if (link == null || entry.Kind == EntryKind.FailedDial) return;
            if (!_byPeer.TryGetValue(link.Peer, out OpenLink? open) || open.Link != link)
            {
                open = new OpenLink(link);
                _byPeer[link.Peer] = open;
                if (entry.Kind != EntryKind.Open) lines.Add(MidConnection(link, entry));
            }
            if (Tokens.IsHello(message) && message.Length <= MostHelloBytes)
            {
                open.KeepHello(entry, message);
            }
            if (entry.Kind == EntryKind.Close) _byPeer.Remove(link.Peer);
        }

        /// <summary>Adds the repeated lines, with the time and poll of the next entry.</summary>
        public void Restate(in Entry next, LineBuffer lines)
        {
            foreach (OpenLink open in _byPeer.Values.OrderBy(each => each.Link.Serial))
            {
                lines.Add(MidConnection(open.Link, next), repeated: true);
                foreach ((Entry original, byte[] message) in open.Hellos)
                {
                    Entry hello = original;
                    hello.TimeNs = next.TimeNs;
                    hello.Poll = next.Poll;
                    lines.Add(hello, message, repeated: true);
                }
            }
        }

        private static Entry MidConnection(Link link, in Entry next) => new Entry
        {
            Kind = EntryKind.MidConnection,
            Link = link,
            Outbound = link.Dial != null,
            Detail = link.Dial,
            TimeNs = next.TimeNs,
            Poll = next.Poll,
        };

        private sealed class OpenLink
        {
            public OpenLink(Link link) => Link = link;

            public Link Link { get; }

            /// <summary>The first one in each direction.</summary>
            public List<(Entry Entry, byte[] Message)> Hellos { get; } = new();

            public void KeepHello(in Entry entry, ReadOnlySpan<byte> message)
            {
                foreach ((Entry kept, _) in Hellos)
                {
                    if (kept.Outbound == entry.Outbound) return;
                }
                Hellos.Add((entry, message.ToArray()));
            }
        }
    }
}
