package tests

import (
	"database/sql"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gamehost/gamehost/internal/testpostgres"
)

// onBothStores gives the test a game folder for each store.
func onBothStores(t *testing.T, files map[string]string, test func(t *testing.T, folder string)) {
	for name, setting := range map[string]func(*testing.T) string{
		"sqlite":   func(*testing.T) string { return "" },
		"postgres": func(t *testing.T) string { return fmt.Sprintf("[saves]\nstore = %q\n", testpostgres.NewDatabase(t)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			save(t, folder, files)
			save(t, folder, map[string]string{"gamehost.toml": "tick_rate = 240\n" + setting(t)})
			test(t, folder)
		})
	}
}

const ledgerSlots = 6

// Each slot is written without a pause. Its text spans many pages, and follows from its count.
var ledgerGame = map[string]string{
	"experiences/main.lua": `return Experience{ GameMode = "mode" }`,
	"scripts/mode.lua": `
		local Ledger = Class("Ledger", SaveGame, { Properties = { Count = Type.Int, Text = Type.String } })
		local Mode = Class("Mode", GameMode)
		local function textFor(count) return (count .. ";"):rep(count * 7919 % 8000) end
		function Mode:BeginPlay()
			for slot = 1, ` + strconv.Itoa(ledgerSlots) + ` do
				self:StartTask(function()
					local ledger = assert(GetSubsystem(SaveGameSubsystem):Load(Ledger, tostring(slot)))
					print(("found %d %d %s"):format(slot, ledger.Count, tostring(ledger.Text == textFor(ledger.Count))))
					while true do
						local count = ledger.Count + 1
						ledger.Count, ledger.Text = count, textFor(count)
						if not ledger:SaveAndWait() then
							print("conflict") -- with the last write of the server before, which landed late
						else
							print(("acknowledged %d %d."):format(slot, count))
						end
					end
				end)
			end
		end
		return Mode`,
}

func TestAHundredKillsLoseNoAcknowledgedSave(t *testing.T) {
	t.Parallel()
	const seed, kills = 1, 100
	acknowledgement := regexp.MustCompile(`acknowledged (\d+) (\d+)\.`)
	onBothStores(t, ledgerGame, func(t *testing.T, folder string) {
		random, acknowledged, total, landedUnheard := rand.New(rand.NewPCG(seed, 0)), map[string]int{}, 0, 0
		for kill := 0; kill <= kills; kill++ {
			server, _ := serve(t, folder, "--production")
			for slot := 1; slot <= ledgerSlots; slot++ {
				found := server.await(fmt.Sprintf(`found (%d) (\d+) (true|false)`, slot))
				count, _ := strconv.Atoi(found[2])
				if count < acknowledged[found[1]] || found[3] != "true" {
					t.Fatalf("seed %d, after %d kills: slot %d had acknowledged %d, and the server %s", seed, kill, slot, acknowledged[found[1]], found[0])
				} else if count > acknowledged[found[1]] {
					landedUnheard++
				}
			}
			server.await(`acknowledged`)
			time.Sleep(time.Duration(random.IntN(30_000)) * time.Microsecond)
			if err := server.cmd.Process.Kill(); err != nil {
				t.Fatal(err)
			}
			<-server.exited
			for _, line := range acknowledgement.FindAllStringSubmatch(server.text(), -1) {
				acknowledged[line[1]], _ = strconv.Atoi(line[2])
				total++
			}
		}
		if t.Logf("%d writes were acknowledged, and %d more had landed at a kill", total, landedUnheard); landedUnheard == 0 {
			t.Errorf("seed %d: no kill came in the middle of a save", seed)
		}
	})
}

var visitsGame = map[string]string{
	"experiences/main.lua": `return Experience{ GameMode = "mode" }`,
	"scripts/mode.lua": `
		local Visits = Class("Visits", SaveGame, { AutosaveInterval = 0, Properties = { Count = Type.Int } })
		local Mode = Class("Mode", GameMode, { PlayerSaveClass = Visits })
		function Mode:OnPlayerSaveLoaded(_, save) print("visits so far: " .. save.Count) end
		function Mode:Logout(pc) pc.SaveGame.Count = pc.SaveGame.Count + 1 end
		return Mode`,
}

func TestSIGTERMStoresWhatLogoutChanged(t *testing.T) {
	onBothStores(t, visitsGame, func(t *testing.T, folder string) {
		start(t, folder, "run", "--mode", "standalone", "--ticks", "5").awaitExit(0)
		for visits := range 3 {
			server, _ := serve(t, folder, "--mode", "listen")
			server.await(fmt.Sprint("visits so far: ", visits))
			if _, err := os.Stat(filepath.Join(folder, "saves.db")); visits == 0 && err == nil {
				t.Error("the file was made before anything was saved")
			}
			server.signal(syscall.SIGTERM)
			server.awaitExit(0)
		}
	})
}

