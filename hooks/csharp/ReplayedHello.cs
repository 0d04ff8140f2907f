#nullable enable
using System;
using System.IO;
using System.Text;

namespace Wiretape
{
    /// <summary>
    /// A recorded <c>Hello</c> whose tokens can be replaced. Asterisks are a forged token to the
    /// node, so a blanked one starts out empty here, as from a peer that has none.
    /// </summary>
    public sealed class ReplayedHello
    {
        private ReplayedHello() { }

        /// <summary>1 for a client, 2 for a gateway, 3 for a worker.</summary>
        public byte Role { get; private set; }

        /// <summary>A server's id, or a client's display name.</summary>
        public string Id { get; private set; } = "";

        public uint Incarnation { get; private set; }

        /// <summary>A client's sign-in token, or a server's proof of the mesh secret.</summary>
        public string Token { get; set; } = "";

        /// <summary>The token with which a client reclaims its session.</summary>
        public string Session { get; set; } = "";

        /// <summary>Other messages, and a Hello that is cut short, stay as they are.</summary>
        internal static byte[] WithTokens(byte[] message, Action<ReplayedHello>? supplyTokens)
        {
            if (!Tokens.IsHello(message)) return message;
            var hello = new ReplayedHello();
            var cursor = new MessageCursor(message);
            cursor.Take(3); // id, version
            hello.Role = (byte)cursor.TakeInteger(1);
            hello.Id = Encoding.UTF8.GetString(cursor.TakeString());
            cursor.Take(5); // index, flags
            int tokensStart = message.Length - cursor.Rest.Length;
            hello.Token = UnlessBlanked(cursor.TakeString());
            hello.Session = UnlessBlanked(cursor.TakeString());
            ReadOnlySpan<byte> afterTokens = cursor.Rest;
            hello.Incarnation = cursor.TakeInteger(4);
            if (cursor.WasCutShort) return message;

            supplyTokens?.Invoke(hello);

            var rebuilt = new MemoryStream();
            using var writer = new BinaryWriter(rebuilt);
            writer.Write(message, 0, tokensStart);
            WriteString(writer, hello.Token);
            WriteString(writer, hello.Session);
            writer.Write(afterTokens);
            return rebuilt.ToArray();
        }

        private static string UnlessBlanked(ReadOnlySpan<byte> bytes)
        {
            string token = Encoding.UTF8.GetString(bytes);
            return token.Trim((char)Tokens.Blank).Length == 0 ? "" : token;
        }

        private static void WriteString(BinaryWriter writer, string text)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(text);
            writer.Write(checked((ushort)(bytes.Length + 1)));
            writer.Write(bytes);
        }
    }
}
