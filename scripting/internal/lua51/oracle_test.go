package lua51

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/scripting/internal/lua51/luagen"
)

var (
	programs  = flag.Uint64("programs", 500, "how many random programs to compare with lua5.1")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first of them")
)

const endOfProgram = "-- end of program --"

func needOracle(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("lua5.1"); err != nil {
		if os.Getenv("CI") == "true" {
			t.Fatal(err)
		}
		t.Skip("lua5.1 is not installed")
	}
}

// runOracle returns what each program prints under PUC Lua.
func runOracle(t *testing.T, sources []string) []string {
	t.Helper()
	var script strings.Builder
	fmt.Fprintf(&script, "local run = assert(loadstring([=====[%s]=====], '=prelude'))()\n", luagen.Prelude)
	for _, source := range sources {
		fmt.Fprintf(&script, "run(assert(loadstring([=====[%s\n]=====], '=program'))) print(%q)\n", source, endOfProgram)
	}
	command := exec.Command("lua5.1", "-")
	command.Stdin, command.Env = strings.NewReader(script.String()), append(os.Environ(), "TZ=UTC")
	var complaint strings.Builder
	command.Stderr = &complaint
	output, err := command.Output()
	outputs := strings.Split(string(output), "\n"+endOfProgram+"\n")
	if err != nil || len(outputs) != len(sources)+1 {
		t.Fatalf("lua5.1: %v: %s\nin:\n%.300s", err, &complaint, sources[min(len(outputs), len(sources))-1])
	}
	return outputs
}

// runOurs returns what a program prints in the sandbox.
func runOurs(t *testing.T, prelude *Chunk, mode, source string) string {
	t.Helper()
	var lines []string
	vm := New(Options{
		Limits: Limits{Time: Unlimited},
		Print:  func(line string) { lines = append(lines, line) },
		Now:    func() time.Time { return time.Now().UTC() },
	})
	run, err := vm.Call1(vm.Load(prelude))
	if err != nil {
		t.Fatal(err)
	}
	chunk, err := compilers[mode]("program", []byte(source+"\n"), Limits{})
	if err == nil {
		err = vm.Run(run, vm.Load(chunk))
	}
	if err != nil {
		lines = append(lines, "FAILED: "+err.Error())
	}
	return strings.Join(lines, "\n")
}

func compilePrelude(t *testing.T) *Chunk {
	t.Helper()
	prelude, err := Compile("prelude", []byte(luagen.Prelude), Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return prelude
}

func firstDifference(got, want string) string {
	ours, theirs := strings.Split(got+"\n(end)", "\n"), strings.Split(want+"\n(end)", "\n")
	i := 0
	for ours[i] == theirs[i] {
		i++
	}
	return fmt.Sprintf("  ours:   %.600s\n  lua5.1: %.600s", ours[i], theirs[i])
}

func TestRandomProgramsAgreeWithLua51(t *testing.T) {
	needOracle(t)
	const batch, maxFailures = 500, 10
	prelude, failures, completed := compilePrelude(t), 0, uint64(0)
	for first, end := *firstSeed, *firstSeed+*programs; first < end; first += batch {
		var sources []string
		for seed := first; seed < min(first+batch, end); seed++ {
			sources = append(sources, luagen.Program(seed))
		}
		for i, want := range runOracle(t, sources)[:len(sources)] {
			if strings.HasSuffix(want, "\ntrue") {
				completed++
			}
			for mode := range compilers {
				if got := runOurs(t, prelude, mode, sources[i]); got != want {
					t.Errorf("-seed %d -programs 1, as a %s:\n%s", first+uint64(i), mode, firstDifference(got, want))
					if *programs == 1 {
						t.Log("\n" + sources[i])
					}
					if failures++; failures == maxFailures {
						t.FailNow()
					}
				}
			}
		}
	}
	if t.Logf("%d of %d programs ran to their end", completed, *programs); completed < *programs*9/10 {
		t.Error("too many programs fail early to test much")
	}
}

// Each line of the file is a list of expressions, or a program if it begins with "do".
func TestTheManualAgreesWithLua51(t *testing.T) {
	needOracle(t)
	file, err := os.ReadFile("testdata/manual.txt")
	if err != nil {
		t.Fatal(err)
	}
	var sources []string
	for line := range strings.Lines(string(file)) {
		switch line = strings.TrimSpace(line); {
		case strings.HasPrefix(line, "do "):
			sources = append(sources, line)
		case line != "" && !strings.HasPrefix(line, "--"):
			sources = append(sources, "show("+line+")")
		}
	}
	prelude := compilePrelude(t)
	for i, want := range runOracle(t, sources)[:len(sources)] {
		if got := runOurs(t, prelude, "chunk", sources[i]); got != want {
			t.Errorf("%s\n%s", sources[i], firstDifference(got, want))
		}
	}
}