func TestAHostDoesNotStartOnAFileThatIsNoStore(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, visitsGame)
	save(t, folder, map[string]string{"saves.db": "These are somebody's notes, and not a database."})
	server := start(t, folder, "run", "--mode", "standalone", "--admin", "off")
	server.await(`saves\.db: the save store cannot be used`)
	server.awaitExit(1)
}

func TestAGameThatSavesDoesNotStartOnAStoreThatTakesNoWrites(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, visitsGame)
	save(t, folder, map[string]string{"data": "a file, where a folder should be", "gamehost.toml": `saves.store = "data/saves.db"`})
	server := start(t, folder, "run", "--mode", "standalone", "--admin", "off")
	server.await(`the save store cannot be used: .*save class Visits`)
	server.awaitExit(1)
}

func TestASaveThatIsLostShowsInTheMetricsAndTheExitCode(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, map[string]string{"experiences/main.lua": `
		local Diary = Class("Diary", SaveGame, { Properties = { Pages = Type.List{ Of = Type.String } } })
		local Mode = Class("Mode", GameMode)
		function Mode:BeginPlay()
			self:StartTask(function()
				local diary = GetSubsystem(SaveGameSubsystem):Load(Diary, "ada")
				for _ = 1, 1100 do table.insert(diary.Pages, ("x"):rep(1000)) end
				diary:Close()
			end)
		end
		return Experience{ GameMode = Mode }`})
	server, _ := serve(t, folder, "--production")
	server.await(`were lost: it is larger than 1 MiB`)
	response, err := http.Get(server.await(`admin=(\S+)`)[1] + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	// The loss is counted before it is logged.
	if text, _ := io.ReadAll(response.Body); !strings.Contains(string(text), "\ngamehost_save_lost_total 1\n") {
		t.Errorf("the metrics lack the loss:\n%s", text)
	}
	server.signal(syscall.SIGTERM)
	server.awaitExit(1)
}

func TestTheMemoryStoreKeepsNothing(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, visitsGame)
	save(t, folder, map[string]string{"gamehost.toml": `saves.store = "memory"`})
	for range 2 {
		server, _ := serve(t, folder, "--mode", "listen")
		server.await("visits so far: 0")
		server.signal(syscall.SIGTERM)
		server.awaitExit(0)
	}
}

func TestAHostThatCannotFlushInTimeNamesTheSaveAndFails(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	save(t, folder, visitsGame)
	save(t, folder, map[string]string{"gamehost.toml": "saves.flush_timeout = 1"})
	server, _ := serve(t, folder, "--mode", "listen")
	server.await("visits so far: 0")
	otherProgram, err := sql.Open("sqlite", filepath.Join(folder, "saves.db"))
	noError(t, err)
	defer otherProgram.Close()
	_, err = otherProgram.Exec("BEGIN EXCLUSIVE")
	noError(t, err)
	server.signal(syscall.SIGTERM)
	server.awaitExit(1)
	server.await(`Visits "local:1" were not stored`)
}

func TestAHostStartsWhileItsDatabaseIsAwayAndKicksThoseWhoseLoadsFail(t *testing.T) {
	t.Parallel()
	// It takes each connection, and closes it at once.
	database, err := net.Listen("tcp", "127.0.0.1:0")
	noError(t, err)
	defer database.Close()
	go func() {
		for conn, err := database.Accept(); err == nil; conn, err = database.Accept() {
			_ = conn.Close()
		}
	}()
	folder := t.TempDir()
	save(t, folder, visitsGame)
	save(t, folder, map[string]string{"gamehost.toml": fmt.Sprintf("saves = { store = 'postgres://game@%s/game', load_timeout = 1 }", database.Addr())})
	server, address := serve(t, folder)
	start(t, folder, "join", address).await("Your save could not be loaded")
	server.await(`(?s)WARN.*does not answer.*ERROR.*could not be loaded`)
}

func TestABuiltInGameKeepsItsSavesInTheWorkingDirectory(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	save(t, folder, map[string]string{"saves.db": "These are somebody's notes, and not a database."})
	server := start(t, folder, "run", "waves", "--mode", "standalone", "--admin", "off")
	server.await(`saves\.db: the save store cannot be used`)
	server.awaitExit(1)
}
