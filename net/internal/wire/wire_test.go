package wire

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func encode(frames ...Frame) []byte {
	var b Builder
	for _, frame := range frames {
		b.Add(frame)
	}
	return b.Finish()[HeaderSize:]
}

func decode(payload []byte) (frames []Frame, _ error) {
	var frame Frame
	reader := NewReader(payload)
	for reader.Next(&frame) {
		frames = append(frames, frame)
	}
	return frames, reader.Err()
}

// The example in docs/protocol.md.
var (
	exampleFrames = []Frame{
		{Kind: Segment, Number: 0, Body: []byte("\x02hi")},
		{Kind: Message, Number: 300, Body: []byte("a")},
		{Kind: NextMessage, Body: []byte("b")},
		{Kind: Ack, Number: 9, Extra: 33, Body: []byte{1, 0, 6}},
	}
	exampleBytes = []byte{4, 0, 3, 2, 'h', 'i', 5, 0xac, 2, 1, 'a', 6, 1, 'b', 0x83, 9, 33, 1, 0, 6}
)

func TestTheDocumentedFrames(t *testing.T) {
	if got := encode(exampleFrames...); !bytes.Equal(got, exampleBytes) {
		t.Errorf("encoded as % x", got)
	}
	want := slices.Clone(exampleFrames)
	want[2].Kind, want[2].Number = Message, 301
	if got, err := decode(exampleBytes); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("decoded as %v, %v", got, err)
	}
	var ranges []uint64
	err := AckedRanges(&want[3], func(low, high uint64) { ranges = append(ranges, low, high) })
	if err != nil || !slices.Equal(ranges, []uint64{8, 9, 0, 6}) {
		t.Errorf("ranges %v, %v", ranges, err)
	}
}

func TestTheLargestBodyFitsUnderTheLargestHeader(t *testing.T) {
	frame := Frame{Kind: Fragment, Number: MaxNumber, Extra: 2*MaxFragments - 1, Body: make([]byte, MaxBody)}
	if frame.Size() != MaxPayload {
		t.Errorf("size %d, want %d", frame.Size(), MaxPayload)
	}
}

func TestPacketNumbersOutgrowTheHeader(t *testing.T) {
	cipher := NewCipher([32]byte{1})
	for _, expected := range []uint64{0, 5, numberSpan - 1, numberSpan, 7*numberSpan + 3, 1 << 40} {
		for _, number := range []uint64{expected - min(expected, 1000), expected, expected + 1, expected + 100_000} {
			packet := cipher.Seal(number, []byte("...frames"))
			got, ok := PacketNumber(packet, expected)
			if frames, opened := cipher.Open(got, packet); !ok || !opened || string(frames) != "frames" {
				t.Errorf("packet %d, expecting %d, read as %d", number, expected, got)
			}
		}
	}
}

func FuzzFrames(f *testing.F) {
	f.Add(exampleBytes)
	f.Add(encode(Frame{Kind: Fragment, Number: 1, Extra: 3, Body: []byte("x")}, Frame{Kind: Probe}, Frame{Kind: Goodbye}))
	f.Fuzz(func(t *testing.T, payload []byte) {
		frames, _ := decode(payload[:min(len(payload), MaxPayload)])
		for _, frame := range frames {
			if frame.Kind == Ack {
				_ = AckedRanges(&frame, func(low, high uint64) {
					if low > high || high > frame.Number || frame.Number-low >= AckSpan {
						t.Errorf("range %d to %d in an ack of %d", low, high, frame.Number)
					}
				})
			}
			if frame.Size() > MaxPayload || frame.Number > MaxNumber {
				continue
			}
			if again, err := decode(encode(frame)); err != nil || !reflect.DeepEqual(again, []Frame{frame}) {
				t.Errorf("%v came back as %v, %v", frame, again, err)
			}
		}
	})
}

func FuzzHeaders(f *testing.F) {
	request := Connect{Version: Version, Key: [32]byte{1}}
	f.Add(request.Encode())
	f.Add(request.Refuse("no\x1b[2J\u202e"))
	f.Add(request.Answer(TypeCookie, make([]byte, CookieSize)))
	f.Add(NewCipher([32]byte{}).Seal(7, []byte("...x")))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		if request, ok := ParseConnect(datagram); ok {
			if !bytes.Equal(request.Encode()[:55], datagram[:55]) {
				t.Error("a request changed in decoding")
			}
			if len(request.Refuse(string(datagram))) > len(datagram) {
				t.Error("a refusal is larger than its request")
			}
		}
		if reply, ok := ParseReply(datagram); ok {
			text := CleanText(string(reply.Body), 50)
			if len(text) > 50 || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
				t.Errorf("unsafe text %q", text)
			}
		}
		const expected = 3*numberSpan + 17
		if number, ok := PacketNumber(datagram, expected); ok && (number <= expected-numberSpan/2 || number > expected+numberSpan/2) {
			t.Errorf("packet number %d is not the nearest", number)
		}
	})
}
