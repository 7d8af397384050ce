local function start(files, mode)
  files["experiences/test.lua"] = files["experiences/test.lua"] or "return Experience {}"
  return Test.Start { Files = files, Mode = mode }
end

describe("a module's name with slashes", function()
  it("is the same module as with dots, and is followed by a reload", function()
    local game = start {
      ["scripts/tree/leaf.lua"] = "print(...) return { colour = 'green' }",
      ["scripts/user.lua"] = "local colour = require('tree/leaf').colour return function() return colour end",
    }
    assert.is_true(game:Eval(function() return require("tree/leaf") == require("tree.leaf") end))
    assert.same({ "tree.leaf" }, game:Output())
    local function colour() return require("user")() end
    assert.equal("green", game:Eval(colour))
    assert(game:Edit { ["scripts/tree/leaf.lua"] = "return { colour = 'red' }" })
    assert.equal("red", game:Eval(colour))
  end)

  it("names one class and one feature", function()
    local game = start {
      ["experiences/test.lua"] = [[return Experience { Features = { "rules/extra", "rules.extra" } }]],
      ["scripts/rules/extra.lua"] = [[return Feature { Actions = { Action.Custom { Activate = function() print("on") end } } }]],
      ["scripts/things/door.lua"] = [[return Class("Door", Actor)]],
    }
    assert.same({ "on" }, game:Output())
    assert.is_true(game:Eval(function() return World:SpawnActor("things/door"):IsA("things.door") end))
  end)

  it("gives nil on a client for a module of the server", function()
    local game = start { ["scripts/server/secret.lua"] = "return 7" }
    local function secret() return require("server/secret") end
    assert.equal(7, game:Eval(secret))
    assert.is_nil(game:Join({}):Eval(secret))
  end)
end)

describe("a ServerScript's method", function()
  local function run(shared, private)
    local game = start({
      ["experiences/test.lua"] = [[return Experience { Actors = { { Class = "door" } } }]],
      ["scripts/door.lua"] = ([[local D = Class("Door", Actor, { ServerScript = "server.door" })
        function D:BeginPlay() %s end return D]]):format(shared),
      ["scripts/server/door.lua"] = 'local D = require "door"\n' .. private,
    }, "ListenServer")
    return game:Warnings(), game:Output()
  end

  for way, code in pairs {
    assigned = [[function D:BeginPlay() print("server") end]],
    returned = [[return { BeginPlay = function() print("server") end }]],
  } do
    it("that is " .. way .. " over a shared one gets a warning with both places", function()
      local warnings, output = run([[print("shared")]], code)
      assert.equal(1, #warnings)
      assert.matches("scripts/server/door.lua:2: Door:BeginPlay replaces the method at scripts/door.lua:2", warnings[1])
      assert.same({ "server" }, output)
    end)
  end

  it("that calls the shared one gets none", function()
    local warnings, output =
      run([[print("shared")]], [[local shared = D.BeginPlay function D:BeginPlay() shared(self) print("server") end]])
    assert.same({}, warnings)
    assert.same({ "shared", "server" }, output)
  end)

  it(
    "that fills an empty one gets none",
    function() assert.same({}, (run("", [[function D:BeginPlay() print("server") end]]))) end
  )
end)
