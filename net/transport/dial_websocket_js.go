package transport

import (
	"bytes"
	"errors"
	"fmt"
	"syscall/js"
	"time"

	"github.com/gamehost/gamehost/net/internal/inbox"
	"github.com/gamehost/gamehost/net/internal/websocket"
	"github.com/gamehost/gamehost/net/internal/wire"
)

type tlsConfig struct{}

const readyStateConnecting, readyStateOpen = 0, 1

var uint8Array = js.Global().Get("Uint8Array")

// webSocketLink uses the browser's own WebSocket, which also decides about TLS.
type webSocketLink struct {
	dialled
	socket   js.Value
	handlers map[string]js.Func
	buffer   [wire.MaxDatagram + 1]byte
	// first is the datagram that waits for the socket to open. Dropping it would delay each join until the session repeats it.
	first []byte
}

func dialWebSocket(url string, _ *tlsConfig) (l *webSocketLink) {
	l = &webSocketLink{dialled: dialled{Inbox: inbox.New(inbox.ClientLimit)}, handlers: map[string]js.Func{}}
	defer func() {
		if thrown := recover(); thrown != nil { // such as for ws:// from a secure page
			l.Fail(fmt.Errorf("%s: %v", url, thrown))
		}
	}()
	l.socket = js.Global().Get("WebSocket").New(url)
	l.socket.Set("binaryType", "arraybuffer")
	l.on("onopen", func(js.Value) {
		if l.first != nil {
			l.Write(0, l.first)
		}
	})
	l.on("onmessage", func(event js.Value) {
		if data := event.Get("data"); data.Type() == js.TypeObject {
			l.Put(l.buffer[:js.CopyBytesToGo(l.buffer[:], uint8Array.New(data))])
		}
	})
	l.on("onerror", func(js.Value) { l.Fail(errors.New(url + ": the WebSocket failed")) })
	l.on("onclose", func(js.Value) { l.Fail(websocket.ErrClosed) })
	return l
}

func (l *webSocketLink) on(property string, handle func(event js.Value)) {
	l.handlers[property] = js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	l.socket.Set(property, l.handlers[property])
}

func (l *webSocketLink) Write(_ time.Duration, datagram []byte) {
	if l.socket.IsUndefined() {
		return
	}
	state := l.socket.Get("readyState").Int()
	if state == readyStateConnecting && l.first == nil {
		l.first = bytes.Clone(datagram)
	}
	if state != readyStateOpen || l.socket.Get("bufferedAmount").Int() > websocket.MaxUnsent {
		return
	}
	message := uint8Array.New(len(datagram))
	js.CopyBytesToJS(message, datagram)
	l.socket.Call("send", message)
}

func (l *webSocketLink) Flush(time.Duration) {}

func (l *webSocketLink) Close() {
	for property, handler := range l.handlers {
		l.socket.Set(property, js.Null())
		handler.Release()
	}
	if !l.socket.IsUndefined() {
		l.socket.Call("close")
	}
}
