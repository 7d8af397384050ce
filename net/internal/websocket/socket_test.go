//go:build !js

package websocket

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gobwas/ws"

	"github.com/gamehost/gamehost/net/internal/wire"
)

func fromClient(frames ...ws.Frame) (stream []byte) {
	for _, frame := range frames {
		stream = append(stream, ws.MustCompileFrame(ws.MaskFrame(frame))...)
	}
	return stream
}

func feed(s *Socket, stream []byte, step int) (datagrams []string, err error) {
	for part := range slices.Chunk(bytes.Clone(stream), step) {
		if err = s.Feed(part, func(datagram []byte) { datagrams = append(datagrams, string(datagram)) }); err != nil {
			break
		}
	}
	return datagrams, err
}

var conversation = fromClient(
	ws.NewBinaryFrame([]byte("one")),
	ws.NewFrame(ws.OpBinary, false, []byte("t")),
	ws.NewPingFrame([]byte("ping")),
	ws.NewFrame(ws.OpContinuation, true, []byte("wo")),
	ws.NewCloseFrame(nil),
)

func TestMessagesComeWholeHoweverTheStreamIsCut(t *testing.T) {
	for step := 1; step <= len(conversation); step++ {
		s := New(ws.StateServerSide)
		got, err := feed(s, conversation, step)
		if !slices.Equal(got, []string{"one", "two"}) || !errors.Is(err, ErrClosed) {
			t.Fatalf("in steps of %d: %q, %v", step, got, err)
		}
		var out bytes.Buffer
		if _, err := s.Drain(&out); err != nil || !bytes.Equal(out.Bytes(), ws.MustCompileFrame(ws.NewPongFrame([]byte("ping")))) {
			t.Fatalf("the answer to a ping is % x, %v", out.Bytes(), err)
		}
	}
}

func TestAHeaderIsReadAsTheLibraryReadsIt(t *testing.T) {
	for _, length := range []int64{0, 125, 126, 65535, 65536, 1 << 40} {
		for _, written := range []ws.Header{
			{Fin: true, OpCode: ws.OpBinary, Length: length},
			{Rsv: 5, OpCode: ws.OpPing, Length: length, Masked: true, Mask: [4]byte{1, 2, 3, 4}},
		} {
			var stream bytes.Buffer
			if err := ws.WriteHeader(&stream, written); err != nil {
				t.Fatal(err)
			}
			for size := range stream.Len() {
				if _, _, isWhole := cutHeader(stream.Bytes()[:size]); isWhole {
					t.Errorf("%d bytes pass for all of %+v", size, written)
				}
			}
			if got, rest, isWhole := cutHeader(append(stream.Bytes(), 'x')); got != written || string(rest) != "x" || !isWhole {
				t.Errorf("got %+v and %q, want %+v", got, rest, written)
			}
		}
	}
}

func TestBadFramesAreRefusedByTheirHeader(t *testing.T) {
	half := make([]byte, 700)
	for name, test := range map[string]struct {
		stream []byte
		want   string
	}{
		"text":      {fromClient(ws.NewTextFrame([]byte("hi"))), "must be binary"},
		"unmasked":  {ws.MustCompileFrame(ws.NewBinaryFrame([]byte("hi"))), "masked"},
		"huge":      {[]byte{0x82, 0xff, 0x7f, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0}, "over the limit"},
		"negative":  {[]byte{0x82, 0xff, 0x80, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0}, "most significant bit"},
		"in pieces": {fromClient(ws.NewFrame(ws.OpBinary, false, half), ws.NewFrame(ws.OpContinuation, false, half)), "over the limit"},
	} {
		if _, err := feed(New(ws.StateServerSide), test.stream, 100); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: error = %v", name, err)
		}
	}
}

func TestWhatWaitsForASlowReaderIsBounded(t *testing.T) {
	s := New(ws.StateServerSide)
	for range 2000 {
		s.Queue(make([]byte, wire.MaxDatagram))
	}
	s.QueueClose()
	var out bytes.Buffer
	if closed, err := s.Drain(&out); !closed || err != nil || out.Len() > MaxUnsent+16 || out.Len() < MaxUnsent/2 {
		t.Errorf("%d bytes, closed %v, %v", out.Len(), closed, err)
	}
}

func FuzzFeed(f *testing.F) {
	f.Add(conversation, uint8(3), false)
	f.Add(ws.MustCompileFrame(ws.NewBinaryFrame(make([]byte, 200))), uint8(0), true)
	f.Fuzz(func(t *testing.T, stream []byte, step uint8, client bool) {
		side := ws.StateServerSide
		if client {
			side = ws.StateClientSide
		}
		s := New(side)
		cut, cutErr := feed(s, stream, int(step)+1)
		whole, wholeErr := feed(New(side), stream, len(stream)+1)
		if !slices.Equal(cut, whole) || (cutErr == nil) != (wholeErr == nil) {
			t.Errorf("cutting the stream changed %q, %v to %q, %v", whole, wholeErr, cut, cutErr)
		}
		if len(s.unread) > wire.MaxDatagram+ws.MaxHeaderSize || len(s.message) > wire.MaxDatagram {
			t.Errorf("holds %d and %d bytes", len(s.unread), len(s.message))
		}
	})
}
