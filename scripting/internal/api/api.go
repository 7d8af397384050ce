// Package api declares the Lua API, one file a topic.
package api

import (
	"cmp"
	"slices"
	"sync"

	"github.com/gamehost/gamehost/scripting/internal/bind"
)

type topic struct {
	order      int
	title, doc string
	declare    func(*bind.Topic)
}

var topics []topic

// register is called from the init of each topic's file. Order is the topic's place in the reference.
func register(order int, title, doc string, declare func(*bind.Topic)) {
	topics = append(topics, topic{order, title, doc, declare})
}

// Game returns what a game's scripts may call.
var Game = sync.OnceValue(func() *bind.API {
	api := &bind.API{}
	slices.SortStableFunc(topics, func(a, b topic) int { return cmp.Compare(a.order, b.order) })
	for _, t := range topics {
		t.declare(api.Topic(t.title, t.doc))
	}
	return api
})
