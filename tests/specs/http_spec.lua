local API = "https://api.example.com"

local SOURCE = [[
  local KEY = "Bearer " .. Secret("%s")
  local Mode = Class("Mode", GameMode)
  function Mode:Ask(fields) self:StartTask(function() self:Show(Http.Request(fields)) end) end
  function Mode:AskWithKey() self:Ask { Url = "https://api.example.com", Headers = { Authorization = KEY } } end
  function Mode:Show(reply, problem) print(%s) end
  return Experience { GameMode = Mode }]]
local SHOW = "reply and reply.Status .. ' ' .. reply.Body or problem"

describe("Http.Request", function()
  local game, requests, answer

  before_each(function()
    requests, answer = {}, function() return { Body = "ok" } end
    game = Test.Start {
      Files = { ["experiences/test.lua"] = SOURCE:format("backend", SHOW) },
      OutboundAllow = { API },
      Http = function(request)
        table.insert(requests, request)
        return answer(request)
      end,
    }
  end)

  local function start(fields)
    game:Eval(function(given) World.GameMode:Ask(given) end, fields)
  end

  local function ask(fields)
    start(fields)
    game:Step(0.1)
    return game:Output()[1]
  end

  it("sends JSON as a POST, and gives a reply of any status", function()
    answer = function() return { Status = 404, Json = { error = "nobody" } } end
    assert.equal('404 {"error":"nobody"}', ask { Url = API .. "/daily", Json = { player = "Ann" } })
    local sent = requests[1]
    assert.same(
      { "POST", '{"player":"Ann"}', "application/json" },
      { sent.Method, sent.Body, sent.Headers["Content-Type"] }
    )
  end)

  it("keeps a player's text as text", function()
    local name = "a&b=c #/é"
    ask { Url = API .. "/p/" .. Http.Escape(name) .. "?v=1", Query = { name = name, id = 2 ^ 53 }, Form = { on = true } }
    assert.equal(API .. "/p/a%26b%3Dc%20%23%2F%C3%A9", requests[1].Url:match("^[^?]*"))
    assert.same({ v = "1", name = name, id = "9007199254740992" }, requests[1].Query)
    assert.equal("on=true", requests[1].Body)
  end)

  it("gives a problem for what it does not send", function()
    for problem, fields in pairs {
      ['"https://api.example.com:8443" is not allowed; add it to outbound.allow'] = { Url = API .. ":8443" },
      ['"http://api.example.com" is not allowed'] = { Url = "http://api.example.com" },
      ['"https://api.example.com.test" is not allowed'] = { Url = API .. ".test/" },
      ["cannot have a user"] = { Url = API .. "@other.test/" },
      ["must start with https://"] = { Url = "api.example.com/daily" },
      ["is not valid"] = { Url = API .. "/\n" },
      ["has a space in its query"] = { Url = API .. "?name=a b" },
      ["has a #"] = { Url = API .. "/Ann#1" },
      ["has %.%. in its path"] = { Url = API .. "/p/" .. Http.Escape("..") },
      ["the header name has a line break"] = { Url = API, Headers = { Name = "a\r\nAdmin: yes" } },
      ["has only the name of a secret"] = { Url = API, Headers = { Key = tostring(Secret("backend")) } },
      ["the URL has only the name of a secret"] = { Url = ("%s/hooks/%s"):format(API, Secret("hook")) },
      ["over outbound.max_size"] = { Url = API, Body = ("x"):rep(2 ^ 20 + 1) },
      ["URL and headers have"] = { Url = API, Headers = { Big = ("x"):rep(2 ^ 16) } },
    } do
      assert.matches(problem, ask(fields))
    end
    assert.same({}, requests)
    assert.equal("200 ok", ask { Url = "HTTPS://API.example.com:443" })
  end)

  it("raises an error for a slip in the call", function()
    for message, fields in pairs {
      ['has no field "URL"; did you mean "Url"'] = { URL = API },
      ["only one of Json, Form and Body"] = { Url = API, Json = 1, Body = "" },
      ["a GET request has no body"] = { Url = API, Method = "GET", Json = 1 },
      ["the host sets the header Accept%-Encoding"] = { Url = API, Headers = { ["Accept-Encoding"] = "br" } },
      ["cannot be the name of a header"] = { Url = API, Headers = { ["Key:"] = "" } },
      ["Body: expected a string or a Secret, got a table"] = { Url = API, Body = {} },
    } do
      ask(fields)
      assert.matches(message, game:Errors()[1])
    end
  end)

  it("works only in a task on the server", function()
    local function call(url) return select(2, pcall(Http.Request, { Url = url })) end
    assert.matches("Http.Request can only be called inside a task", game:Eval(call, API))
    assert.matches("Http.Request works only on the server", game:Join():Eval(call, API))
  end)

  it("gives each task its own reply, in the order in which they come", function()
    answer = function(request) return { Body = request.Query.wait, Delay = tonumber(request.Query.wait) } end
    for _, wait in ipairs { 2, 1, 11 } do
      start { Url = API, Query = { wait = wait } }
    end
    start { Url = API, Query = { wait = 4 }, Timeout = 3 }
    game:Step(11)
    local late = API .. " did not answer within %d s"
    assert.same({ "200 1", "200 2", late:format(3), late:format(10) }, game:Output())
  end)

  it("limits the rate, and the requests in flight", function()
    local function flood(count)
      for _ = 1, count do
        start { Url = API }
      end
      game:Step(1)
      return game:Output()
    end
    assert.matches("waiting for 100 replies already", flood(101)[1])
    assert.matches("over outbound.requests_per_second, which is 20", flood(30)[1])
    assert.near(120, #requests, 1)
  end)

  it("outlasts a reload, and follows an edit of a secret's name", function()
    answer = function(request) return { Body = request.Headers.Authorization, Delay = 1 } end
    local function askWithKey() World.GameMode:AskWithKey() end
    game:Eval(askWithKey)
    game:Step(0.5)
    assert(game:Edit { ["experiences/test.lua"] = SOURCE:format("other", "'edited ' .. reply.Body") })
    game:Eval(askWithKey)
    game:Step(2)
    assert.same({ "edited Bearer [secret backend]", "edited Bearer [secret other]" }, game:Output())
  end)

  it("is still sent when its task ends", function()
    game:Eval(function(url)
      local actor = World:SpawnActor(Actor)
      actor:StartTask(function() print(Http.Request { Url = url }) end)
      actor:Destroy()
    end, API)
    game:Step(1)
    assert.same({ 1, 0 }, { #requests, #game:Output() })
  end)

  it("takes a Secret in the URL and in JSON, but not as the origin", function()
    game:Eval(function(url)
      World.GameMode:Ask { Url = url .. "/" .. Secret("hook") .. 1, Json = { key = '"' .. Secret("a") .. Secret("b") } }
      World.GameMode:Ask { Url = Secret("hook") }
      World.GameMode:Ask { Url = url .. Secret("hook") }
    end, API)
    game:Step(0.1)
    assert.same(
      { API .. "/[secret hook]1", '{"key":"\\"[secret a][secret b]"}' },
      { requests[1].Url, requests[1].Body }
    )
    assert.equal(2, select(2, table.concat(game:Output()):gsub("a Secret cannot be in a URL's origin", "")))
  end)

  it("gives the stand-in's problem, and reports its mistakes", function()
    answer = function() return nil, "away" end
    assert.equal("away", ask { Url = API })
    answer = function() assert.equal(1, 2) end
    ask { Url = API }
    assert.matches("the spec's function Http failed: .*http_spec.lua", game:Errors()[1])
    answer = function() end
    ask { Url = API }
    assert.matches("must return a reply", game:Errors()[1])
  end)

  it("sends nothing without a stand-in", function()
    game = Test.Start { Files = { ["experiences/test.lua"] = SOURCE:format("backend", SHOW) }, OutboundAllow = { API } }
    assert.matches("give Test.Start a function Http", ask { Url = API })
  end)
end)
