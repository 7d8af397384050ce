package tests

import (
	"syscall"
	"testing"
)

func TestBothPagesSaySoWhileTheServerIsFrozen(t *testing.T) {
	t.Parallel()
	browser, folder := openBrowser(t), newScoreGame(t)
	awaitClient(t, folder)
	server, _ := serve(t, folder)
	tabs := []*browserTab{openPlayer(t, browser, server, ""), openTab(t, browser, playersLink(server)+"?name=Ann")}
	for _, tab := range tabs {
		tab.awaitPawn()
	}
	server.signal(syscall.SIGSTOP)
	for _, tab := range tabs {
		tab.until(`!document.querySelector("#connection").hidden && document.querySelector("#ping").innerText === ""`)
	}
	server.signal(syscall.SIGCONT)
	for _, tab := range tabs {
		tab.until(`document.querySelector("#connection").hidden && own()`)
	}
}
