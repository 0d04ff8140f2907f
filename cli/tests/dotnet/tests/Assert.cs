using System.Runtime.CompilerServices;

namespace Wiretape.Tests;

internal sealed class AssertionException(string message) : Exception(message);

internal static class Assert
{
    public static void That(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds) throw new AssertionException($"not true: {what}");
    }

    public static void Equal<T>(T expected, T actual)
    {
        if (EqualityComparer<T>.Default.Equals(expected, actual)) return;
        throw new AssertionException($"expected {expected}, got {actual}");
    }

    public static void Sequence<T>(IEnumerable<T> expected, IEnumerable<T> actual)
    {
        T[] wanted = [.. expected];
        T[] got = [.. actual];
        if (wanted.SequenceEqual(got)) return;
        int same = wanted.Zip(got).TakeWhile(pair => Equals(pair.First, pair.Second)).Count();
        string From(T[] items) => string.Join("\n  ", items.Skip(same).Take(8));
        throw new AssertionException(
            $"from item {same}, expected\n  {From(wanted)}\ngot\n  {From(got)}");
    }

    public static void Contains(string part, string text)
    {
        if (!text.Contains(part)) throw new AssertionException($"'{part}' is not in: {text}");
    }

    /// <summary>Returns the exception's message.</summary>
    public static string Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T expected)
        {
            return expected.Message;
        }
        throw new AssertionException($"expected {typeof(T).Name}");
    }
}
