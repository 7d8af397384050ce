package api

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/outbound"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/luajson"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

func init() {
	register(230, "HTTP and JSON", "How a server talks to [a studio's backend](http.md).", func(t *bind.Topic) {
		declareHTTP(t)
		declareSecrets(t)
		declareJSON(t)
	})
}

// requestFields are those of Http.Request.
type requestFields struct {
	method           string
	url, body, json  outbound.Text
	headers          []bind.Pair[outbound.Text]
	query, form      []bind.Pair[outbound.Text]
	timeoutInSeconds float64
}

func declareHTTP(t *bind.Topic) {
	json := bind.NewType("any", func(c bind.Call, value lua.LValue) (outbound.Text, error) {
		return luajson.EncodeWithSecrets(c.L, value)
	}, nil)
	seconds := bind.Convert(bind.Number, func(_ bind.Call, n float64) (float64, error) {
		if n <= 0 {
			return 0, fmt.Errorf("expected more than 0 seconds, got %g", n)
		}
		return n, nil
	})
	named := bind.Pairs(bind.NewType("string|number|boolean|Secret", readParameter, nil))
	request := bind.Struct("HttpRequest",
		bind.Required("Url", textOrSecret, "Its origin must be in the config's `outbound.allow`.", func(r *requestFields) *outbound.Text { return &r.url }),
		bind.Field("Method", bind.Choice("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"), "If left out, `POST` with a body and `GET` without.",
			func(r *requestFields) *string { return &r.method }),
		bind.Field("Query", named, "Parameters that are escaped and added to the URL.", func(r *requestFields) *[]bind.Pair[outbound.Text] { return &r.query }),
		bind.Field("Headers", named, "By name.", func(r *requestFields) *[]bind.Pair[outbound.Text] { return &r.headers }),
		bind.Field("Json", json, "A body, which is encoded as by `Json.Encode` and may hold Secrets.", func(r *requestFields) *outbound.Text { return &r.json }),
		bind.Field("Form", named, "A body of parameters, as an HTML form sends.", func(r *requestFields) *[]bind.Pair[outbound.Text] { return &r.form }),
		bind.Field("Body", textOrSecret, "A body that is sent as it is.", func(r *requestFields) *outbound.Text { return &r.body }),
		bind.Field("Timeout", seconds, "Seconds, to give up sooner than `outbound.timeout`.", func(r *requestFields) *float64 { return &r.timeoutInSeconds }))
	reply := bind.Struct("HttpReply",
		bind.Required("Status", bind.Int, "Such as 200 or 404.", func(r *outbound.Reply) *int { return &r.Status }),
		bind.Required("Headers", bind.Dict(bind.String), "By name, in any case.", func(r *outbound.Reply) *map[string]string { return &r.Headers }),
		bind.Required("Body", bind.String, "Its bytes.", func(r *outbound.Reply) *string { return &r.Body }))

	http := t.Namespace("Http", "Sends requests from the server.")
	http.Function("Request", "Inside a task: sends a request, and returns the reply, whatever its status; or nil and the problem.",
		bind.Do1(bind.Convert(request, buildRequest).Named("fields"), sendRequest)).
		Returns(reply.Optional().Named("reply"), bind.String.Optional().Named("problem")).
		Example(`local reply, problem = Http.Request{ Url = "https://api.example.com/daily",
  Headers = { Authorization = "Bearer " .. Secret("backend") }, Json = { player = id } }
if reply and reply.Status == 200 then print(Json.Decode(reply.Body).coins) end`)
	http.Function("Escape", "Returns text with all but letters, digits and `-_.~` as `%XX`, for one part of a URL's path.",
		bind.Fn1(bind.String.Named("text"), bind.String, func(c bind.Call, text string) string {
			lua51.Charge(c.L, len(text))
			c.VM.Reserve(3 * len(text))
			return outbound.EscapeURL.Apply(text)
		}))
}

