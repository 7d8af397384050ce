package debugger

import (
	"encoding/json"
	"sync"

	"github.com/google/go-dap"
)

// Conn carries whole messages of the protocol, as JSON. One goroutine may read while another writes.
type Conn interface {
	Read() ([]byte, error)
	Write(message []byte) error
}

// Output is dropped while this many messages wait for a client that does not read.
const maxWaitingMessages = 100_000

// outbox sends messages in order, on a goroutine of its own, so that no machine waits for the client.
type outbox struct {
	mutex    sync.Mutex
	changed  *sync.Cond
	waiting  [][]byte
	lastSeq  int
	isClosed bool
	done     chan struct{}
}

func newOutbox(conn Conn) *outbox {
	o := &outbox{done: make(chan struct{})}
	o.changed = sync.NewCond(&o.mutex)
	go func() {
		defer close(o.done)
		for messages := o.take(); len(messages) > 0; messages = o.take() {
			for _, message := range messages {
				_ = conn.Write(message) // the session ends when reading fails too
			}
		}
	}()
	return o
}

// take returns nothing once the outbox is closed and empty.
func (o *outbox) take() [][]byte {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for len(o.waiting) == 0 && !o.isClosed {
		o.changed.Wait()
	}
	messages := o.waiting
	o.waiting = nil
	return messages
}

// close waits until all has been sent.
func (o *outbox) close() {
	o.mutex.Lock()
	o.isClosed = true
	o.changed.Signal()
	o.mutex.Unlock()
	<-o.done
}

// send numbers a message, whose heading is a part of it.
func (o *outbox) send(heading *dap.ProtocolMessage, message any) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.isClosed {
		return
	}
	o.lastSeq++
	heading.Seq = o.lastSeq
	encoded, _ := json.Marshal(message) // the protocol's types always encode
	o.waiting = append(o.waiting, encoded)
	o.changed.Signal()
}

func (o *outbox) sendEvent(name string, body any) {
	event := &struct {
		dap.Event
		Body any `json:"body,omitempty"`
	}{dap.Event{ProtocolMessage: dap.ProtocolMessage{Type: "event"}, Event: name}, body}
	o.send(&event.ProtocolMessage, event)
}

func (o *outbox) sendThreadEvent(t *thread, reason string) {
	o.sendEvent("thread", dap.ThreadEventBody{Reason: reason, ThreadId: t.id})
}

func (o *outbox) sendOutput(category, text string) {
	o.mutex.Lock()
	isFull := len(o.waiting) >= maxWaitingMessages
	o.mutex.Unlock()
	if !isFull {
		o.sendEvent("output", dap.OutputEventBody{Category: category, Output: text})
	}
}

func (o *outbox) respond(request *dap.Request, body any, err error) {
	response := &struct {
		dap.Response
		Body any `json:"body,omitempty"`
	}{dap.Response{ProtocolMessage: dap.ProtocolMessage{Type: "response"}, RequestSeq: request.Seq, Command: request.Command, Success: err == nil}, body}
	if err != nil {
		response.Message, response.Body = err.Error(), dap.ErrorResponseBody{}
	}
	o.send(&response.ProtocolMessage, response)
}

// outputWriter shows what is written to it in the client's console.
type outputWriter struct {
	outbox   *outbox
	category string
}

func (w outputWriter) Write(text []byte) (int, error) {
	w.outbox.sendOutput(w.category, string(text))
	return len(text), nil
}
