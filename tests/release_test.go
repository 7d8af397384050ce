package tests

import (
	"archive/zip"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each folder here is named for a release's commit, and holds what that release offered and wrote.
// docs/compatibility.md says how to add one.
const releases = "testdata/releases"

var releaseToRecord = flag.String("record", "", "write the generated files of this folder of "+releases)

func forEachRelease(t *testing.T, test func(t *testing.T, release string)) {
	folders, _ := filepath.Glob(filepath.Join(releases, "*"))
	if len(folders) == 0 {
		t.Fatal("there is no release in " + releases)
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { test(t, folder) })
	}
}

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readText(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	noError(t, err)
	return string(text)
}

// copyOf keeps a test from changing the committed files.
func copyOf(t *testing.T, path ...string) string {
	t.Helper()
	folder := t.TempDir()
	noError(t, os.CopyFS(folder, os.DirFS(filepath.Join(path...))))
	return folder
}

func TestRecordARelease(t *testing.T) {
	if *releaseToRecord == "" {
		t.Skip("it runs once for each release, with -record")
	}
	release, err := filepath.Abs(filepath.Join(releases, *releaseToRecord))
	noError(t, err)
	requireEveryConfigKey(t, release)
	save(t, release, map[string]string{"offered.txt": listOffers(t, release).String()})

	game := copyOf(t, release, "saves")
	noError(t, os.RemoveAll(filepath.Join(game, "saves.db")))
	playSavesGame(t, game, "Write=true", "written")
	save(t, release, map[string]string{"saves/saves.db": readText(t, game, "saves.db")})

	runIn(t, "..", "git", "archive", "--output", filepath.Join(release, "client.zip"), *releaseToRecord+":net/js")
}

// playSavesGame has a shared save, the host's own and a remote player's each report the result.
func playSavesGame(t *testing.T, game, option, result string) {
	t.Helper()
	server, address := serve(t, game, "--mode", "listen", "--option", option)
	start(t, game, "join", address, "--name", "Ann", "--identity", "identity.txt")
	for _, owner := range []string{"everyone", "Player 1", "Ann"} {
		if got := server.await(`the save of ` + owner + `: (.*)\n`)[1]; got != result {
			t.Errorf("the save of %s: %s", owner, got)
		}
	}
	server.signal(os.Interrupt)
	server.awaitExit(0)
}

func TestTheSpecsOfAReleasePass(t *testing.T) {
	forEachRelease(t, func(t *testing.T, release string) {
		run := start(t, copyOf(t, release, "specs"), "test")
		run.awaitExit(0)
		run.await(`[1-9]\d* passed, 0 failed`)
	})
}

// The client is kept as an archive, so that no edit or rename of today's source can reach it.
func TestTheJavaScriptClientOfAReleasePlaysOnTodaysServer(t *testing.T) {
	t.Parallel()
	needNode(t)
	forEachRelease(t, func(t *testing.T, release string) {
		archive, err := zip.OpenReader(filepath.Join(release, "client.zip"))
		noError(t, err)
		defer archive.Close()
		client := t.TempDir()
		noError(t, os.CopyFS(client, archive))
		for file, settings := range map[string]string{
			"test/server.test.js": `server_key = "key"`,
			"test/tokens.test.js": `jwt = { key = "key", algorithm = "HS256", audience = "game" }`,
		} {
			testClientOnServer(t, client, file, settings)
		}

		server, _ := serve(t, copyOfArena(t), "arena", "--option", "Bots=0", "--option", "MinPlayers=1", "--option", "WarmupTime=0")
		save(t, client, map[string]string{"shoot.mjs": shootInTheArena})
		if output := runNode(t, client, "shoot.mjs", server.await(`ws://\S+`)[0]); !strings.HasPrefix(output, "3 shots\n") {
			t.Errorf("holding Fire printed %q", output)
		}
	})
}

// shootInTheArena holds the input action of a predicted ability, which the server must then start and repeat by itself.
const shootInTheArena = `import { Client } from "./index.js";
const client = new Client(process.argv[2], { name: "Ann" });
await client.join();
const hold = setInterval(() => client.input("Fire", true), 50);
let shots = 0;
setTimeout(() => process.exit(), 60000).unref();
client.on("spawn", (actor) => {
  if (!actor.isA("Bullet") || ++shots !== 3) return;
  console.log(shots, "shots");
  clearInterval(hold);
  client.leave();
});
`
