#!/usr/bin/env bash
# Builds, lints and tests hooks/csharp and testees/csharp, against both forms of Nebula's
# TransportEvent, and runs the benchmark. WIRETAPE names the program, which must be built already.
# With --fix, rewrites the formatting and checks nothing.
set -euo pipefail
WIRETAPE=${WIRETAPE:+$(realpath "$WIRETAPE")}
cd "$(dirname "$0")/../../.."
source tools/setup.sh

# This SDK has the reference assemblies of .NET Standard 2.1, which version 10 would download.
version=8.0.408
export DOTNET_ROOT=$cache/dotnet-$version/lib/dotnet
[[ -x $DOTNET_ROOT/dotnet ]] ||
  install_conda_packages "$cache/dotnet-$version" "dotnet-sdk=$version" ||
  fail "the .NET SDK is installed with micromamba, mamba or conda; put one of them on PATH"
PATH=$DOTNET_ROOT:$PATH

mono_version=6.12.0.199
export WIRETAPE_MONO=$cache/mono-$mono_version/bin/mono
[[ -x $WIRETAPE_MONO ]] ||
  install_conda_packages "$cache/mono-$mono_version" "mono=$mono_version" ||
  fail "Mono is installed with micromamba, mamba or conda; put one of them on PATH"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
here=cli/tests/dotnet

# The SDK writes only to the scratch folder, asks nothing of the network, and leaves no server.
export DOTNET_CLI_HOME=$scratch XDG_DATA_HOME=$scratch NUGET_PACKAGES=$scratch/packages
export ArtifactsPath=$scratch/artifacts RestoreConfigFile=$PWD/$here/nuget.config NuGetAudit=false
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_NOLOGO=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_ADD_GLOBAL_TOOLS_TO_PATH=false
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_LTTNG=0
export TMPDIR=$scratch MSBUILDDISABLENODEREUSE=1 UseSharedCompilation=false
build_flags=(--configuration Release -maxCpuCount:1 -warnAsError)
folders=(hooks/csharp testees/csharp "$here")

# The SDK's commands are over before profile-guided compilation could pay for itself.
sdk() { DOTNET_TieredPGO=0 dotnet "$@"; }

# This is layout alone. The analyzers that `dotnet format` could also run are part of the build.
format() {
  for folder in "${folders[@]}"; do
    sdk format whitespace --folder "$folder" "$@"
  done
}

# build FORM FLAG...: makes the tests for one form of Nebula, and names them in $tests.
build() {
  sdk build "$here/tests" "${build_flags[@]}" --verbosity quiet --artifacts-path "$scratch/$1" \
    -property:Nebula="$1" "${@:2}"
  tests=$scratch/$1/bin/Tests/release/Tests.dll
}

if [[ ${1:-} == --fix ]]; then
  format
  exit
fi

export WIRETAPE=${WIRETAPE:-$PWD/bazel-bin/cli/wiretape}
[[ -x $WIRETAPE ]] || fail "there is no $WIRETAPE; run ./bazelw build //cli:wiretape"

say "certifying the testee with dotnet test"
sdk test testees/csharp "${build_flags[@]}" -property:RunAnalyzers=false | tee "$scratch/certified"
grep -q ': certified for nebula' "$scratch/certified" || fail "dotnet test did not run certify"
export WIRETAPE_CSHARP_TESTEE=$ArtifactsPath/bin/Testee/release/Testee.dll

say "testing against Nebula with TransportEvent.Sequenced"
build Newer
dotnet "$tests"
dotnet "$tests" benchmark

# The testee and the JSON reader use nothing of Nebula, so their tests do not run again.
say "testing against the released Nebula"
build Released -property:RunAnalyzers=false
dotnet "$tests" --except TesteeTests JsonTests
dotnet "$tests" benchmark

say "checking the formatting"
format --verify-no-changes
if grep -rnE --include='*.cs' --exclude-dir=obj '.{101}' "${folders[@]}"; then
  fail "those lines are longer than 100 characters"
fi
