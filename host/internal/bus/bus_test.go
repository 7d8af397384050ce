package bus

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestAMessageReachesTheSubscribersOfItsTopicOnly(t *testing.T) {
	b := New()
	var got []string
	hear := func(who string, topic Topic) func() {
		return b.Subscribe(topic, func(payload []byte) { got = append(got, who+":"+string(payload)) })
	}
	cancel := hear("first", ScriptTopic("boss"))
	hear("second", ScriptTopic("boss"))
	hear("engine", EngineTopic("boss"))
	hear("other", ScriptTopic("chat"))
	err := b.Publish(ScriptTopic("boss"), []byte("1"))
	cancel()
	cancel()
	err = errors.Join(err, b.Publish(ScriptTopic("boss"), []byte("2")), b.Publish(EngineTopic("boss"), []byte("3")))
	if want := []string{"first:1", "second:1", "second:2", "engine:3"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestASubscriberMayUseTheBus(t *testing.T) {
	b, answers := New(), 0
	b.Subscribe(EngineTopic("answer"), func([]byte) { answers++ })
	var cancel func()
	cancel = b.Subscribe(EngineTopic("question"), func([]byte) {
		cancel()
		_ = b.Publish(EngineTopic("answer"), nil)
	})
	if err := errors.Join(b.Publish(EngineTopic("question"), nil), b.Publish(EngineTopic("question"), nil)); err != nil || answers != 1 {
		t.Errorf("%d answers, %v", answers, err)
	}
}

func TestNobodyGetsAMessageThatIsTooLarge(t *testing.T) {
	b := New()
	for name, size := range map[string]int{"boss": MaxPayload + 1, strings.Repeat("x", MaxTopic+1): 1} {
		b.Subscribe(ScriptTopic(name), func([]byte) { t.Error("it was delivered") })
		if err := b.Publish(ScriptTopic(name), make([]byte, size)); !errors.Is(err, ErrTooLarge) {
			t.Errorf("got %v", err)
		}
	}
}

func TestScriptsThatFillTheQueueLeaveRoomForTheEngine(t *testing.T) {
	b := New()
	b.link = &postgresLink{queue: make(chan envelope, queueLength)} // nothing empties it
	accepted := func(topic Topic) (n int) {
		for b.Publish(topic, nil) == nil {
			n++
		}
		return n
	}
	if scripts, engine := accepted(ScriptTopic("a")), accepted(EngineTopic("a")); scripts != queueLength/2 || engine != queueLength/2 {
		t.Errorf("%d of scripts and %d of the engine", scripts, engine)
	}
}
