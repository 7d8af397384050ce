package outbound

import (
	"maps"
	"slices"

	"github.com/gamehost/gamehost/internal/tape"
)

// This file pairs replies with requests. Every reply goes through the tape, so a replay needs no backend.

const answersPlace = "http"

// answer is a reply as a recording stores it. It names its request by Key and Number, and not by its turn among all
// requests, so that an edit which adds a request to another URL does not get the wrong reply.
type answer struct {
	Key    string
	Number int
	Reply  Reply
}

// line has the awaited requests of one key, by number.
type line struct {
	calls map[int]*call
	next  int
}

func (room *Room) await(c *call) {
	l := room.awaited[c.key]
	if l == nil {
		l = &line{calls: map[int]*call{}}
		room.awaited[c.key] = l
	}
	c.number = l.next
	l.next++
	l.calls[c.number] = c
}

// claim returns the calls that the answers are for, each with its reply. Edited code may have made no such call.
func (room *Room) claim(answers []answer) (calls []*call) {
	for _, a := range answers {
		l := room.awaited[a.Key]
		if l == nil || l.calls[a.Number] == nil {
			continue
		}
		c := l.calls[a.Number]
		c.reply = a.Reply
		calls = append(calls, c)
		delete(l.calls, a.Number)
		if len(l.calls) == 0 {
			delete(room.awaited, a.Key)
		}
	}
	return calls
}

// takeFinished returns this frame's share of the replies that have come.
func (room *Room) takeFinished() (answers []answer) {
	room.mutex.Lock()
	defer room.mutex.Unlock()
	bytes := 0
	room.finished = slices.DeleteFunc(room.finished, func(c *call) bool {
		if c.notBefore > room.now || bytes >= bytesPerFrame {
			return false
		}
		bytes += len(c.key) + c.reply.size()
		if c.wasSent {
			room.inFlight--
		}
		answers = append(answers, answer{c.key, c.number, c.reply})
		return true
	})
	return answers
}

func (r Reply) size() int {
	bytes := len(r.Body) + len(r.Problem)
	for name, value := range r.Headers {
		bytes += len(name) + len(value)
	}
	return bytes
}

// makeUpAnswers is for a replay in which edited code waits for a reply and the match did not.
func (room *Room) makeUpAnswers() (answers []answer) {
	for _, key := range slices.Sorted(maps.Keys(room.awaited)) {
		for _, number := range slices.Sorted(maps.Keys(room.awaited[key].calls)) {
			answers = append(answers, answer{key, number, room.firstReply(key)})
		}
	}
	return answers
}

// firstReply returns the first reply that the match got for a key, at any time.
func (room *Room) firstReply(key string) Reply {
	if room.firstReplies == nil {
		room.firstReplies = map[string]Reply{}
		for answers := range tape.Answers[[]answer](room.tape, answersPlace) {
			for _, a := range answers {
				if _, isKnown := room.firstReplies[a.Key]; !isKnown {
					room.firstReplies[a.Key] = a.Reply
				}
			}
		}
	}
	if reply, isKnown := room.firstReplies[key]; isKnown {
		return reply
	}
	return Reply{Problem: "a replay sends no requests, and the match never made this one"}
}
