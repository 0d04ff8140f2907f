#nullable enable
using System;

namespace Wiretape
{
    /// <summary>
    /// The credentials in <c>Hello</c> and <c>Welcome</c>. They are found without a codec, so that
    /// a message which is cut short, or of an unknown version, loses them too.
    /// </summary>
    internal static class Tokens
    {
        public const byte Blank = (byte)'*';

        private const byte HelloId = 1;
        private const byte WelcomeId = 2;
        private const byte BatchId = 18;

        public static bool IsHello(ReadOnlySpan<byte> message) =>
            !message.IsEmpty && message[0] == HelloId;

        /// <summary>Overwrites each token with as many asterisks, also inside a batch.</summary>
        public static void BlankAll(Span<byte> message)
        {
            if (message.IsEmpty || message[0] != BatchId)
            {
                BlankOne(message);
                return;
            }
            // The count is not trusted, since an item beyond it may hold a token all the same.
            var batch = new MessageCursor(message);
            batch.Take(3); // id, count
            while (!batch.Rest.IsEmpty) BlankOne(batch.TakeBlob());
        }

        private static void BlankOne(Span<byte> message)
        {
            var cursor = new MessageCursor(message);
            switch (cursor.TakeInteger(1))
            {
                case HelloId:
                    cursor.Take(3);      // version, role
                    cursor.TakeString(); // id
                    cursor.Take(5);      // index, flags
                    break;
                case WelcomeId:
                    cursor.Take(13);     // client_id, tick_rate, server_tick
                    cursor.TakeString(); // identity
                    break;
                default:
                    return;
            }
            cursor.TakeString().Fill(Blank); // the sign-in token
            cursor.TakeString().Fill(Blank); // the session token
        }
    }
}
