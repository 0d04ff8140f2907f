#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;

namespace Wiretape
{
    /// <summary>
    /// Gives peer ids to recorded links, and matches the node's dials to them. A link gets the id
    /// that it had. If it had none, or a node that dials early has caused that one to be taken, it
    /// gets an id that the recording never uses.
    /// </summary>
    internal sealed class ReplayPeers
    {
        private readonly List<RecordedLink> _undialled = new();
        private readonly HashSet<string> _recordedAddresses = new();

        // Of the links that are dialled or open, by their number.
        private readonly Dictionary<int, int> _peerIds = new();
        private readonly Dictionary<int, int> _linkNumbers = new();
        private int _nextSpareId;

        /// <summary>Call it first, for every link of the recording, in order.</summary>
        public void Expect(RecordedLink link)
        {
            _nextSpareId = Math.Max(_nextSpareId, link.PeerId + 1 ?? 0);
            if (!link.Dialled) return;
            _undialled.Add(link);
            if (link.Address != null) _recordedAddresses.Add(link.Address);
        }

        /// <summary>
        /// Takes the next link that was dialled to this address, or to any if the recording does
        /// not know the address. If none is left, the id is of a link that never connects.
        /// </summary>
        public int Dial(string address)
        {
            bool isRecorded = _recordedAddresses.Contains(address);
            RecordedLink? link = _undialled.Find(each => !isRecorded || each.Address == address);
            if (link == null) return TakeSpareId();
            _undialled.Remove(link);
            return Assign(link);
        }

        public bool AwaitsDial(RecordedLink link) =>
            _undialled.Any(each => each.Number == link.Number);

        public void Abandon(RecordedLink link) =>
            _undialled.RemoveAll(each => each.Number == link.Number);

        public int Assign(RecordedLink link)
        {
            int peerId = link.PeerId is int recorded && !_linkNumbers.ContainsKey(recorded)
                ? recorded
                : TakeSpareId();
            _peerIds[link.Number] = peerId;
            _linkNumbers[peerId] = link.Number;
            return peerId;
        }

        /// <summary>Null if the link has not started, was left out, or has ended.</summary>
        public int? IdOf(RecordedLink? link) =>
            link != null && _peerIds.TryGetValue(link.Number, out int peerId) ? peerId : null;

        public bool IsInUse(int peerId) => _linkNumbers.ContainsKey(peerId);

        public void Release(int peerId)
        {
            if (_linkNumbers.Remove(peerId, out int number)) _peerIds.Remove(number);
        }

        private int TakeSpareId() => _nextSpareId++;
    }
}
