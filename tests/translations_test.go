package tests

import (
	"encoding/csv"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gamehost/gamehost/scripts"
)

const translatedSheet = `Key,en,ko
joined,{Player} has come,{Player} 님이 왔습니다
Move,,이동
std.scores,,점수
page.name,,이름
page.play,,시작
page.invite,,초대
`

func serveTranslatedGame(t *testing.T, args ...string) (server *process, folder string) {
	t.Helper()
	folder = t.TempDir()
	save(t, folder, map[string]string{
		"experiences/text.csv": translatedSheet,
		"experiences/main.lua": `local Mode = Class("Mode", GameMode)
			function Mode:BeginPlay() self:Every(0.5, function() Messages.Broadcast("Feed", Text("joined", { Player = "Min" })) end) end
			return Experience{ GameMode = Mode, Features = { "std.feed", "std.hud" }, Actions = { Action.AddTranslations{ File = "text.csv" } },
				PawnData = PawnData{ PawnClass = Pawn, InputConfig = "std.input.top_down" } }`,
	})
	server, _ = serve(t, folder, append([]string{"main"}, args...)...)
	return server, folder
}

const chooseEnglish = `{ const menu = document.querySelector("#language"); menu.value = "en"; menu.dispatchEvent(new Event("change")) }`

func TestThePlayersPageSpeaksThePlayersLanguage(t *testing.T) {
	t.Parallel()
	browser := openBrowser(t, chromedp.Flag("accept-lang", "ko-KR,ko,en"))
	server, folder := serveTranslatedGame(t)
	awaitClient(t, folder)
	tab := openTab(t, browser, playersLink(server))
	tab.awaitText("#chooser", "이름")
	tab.awaitText("#play", "시작")
	tab.enter("#name", "Min")
	tab.awaitText("#hud", "Min 님이 왔습니다")
	tab.awaitText("#hud", "점수")
	tab.awaitText("#controls", "이동")
	tab.screenshot("korean")

	save(t, folder, map[string]string{"experiences/text.csv": strings.Replace(translatedSheet, "초대", "친구 초대", 1)})
	tab.awaitText("#invite", "친구 초대")

	tab.eval(chooseEnglish)
	tab.awaitText("#hud", "Min has come")
	tab.awaitText("#invite", "Invite")
	tab.reload()
	tab.awaitText("#hud", "Min has come")
}

func TestPlayAtAListenServerSpeaksThePlayersLanguage(t *testing.T) {
	t.Parallel()
	browser := openBrowser(t)
	server, _ := serveTranslatedGame(t, "--mode", "listen")
	tab := openPlayer(t, browser, server, "&language=ko")
	tab.awaitText("#hud", "Min 님이 왔습니다")
	tab.awaitText("#invite", "초대")
	tab.eval(chooseEnglish)
	tab.awaitText("#hud", "Min has come")
}

func TestJoinPrintsInThePlayersLanguage(t *testing.T) {
	t.Parallel()
	server, _ := serveTranslatedGame(t)
	start(t, t.TempDir(), "join", server.await(`ws://\S+`)[0], "--language", "ko").await("Min 님이 왔습니다")
}

// The page looks its words up by their English, so a word that is changed in only one place would stay untranslated.
func TestThePageHasEachOfItsTranslatableWords(t *testing.T) {
	var source strings.Builder
	page := os.DirFS("../host/internal/web/page")
	_ = fs.WalkDir(page, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := fs.ReadFile(page, name) // a folder has none
		source.Write(content)
		return nil
	})
	sheet, _ := scripts.Std.ReadFile("std/text.csv")
	rows, err := csv.NewReader(strings.NewReader(string(sheet))).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	for _, row := range rows {
		if strings.HasPrefix(row[0], "page.") && !regexp.MustCompile(`[">] ?`+regexp.QuoteMeta(row[1])+` ?["<]`).MatchString(source.String()) {
			t.Errorf("%s is %q, which the page never says", row[0], row[1])
		}
	}
}
