#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Nebula;

namespace Wiretape
{
    /// <summary>
    /// Turns what a transport does with peer ids into entries about links, stamps them, and adds
    /// them to the backlog. Any thread may call it. It allocates for a link, and not for a message.
    /// </summary>
    internal sealed class LinkLog
    {
        // A race is over in moments, so a transport that never reuses ids need not cost memory.
        private const int MostEndedPeers = 4096;

        private readonly object _lock = new object();
        private readonly Backlog _backlog;
        private readonly Func<long> _clock;
        private readonly Dictionary<int, Link> _open = new Dictionary<int, Link>();

        // The address of each dial whose outcome the transport has not yet reported.
        private readonly Dictionary<int, string> _dialling = new Dictionary<int, string>();

        // Peers whose last link has ended. A send that raced with the end must not start another.
        private readonly HashSet<int> _ended = new HashSet<int>();

        // Dialled peers that were sent something before their Connected event was polled.
        private readonly HashSet<int> _openedEarly = new HashSet<int>();

        private long _links;
        private long _polls;

        public LinkLog(Backlog backlog, Func<long> clock)
        {
            _backlog = backlog;
            _clock = clock;
        }

        public void PollBegins()
        {
            lock (_lock) _polls++;
        }

        public void Dialled(int peer, string address, bool isConnected)
        {
            lock (_lock)
            {
                // Dialling an address again may just return the link that is open to it.
                if (isConnected && _open.ContainsKey(peer)) return;
                _dialling[peer] = address;
            }
        }

        public void Connected(int peer)
        {
            lock (_lock)
            {
                if (!_openedEarly.Remove(peer)) Open(peer);
            }
        }

        public void Disconnected(int peer, TransportDisconnectReason reason)
        {
            lock (_lock)
            {
                if (_open.TryGetValue(peer, out Link? link)) Close(link, reason);
                else if (_dialling.ContainsKey(peer)) FailDial(peer, reason);
                if (_ended.Count >= MostEndedPeers) _ended.Clear();
                _ended.Add(peer);
            }
        }

        public void Stopped()
        {
            lock (_lock)
            {
                // The node never polled these closes. Were they part of its last poll, a replay
                // would end the links before the node had sent its answers to that poll.
                if (_open.Count > 0) _polls++;
                foreach (Link link in _open.Values.OrderBy(open => open.Serial).ToList())
                {
                    Close(link, TransportEvents.ClosedHere);
                }
                _dialling.Clear();
            }
        }

        public void Received(int peer, Delivery? delivery, ReadOnlySpan<byte> message)
        {
            lock (_lock) AddMessage(LinkOf(peer), outbound: false, delivery, message);
        }

        /// <summary>The transport must have said that the peer is connected.</summary>
        public void Sent(int peer, Delivery delivery, ReadOnlySpan<byte> message)
        {
            lock (_lock)
            {
                if (!_open.TryGetValue(peer, out Link? link))
                {
                    if (_ended.Contains(peer) && !_dialling.ContainsKey(peer)) return;
                    link = LinkOf(peer);
                }
                AddMessage(link, outbound: true, delivery, message);
            }
        }

        /// <summary>Messages from this peer are missing, or from any if it is null.</summary>
        public void Gap(int? peer, string detail)
        {
            lock (_lock)
            {
                Link? link = peer == null ? null : LinkOf(peer.Value);
                Add(new Entry { Kind = EntryKind.Gap, Link = link, Detail = detail });
            }
        }

        private Link LinkOf(int peer)
        {
            if (_open.TryGetValue(peer, out Link? link)) return link;
            if (_dialling.ContainsKey(peer))
            {
                _openedEarly.Add(peer);
                return Open(peer);
            }
            // It is older than the recording. The writer marks a link that it never saw open.
            link = NewLink(peer);
            _open[peer] = link;
            return link;
        }

        private Link NewLink(int peer)
        {
            _dialling.Remove(peer, out string? address);
            _links++;
            return new Link(peer, _links, address);
        }

        private Link Open(int peer)
        {
            Link link = NewLink(peer);
            _open[peer] = link;
            AddEvent(EntryKind.Open, link, outbound: link.Dial != null, link.Dial);
            return link;
        }

        private void Close(Link link, TransportDisconnectReason reason)
        {
            _open.Remove(link.Peer);
            _openedEarly.Remove(link.Peer);
            _ended.Add(link.Peer);
            bool closedHere = reason == TransportEvents.ClosedHere;
            AddEvent(EntryKind.Close, link, outbound: closedHere, TransportEvents.Describe(reason));
        }

        private void FailDial(int peer, TransportDisconnectReason reason)
        {
            Link link = NewLink(peer);
            string detail = $"{link.Dial}: {TransportEvents.Describe(reason)}";
            AddEvent(EntryKind.FailedDial, link, outbound: true, detail);
        }

        private void AddEvent(EntryKind kind, Link link, bool outbound, string? detail) =>
            Add(new Entry { Kind = kind, Link = link, Outbound = outbound, Detail = detail });

        private void AddMessage(
            Link link, bool outbound, Delivery? delivery, ReadOnlySpan<byte> message)
        {
            var entry = new Entry
            {
                Kind = EntryKind.Message,
                Link = link,
                Outbound = outbound,
                Delivery = delivery,
                Count = message.Length,
            };
            Add(entry, message);
        }

        private void Add(Entry entry, ReadOnlySpan<byte> message = default)
        {
            entry.TimeNs = _clock();
            entry.Poll = _polls;
            _backlog.Add(entry, message);
        }
    }
}
