package api

import (
	"fmt"

	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

var topicType = bind.Convert(bind.String, func(_ bind.Call, topic string) (string, error) {
	if topic == "" || len(topic) > rooms.MaxTopic {
		return "", fmt.Errorf("expected a name of 1 to %d bytes, got %.60q", rooms.MaxTopic, topic)
	}
	return topic, nil
})

func declareRoomMessages(t *bind.Topic) {
	all := t.Namespace("Rooms", "")
	all.Function("Publish", "Sends a value to the subscribers of a topic in every room, this one too, and on every host that shares a PostgreSQL store. "+
		"It does not wait. Returns true, or nil and the problem.",
		bind.TryFn2(topicType.Named("topic"), roomData.Optional().Named("value"), roomDone, publish)).
		Example(`Rooms.Publish("boss", { Name = "Lich" })`)
	all.Function("Subscribe", "Calls `f(owner, value)` at the start of a frame for each message of the topic, until the owner ends.",
		bind.TryFn3(bind.AnyObject.Named("owner"), topicType.Named("topic"), bind.Callback.Named("f"), handleKind.Type, subscribe)).
		Example(`Rooms.Subscribe(self, "boss", "OnBoss")`)
}

func publish(c bind.Call, topic string, value any) ([]any, error) {
	if _, err := roomService(c); err != nil {
		return nil, err
	}
	text, err := encodeRoomData("the message", value, rooms.MaxMessage)
	if err == nil {
		err = c.Mailbox.Publish(topic, text)
	}
	return valueOrProblem(true, err), nil
}

func subscribe(c bind.Call, owner *engine.Object, topic string, f engine.Method) (*engine.Handle, error) {
	if _, err := roomService(c); err != nil {
		return nil, err
	}
	event, err := c.Mailbox.Topic(topic)
	if err != nil {
		return nil, err
	}
	return event.Add(owner, f), nil
}
