package tests

import (
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// seat is `gamehost run` on a terminal of its own.
type seat struct {
	*process
	keyboard *os.File
	before   *unix.Termios
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sitDown(t *testing.T, folder string, args ...string) seat {
	t.Helper()
	keyboard := must(os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0))
	if err := unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0); err != nil {
		t.Fatal(err)
	}
	screen := must(os.OpenFile("/dev/pts/"+strconv.Itoa(must(unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN))), os.O_RDWR|unix.O_NOCTTY, 0))
	const anyPort = "127.0.0.1:0"
	cmd := exec.Command(must(binary()), append([]string{"run", "--listen", anyPort, "--http", anyPort, "--admin", anyPort}, args...)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = folder, screen, screen, screen
	cmd.Env, cmd.SysProcAttr = append(os.Environ(), "TERM=xterm", "NO_COLOR=1"), &syscall.SysProcAttr{Setsid: true, Setctty: true}
	s := seat{process: &process{t: t, cmd: cmd, exited: make(chan struct{})}, keyboard: keyboard}
	s.before = s.settings()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_ = screen.Close()
	go func() {
		defer close(s.exited)
		_, _ = io.Copy(s.process, keyboard) // it ends with an error when the process does
		_ = cmd.Wait()
	}()
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-s.exited
		_ = keyboard.Close()
	})
	return s
}

func (s seat) settings() *unix.Termios {
	return must(unix.IoctlGetTermios(int(s.keyboard.Fd()), unix.TCGETS))
}

func (s seat) press(keys string) { must(s.keyboard.WriteString(keys)) }

func (s seat) awaitRestored() {
	s.t.Helper()
	s.awaitExit(0)
	if *s.settings() != *s.before {
		s.t.Error("the terminal was not restored")
	}
}

func consoleGame(t *testing.T) string {
	folder := t.TempDir()
	save(t, folder, map[string]string{
		"experiences/other.lua": `return Experience{}`,
		"experiences/main.lua": `local Mode = Class("Mode", GameMode)
			function Mode:Logout() print("logged out") end
			return Experience{ GameMode = Mode }`,
	})
	return folder
}

func TestTheConsole(t *testing.T) {
	t.Parallel()
	s := sitDown(t, consoleGame(t), "main")
	address := s.await(`gamehost join (\S+)`)[1]
	s.await("Type Lua")
	s.press("6 *")
	s.await(`> 6 \*`)
	ann := start(t, t.TempDir(), "join", address, "--name", "Ann Lee")
	s.await(`(?s)a player joined.*\n> 6 \*`) // the line comes back below the log
	for _, step := range [][2]string{
		{" 7", `\n42\r`},
		{"for i = 1, 2 do\rprint(i .. '\\27[2J') end", `2\\x1b\[2J`},
		{"'\\27[2Jvalue'", `\\x1b\[2Jvalue`},
		{"\x04while true do end", `stdin:1: `},
		{"{ 1, Items = { 'key' } }", `\{ 1, Items = \{ "key" \} \}`},
		{"help", `kick PLAYER`},
		{"stat game", `1 +"Ann Lee"`},
		{"stat net", `"Ann Lee" +127\.0\.0\.1`},
		{"reload", `generation 2`},
		{"reload = 21 return reload + 22", `\n43\r`},
		{"travel othre", `did you mean "other"`},
		{"kick Bob", `there is no player "Bob"`},
		{"kick Ann Lee too loud", `kicked Ann Lee`},
		{"travel other", `travelling to other`},
	} {
		s.press(step[0] + "\r")
		s.await(step[1])
	}
	ann.await("too loud")
	if strings.Contains(s.text(), "\x1b[2J") {
		t.Error("a script's text reached the terminal as a control sequence")
	}
	s.signal(syscall.SIGTERM)
	s.awaitRestored()
}

func TestCtrlCAtTheConsoleShutsDownInOrder(t *testing.T) {
	s := sitDown(t, consoleGame(t), "main", "--mode", "listen")
	s.await("Type Lua")
	if *s.settings() == *s.before {
		t.Fatal("the console has not taken the terminal")
	}
	s.press("half a line\x03")
	s.awaitRestored()
	s.await("logged out")
}

func TestProductionHasNoConsole(t *testing.T) {
	s := sitDown(t, consoleGame(t), "main", "--production")
	s.await("is running")
	s.press("6 * 7\r")
	s.await(`6 \* 7`)
	s.press("\x03")
	s.awaitRestored()
	if strings.Contains(s.text(), "Type Lua") || strings.Contains(s.text(), "\n42\r") {
		t.Error(s.text())
	}
}
