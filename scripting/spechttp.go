//go:build !js

package scripting

import (
	"errors"
	"net/url"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/outbound"
	"github.com/gamehost/gamehost/scripting/internal/api"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/luajson"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// httpStandIn answers a game's request, after some seconds. Its error is the spec's own.
type httpStandIn = func(outbound.Request) (reply outbound.Reply, delay float64, err error)

// standInReply is what a spec's function returns.
type standInReply struct {
	outbound.Reply
	json  string
	delay float64
}

var standInReplyType = bind.Struct("TestHttpReply",
	bind.Field("Status", bind.Int.Or(200), "200 if left out.", func(r *standInReply) *int { return &r.Status }),
	bind.Field("Headers", bind.Dict(bind.String), "By name.", func(r *standInReply) *map[string]string { return &r.Headers }),
	bind.Field("Body", bind.String, "Its bytes.", func(r *standInReply) *string { return &r.Body }),
	bind.Field("Json", bind.NewType("any", func(c bind.Call, value lua.LValue) (string, error) { return luajson.Encode(c.L, value) }, nil),
		"A body, as `Json.Encode` takes.", func(r *standInReply) *string { return &r.json }),
	bind.Field("Delay", numberUpTo(maxStep), "The seconds until it comes.", func(r *standInReply) *float64 { return &r.delay }))

var httpStandInType = func() bind.Type[httpStandIn] {
	t := bind.Convert(bind.Function, newStandIn).As("fun(request: table): TestHttpReply?, string?")
	t.Tables = standInReplyType.Tables
	return t
}()

func newStandIn(c bind.Call, handler machine.Function) (httpStandIn, error) {
	m, place := c.Machine, c.Place()
	return func(request outbound.Request) (outbound.Reply, float64, error) {
		var answer standInReply
		err := m.VM.Run(machine.NewFunction(func(L *lua.LState) int {
			L.Push(handler.Lua())
			L.Push(requestToLua(m, request))
			L.Call(1, 2)
			var err error
			answer, err = readStandInReply(m, L.Get(-2), L.Get(-1), place)
			bind.Call{Machine: m, L: L}.Check(err)
			return 0
		}))
		return answer.Reply, answer.delay, err
	}, nil
}

func requestToLua(m *machine.Machine, r outbound.Request) lua.LValue {
	headers, query := map[string]string{}, map[string]string{}
	for name, value := range r.Headers {
		headers[name] = value.String()
	}
	_, rawQuery, _ := strings.Cut(r.URL.String(), "?")
	parameters, _ := url.ParseQuery(rawQuery) // it returns those that are valid
	for name := range parameters {
		query[name] = parameters.Get(name)
	}
	return m.ToLua(map[string]any{
		"Method": r.Method, "Url": r.URL.String(), "Query": query, "Headers": api.HeadersToLua(m, headers), "Body": r.Body.String(),
	})
}

func readStandInReply(m *machine.Machine, reply, problem lua.LValue, place bind.Place) (standInReply, error) {
	if text, _ := problem.(lua.LString); reply == lua.LNil && text != "" {
		return standInReply{Reply: outbound.Reply{Problem: string(text)}}, nil
	}
	if reply == lua.LNil {
		return standInReply{}, place.Wrap(errors.New("the function Http must return a reply such as { Status = 404 }, or nil and a problem"))
	}
	answer, err := bind.Read(m, standInReplyType, reply, place)
	headers := map[string]string{}
	if answer.json != "" {
		answer.Body, headers["content-type"] = answer.json, "application/json"
	}
	for name, value := range answer.Headers {
		headers[strings.ToLower(name)] = value
	}
	answer.Headers = headers
	return answer, err
}
