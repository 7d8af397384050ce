package tests

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// startPiped runs the binary with one of its streams, or "both", on a pipe whose other end it returns.
func startPiped(t *testing.T, stream, mode string, args ...string) (*process, *os.File) {
	t.Helper()
	folder := t.TempDir()
	save(t, folder, map[string]string{
		"gamehost.toml":        "lua.max_time = 'unlimited'\nlua.max_instructions = 'unlimited'\nlog.format = 'json'",
		"experiences/main.lua": `local Mode = Class("Mode", GameMode) ` + mode + ` return Experience{ GameMode = Mode }`,
	})
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	t.Cleanup(func() { _ = reader.Close() })
	return startWith(t, folder, func(cmd *exec.Cmd) {
		if stream != "stderr" {
			cmd.Stdout = writer
		}
		if stream != "stdout" {
			cmd.Stderr = writer
		}
	}, args...), reader
}

var runOnFreePorts = []string{"run", "--production", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--admin", "127.0.0.1:0"}

func TestAClosedStreamStopsNothing(t *testing.T) {
	t.Parallel()
	const mode = `function Mode:Tick()
		self.frames = (self.frames or 0) + 1
		print("frame " .. self.frames)
		if self.frames % 30 == 0 then error("second " .. self.frames / 30) end
	end`
	for stream, proof := range map[string]string{"stdout": "second 3", "stderr": "frame 90\n"} {
		t.Run(stream, func(t *testing.T) {
			t.Parallel()
			server, pipe := startPiped(t, stream, mode, runOnFreePorts...)
			_ = pipe.Close()
			server.await(proof)
			server.signal(syscall.SIGTERM)
			server.awaitExit(0)
		})
	}
}

// Some 20 MB, which is more than may wait for a reader.
const (
	floodLines = 20_000
	floodMode  = `function Mode:BeginPlay() for i = 1, 20000 do print(i, ("x"):rep(1000)) end error("flooded") end`
)

func TestAStreamThatNobodyReadsStopsNothingAndItsLossIsCounted(t *testing.T) {
	t.Parallel()
	server, pipe := startPiped(t, "stdout", floodMode, runOnFreePorts...)
	server.await("flooded")
	match := server.await(`gamehost join ([^"]+)".*"admin":"([^"]+)"`)
	start(t, t.TempDir(), "join", match[1]).await("joined")
	response, err := http.Get(match[2] + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	metrics, _ := io.ReadAll(response.Body)
	dropped, _ := strconv.Atoi(string(regexp.MustCompile(`(?m)^gamehost_dropped_lines_total (\d+)`).FindSubmatch(metrics)[1]))
	if dropped == 0 {
		t.Fatal("no line was counted as dropped")
	}
	expectNumberedLines(t, bufio.NewScanner(pipe), floodLines-dropped)
	server.await(fmt.Sprintf(`"level":"WARN".*standard output did not take them.*"lines":%d}`, dropped))
}

func TestAHostExitsThoughNobodyReads(t *testing.T) {
	t.Parallel()
	const mode = `for i = 1, 2000 do print(("x"):rep(1000)) end error("the load fails")`
	server, _ := startPiped(t, "both", mode, runOnFreePorts...)
	server.awaitExit(1)
}

func expectNumberedLines(t *testing.T, lines *bufio.Scanner, count int) {
	t.Helper()
	for i := 1; i <= count; i++ {
		// The host logs that the room has opened while the room is already printing.
		for lines.Scan() && strings.Contains(lines.Text(), `"msg":"a room opened"`) {
			continue
		}
		if !strings.HasPrefix(lines.Text(), fmt.Sprint(i, "\t")) {
			t.Fatalf("line %d is %.40q", i, lines.Text())
		}
	}
}

func TestALateReaderGetsEveryLineInOrder(t *testing.T) {
	t.Parallel()
	for name, run := range map[string]struct {
		mode  string
		args  []string
		lines int
		last  string
	}{
		"on simulated time": {floodMode, []string{"run", "--ticks", "1"}, floodLines, "gamehost: a script failed"},
		"live":              {`for i = 1, 2000 do print(i, ("x"):rep(1000)) end error("the end")`, runOnFreePorts, 2000, "the end"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, pipe := startPiped(t, "both", run.mode, run.args...)
			time.Sleep(time.Second) // for the pipe to fill; the test holds without it
			lines := bufio.NewScanner(pipe)
			expectNumberedLines(t, lines, run.lines)
			rest := ""
			for lines.Scan() {
				rest += lines.Text() + "\n"
			}
			if server.awaitExit(1); !strings.Contains(rest, run.last) {
				t.Errorf("the last lines lack %q:\n%s", run.last, rest)
			}
		})
	}
}

func TestWithJSONLogsPrintsAndTheLastErrorArePlain(t *testing.T) {
	t.Parallel()
	server, pipe := startPiped(t, "stdout", `print('a "line"') error("oops", 0)`, runOnFreePorts...)
	printed, _ := io.ReadAll(pipe)
	if server.awaitExit(1); string(printed) != "a \"line\"\n" {
		t.Errorf("printed %q", printed)
	}
	server.await(`(?m)^gamehost: .*oops`)
}

func TestAFullDiskUnderTheOutputStopsNothing(t *testing.T) {
	t.Parallel()
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Skip("this system has no /dev/full")
	}
	defer full.Close()
	folder := t.TempDir()
	save(t, folder, logoutGame)
	server := startWith(t, folder, func(cmd *exec.Cmd) { cmd.Stdout = full }, runOnFreePorts...)
	start(t, folder, "join", server.await(`gamehost join (\S+)`)[1]).await("joined")
	server.signal(os.Interrupt)
	server.awaitExit(0)
}

func TestAClientGoesOnWhenItsOutputIsClosed(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	save(t, folder, map[string]string{"experiences/main.lua": `
		local Hero = Class("Hero", Pawn)
		function Hero:Tick()
			if self:HasAuthority() then return end
			self.frames = (self.frames or 0) + 1
			print(self.frames)
			assert(self.frames < 10, "ten frames were printed")
		end
		return Experience{ PawnData = PawnData{ PawnClass = Hero } }`})
	_, address := serve(t, folder)
	client, pipe := startPiped(t, "stdout", "", "join", address)
	_ = pipe.Close()
	client.await("ten frames were printed")
}

func TestToolsEndAtAClosedPipe(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGPIPE")
	}
	t.Parallel()
	folder := t.TempDir()
	save(t, folder, map[string]string{
		"experiences/main.lua": "return Experience{}",
		"scripts/a_spec.lua":   `it("prints", function() print("hello") end)`,
		"scripts/hello.lua":    `print("hello")`,
	})
	for _, args := range [][]string{{"test"}, {"check"}, {"lua", "scripts/hello.lua"}} {
		reader, writer, err := os.Pipe()
		noError(t, err)
		noError(t, reader.Close())
		tool := startWith(t, folder, func(cmd *exec.Cmd) { cmd.Stdout = writer }, args...)
		noError(t, writer.Close())
		tool.awaitExit(-1) // ended by the signal
	}
}
