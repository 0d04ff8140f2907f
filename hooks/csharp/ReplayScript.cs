#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Wiretape
{
    /// <summary>
    /// Turns a recording's lines into the steps of one node. Whatever the lines leave out, every
    /// link is opened before it is used, and closed before its peer id is used again.
    /// </summary>
    internal sealed class ReplayScript
    {
        private readonly string? _node;
        private readonly Dictionary<string, RecordedLink> _open = new();
        private readonly SortedSet<string> _otherNodes = new(StringComparer.Ordinal);
        private readonly List<ReplayStep> _steps = new();
        private FileLine _line;
        private long? _timeNs;
        private long? _poll;
        private int _links;

        private ReplayScript(string? node) => _node = node;

        /// <summary>Reads lazily, and gives the same steps each time.</summary>
        /// <exception cref="InvalidDataException">It gives the file, line and cause.</exception>
        public static IEnumerable<ReplayStep> Read(IReadOnlyList<string> paths, string? node)
        {
            var script = new ReplayScript(node);
            foreach (FileLine line in RecordingFiles.Read(paths))
            {
                script.ReadLine(line);
                foreach (ReplayStep step in script._steps) yield return step;
                script._steps.Clear();
            }
            if (script._links > 0) yield break;

            string cause = script._otherNodes.Count == 0
                ? "there is no Nebula traffic"
                : $"there is no {node}, only {string.Join(", ", script._otherNodes.Take(20))}";
            throw new InvalidDataException($"{string.Join(", ", paths)}: {cause}");
        }

        private string Detail => _line.Text("detail") ?? "";

        // What the hook says of a dial: "HOST:PORT", or "HOST:PORT: REASON" if it failed.
        private string? Dial => Detail.StartsWith(Link.DialPrefix, StringComparison.Ordinal)
            ? Detail.Substring(Link.DialPrefix.Length)
            : null;

        private static bool HasRole(string node, string role) => node.Split(':')[0] == role;

        private void ReadLine(FileLine line)
        {
            _line = line;
            ReadTime();
            if ((line.Text("protocol") ?? "nebula") != "nebula") return;
            if (!line.Has("from") && !line.Has("to"))
            {
                ReadEventOfNoLink();
                return;
            }
            if (FindPeer() is not (JsonValue peer, bool outbound)) return;

            // A peer id has one link at a time, but two named nodes may have several.
            string serial = line.Json["link"].ToString();
            string key = peer.Kind == JsonKind.Number ? $"{peer}" : $"{peer} {serial}";
            RecordedLink? link = _open.GetValueOrDefault(key);
            if (link?.Serial != serial) link = null;

            string? eventName = line.Text("event");
            switch (eventName)
            {
                case null:
                    ReadMessage(link ?? Open(key, peer, MustHaveDialled(peer)), outbound);
                    break;
                case "open":
                    Open(key, peer, dialled: outbound);
                    break;
                case "mid_connection":
                    if (link != null) break; // A later part restates it.
                    link = Open(key, peer, dialled: Dial != null || MustHaveDialled(peer));
                    Add(StepKind.Gap, link).Detail = "the link is older than the replay";
                    break;
                case "close":
                    if (link != null) Close(key, Detail);
                    else if (Dial != null) ReadFailedDial(peer, Dial);
                    break;
                default:
                    // A gap, or bytes that wiretape could not read as messages.
                    if (outbound) break;
                    Add(StepKind.Gap, link).Detail = Detail == "" ? eventName : Detail;
                    break;
            }
        }

        private void ReadTime()
        {
            long? timeNs = _line.Integer("time_ns");
            if (timeNs < 0) throw _line.Refuse("\"time_ns\" is negative");
            _timeNs = timeNs ?? _timeNs;

            long? poll = _line.Integer("poll");
            long least = _poll ?? 0;
            if (poll < least) throw _line.Refuse($"\"poll\" falls from {least} to {poll}");
            _poll = poll ?? _poll;
        }

        private void ReadEventOfNoLink()
        {
            string? eventName = _line.Text("event");
            if (eventName == null) throw _line.Refuse("it has no \"from\" or \"to\"");
            if (eventName == "open") throw _line.Refuse("another recording starts here");
            Add(StepKind.Gap, null).Detail = Detail == "" ? eventName : Detail;
        }

        // Returns the other end and whether the line goes to it, or null for a line between others.
        private (JsonValue Peer, bool Outbound)? FindPeer()
        {
            if (_line.Has("from") != _line.Has("to"))
            {
                string end = _line.Has("to") ? "to" : "from";
                bool isPeerId = _line.Json[end].Kind == JsonKind.Number &&
                    _line.Integer(end) is >= 0 and < int.MaxValue / 2;
                if (!isPeerId) throw _line.Refuse($"\"{end}\" is the only end, but is no peer id");
                return (_line.Json[end], end == "to");
            }

            string from = _line.Text("from")!;
            string to = _line.Text("to")!;
            if (_node == null) throw _line.Refuse($"set ReplayOptions.Node, for example to {to}");
            if (to == _node) return (_line.Json["from"], false);
            if (from == _node) return (_line.Json["to"], true);
            _otherNodes.Add(from);
            _otherNodes.Add(to);
            return null;
        }

        // Clients dial gateways, and gateways dial workers. Either of two workers may have dialled.
        private bool MustHaveDialled(JsonValue peer)
        {
            if (_node == null || peer.Kind != JsonKind.String) return false;
            if (HasRole(_node, "client")) return true;
            return HasRole(_node, "gateway") && HasRole(peer.AsString(), "worker");
        }

        private void ReadMessage(RecordedLink link, bool outbound)
        {
            if (!_line.Has("hex"))
            {
                throw _line.Refuse("it has no \"hex\", which `wiretape dump --json` would add");
            }
            byte[] message = _line.Read("hex", hex => Hex.Decode(hex.AsString()));
            string delivery = _line.Text("delivery") ?? "unknown";
            if (delivery is not ("reliable" or "sequenced" or "unknown"))
            {
                throw _line.Refuse($"\"delivery\" cannot be \"{delivery}\"");
            }
            bool isRepeated = _line.Has("repeated") && _line.Read("repeated", it => it.AsBool());
            if (outbound || (isRepeated && link.HasReceivedHello))
            {
                Add(StepKind.Time, null);
                return;
            }
            link.HasReceivedHello |= Tokens.IsHello(message);
            ReplayStep step = Add(StepKind.Message, link);
            step.Message = message;
            step.Sequenced = delivery == "sequenced";
        }

        private void ReadFailedDial(JsonValue peer, string dial)
        {
            string[] pieces = dial.Split(": ");
            RecordedLink link = NewLink(peer, dialled: true, address: pieces[0]);
            Add(StepKind.FailedDial, link).Reason = TransportEvents.ParseReason(pieces.Last());
        }

        private RecordedLink Open(string key, JsonValue peer, bool dialled)
        {
            string addressKey = _line.Json["to"] == peer ? "to_address" : "from_address";
            RecordedLink link = NewLink(peer, dialled, Dial ?? _line.Text(addressKey));

            // The close of an earlier link may have been lost in a gap.
            if (_open.ContainsKey(key)) Close(key, detail: "");
            _open[key] = link;
            Add(StepKind.Open, link);
            return link;
        }

        private RecordedLink NewLink(JsonValue peer, bool dialled, string? address)
        {
            _links++;
            return new RecordedLink
            {
                Number = _links,
                Serial = _line.Json["link"].ToString(),
                PeerId = peer.Kind == JsonKind.Number ? (int)peer.AsInt64() : null,
                Dialled = dialled,
                Address = address,
            };
        }

        private void Close(string key, string detail)
        {
            _open.Remove(key, out RecordedLink? link);
            Add(StepKind.Close, link).Reason = TransportEvents.ParseReason(detail);
        }

        private ReplayStep Add(StepKind kind, RecordedLink? link)
        {
            var step = new ReplayStep
            {
                Kind = kind,
                Line = _line,
                Link = link,
                TimeNs = _timeNs,
                Poll = _poll,
            };
            _steps.Add(step);
            return step;
        }
    }
}