func readParameter(c bind.Call, value lua.LValue) (outbound.Text, error) {
	switch value.(type) {
	case lua.LNumber, lua.LBool:
		text, err := luajson.Encode(c.L, value) // unlike tostring, it keeps all the digits of a long id
		return outbound.Plain(text), err
	}
	return textOrSecret.Read(c, value)
}

var headerName = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]{1,200}$")

// The host sets these. With an Accept-Encoding of the script's, it could not find a secret in the reply.
var hostsHeaders = []string{"host", "content-length", "transfer-encoding", "connection", "upgrade", "accept-encoding"}

func buildRequest(c bind.Call, fields requestFields) (outbound.Request, error) {
	r := outbound.Request{Method: fields.method, Headers: map[string]outbound.Text{}, Timeout: fields.timeoutInSeconds}
	r.URL = fields.url.InURL()
	if len(fields.query) > 0 {
		separator := "?"
		if strings.Contains(r.URL.String(), "?") {
			separator = "&"
		}
		r.URL = slices.Concat(r.URL, outbound.Plain(separator), encodeParameters(fields.query))
	}
	bodies := 0
	setBody := func(body outbound.Text, contentType string) {
		if body != nil {
			bodies++
			r.Body, r.Headers["content-type"] = body, outbound.Plain(contentType)
		}
	}
	setBody(fields.body, "text/plain; charset=utf-8")
	setBody(fields.json, "application/json")
	setBody(encodeParameters(fields.form), "application/x-www-form-urlencoded")
	switch {
	case bodies > 1:
		return r, errors.New("give only one of Json, Form and Body")
	case bodies == 0:
		r.Method = cmp.Or(r.Method, "GET")
	case slices.Contains([]string{"GET", "HEAD"}, r.Method):
		return r, fmt.Errorf("a %s request has no body; put its parameters in Query", r.Method)
	default:
		r.Method = cmp.Or(r.Method, "POST")
	}
	for _, header := range fields.headers {
		name := strings.ToLower(header.Name)
		if !headerName.MatchString(name) {
			return r, c.Place().In("Headers", header.Name).Errorf("%.60q cannot be the name of a header", header.Name)
		}
		if slices.Contains(hostsHeaders, name) {
			return r, c.Place().In("Headers", header.Name).Errorf("the host sets the header %s itself; leave it out", header.Name)
		}
		r.Headers[name] = header.Value
	}
	return r, nil
}

func encodeParameters(parameters []bind.Pair[outbound.Text]) (text outbound.Text) {
	for i, p := range parameters {
		if i > 0 {
			text = append(text, outbound.Part{Text: "&"})
		}
		text = append(text, outbound.Part{Text: outbound.EscapeURL.Apply(p.Name) + "="})
		for _, part := range p.Value {
			part.Escape = outbound.EscapeURL
			text = append(text, part)
		}
	}
	return text
}

func sendRequest(c bind.Call, request outbound.Request) {
	const name = "Http.Request"
	c.Check(c.CheckInPlay())
	if c.Requests == nil {
		c.Check(errors.New(name + " works only on the server"))
	}
	awaitStore(c, name, func(resume func(...any) bool) error {
		c.Requests.Start(request, func(reply outbound.Reply) {
			if reply.Problem != "" {
				resume(nil, reply.Problem)
			} else {
				resume(map[string]any{"Status": reply.Status, "Headers": HeadersToLua(c.Machine, reply.Headers), "Body": reply.Body})
			}
		})
		return nil
	})
}

var findHeader = machine.NewFunction(func(L *lua.LState) int {
	headers, isTable := L.Get(1).(*lua.LTable)
	name, _ := L.Get(2).(lua.LString)
	if !isTable {
		return 0
	}
	L.Push(headers.RawGetString(strings.ToLower(string(name))))
	return 1
})

// HeadersToLua makes a table of headers whose names are in lower case. It finds a name in any case.
func HeadersToLua(m *machine.Machine, headers map[string]string) lua.LValue {
	table := m.ToLua(headers).(*lua.LTable)
	table.Metatable = m.ToLua(map[string]any{"__index": findHeader})
	return table
}
