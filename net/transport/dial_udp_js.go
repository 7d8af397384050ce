package transport

import (
	"errors"

	"github.com/gamehost/gamehost/net/session"
)

func dialUDP(string) (session.Link, error) {
	return nil, errors.New("a browser has no UDP, so write a URL, such as ws://127.0.0.1:7780")
}
