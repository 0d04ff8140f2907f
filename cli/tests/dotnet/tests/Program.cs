using System.Reflection;

namespace Wiretape.Tests;

internal static class Program
{
    private static readonly TimeSpan LongestTest = TimeSpan.FromMinutes(3);

    private static int Main(string[] arguments) => arguments switch
    {
        ["benchmark"] => Benchmark.Run(),
        ["child", string how, string prefix] => ProcessEndTests.RunChild(how, prefix),
        ["--except", .. string[] words] => RunTests(name => !words.Any(name.Contains)),
        [] => RunTests(_ => true),
        _ => RunTests(name => arguments.Any(name.Contains)),
    };

    private static int RunTests(Func<string, bool> isWanted)
    {
        const BindingFlags Own =
            BindingFlags.Public | BindingFlags.Instance | BindingFlags.DeclaredOnly;
        MethodInfo[] tests = typeof(TestCase).Assembly.GetTypes()
            .Where(type => type.IsSubclassOf(typeof(TestCase)))
            .SelectMany(type => type.GetMethods(Own))
            .Where(test => isWanted(NameOf(test)))
            .OrderBy(NameOf, StringComparer.Ordinal)
            .ToArray();
        int passed = tests.Count(Passes);
        Console.WriteLine($"{passed} of {tests.Length} tests passed");
        return passed > 0 && passed == tests.Length ? 0 : 1;
    }

    private static string NameOf(MethodInfo test) => $"{test.DeclaringType!.Name}.{test.Name}";

    private static bool Passes(MethodInfo test)
    {
        try
        {
            using var fixture = (TestCase)Activator.CreateInstance(test.DeclaringType!)!;
            if (!Task.Run(test.CreateDelegate<Action>(fixture)).Wait(LongestTest))
            {
                throw new TimeoutException("The test hangs.");
            }
            Console.WriteLine($"ok   {NameOf(test)}");
            return true;
        }
        catch (Exception failure)
        {
            Console.WriteLine($"FAIL {NameOf(test)}\n{failure.GetBaseException()}");
            return false;
        }
    }
}
