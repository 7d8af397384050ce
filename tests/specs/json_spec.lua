local function nested(depth)
  local value = {}
  for _ = 2, depth do
    value = { value }
  end
  return value
end

local function errorOf(value) return select(2, pcall(Json.Encode, value)) end

describe("Json.Encode", function()
  it(
    "writes keys in one order, however the table was made",
    function()
      assert.equal(
        '{"B":1,"a":[true,false],"é":"<\\"\\n>"}',
        Json.Encode { ["é"] = '<"\n>', a = { true, false }, B = 1 }
      )
    end
  )

  it("tells an empty list, an empty object and null apart", function()
    assert.equal("[[],{},null]", Json.Encode { {}, Json.Object(), Json.Null })
    assert.equal("null", Json.Encode(nil))
    local filled = Json.Object()
    filled.a = 1
    assert.equal('{"a":1}', Json.Encode(filled))
  end)

  it("keeps every digit of a number", function()
    assert.equal("[9007199254740992,1e+18,0.1,-3,1e-7]", Json.Encode { 2 ^ 53, 1e18, 0.1, -3, 1e-7 })
    assert.same({ 1 / 3, 1e18, -2 ^ 60 }, Json.Decode(Json.Encode { 1 / 3, 1e18, -2 ^ 60 }))
  end)

  it(
    "replaces bytes that are not UTF-8",
    function() assert.equal("a\239\191\189\0", Json.Decode(Json.Encode("a\255\0"))) end
  )

  it(
    "writes Vectors and Rotators",
    function()
      assert.equal(
        '[{"X":1,"Y":2,"Z":3},{"Pitch":0,"Roll":0,"Yaw":90}]',
        Json.Encode { Vector(1, 2, 3), Rotator(0, 90, 0) }
      )
    end
  )

  it("names what it cannot write, and where that is", function()
    assert.matches('at "players%[2%].speed": JSON has no NaN', errorOf { players = { {}, { speed = 0 / 0 } } })
    assert.matches("no infinity", errorOf(math.huge))
    assert.matches('at "f": JSON cannot hold a function', errorOf { f = print })
    assert.matches("the key 3 does not fit", errorOf { 1, nil, 3 })
    assert.matches('the key "a" does not fit', errorOf { 1, a = 2 })
    assert.matches("a Secret cannot be read", errorOf { Secret("backend") })
    local circle = {}
    circle.next = { circle }
    assert.matches('at "next%[1%]": the table holds itself', errorOf(circle))
  end)

  it("writes a table that is in two places twice", function()
    local twice = { 1 }
    assert.equal("[[1],[1]]", Json.Encode { twice, twice })
  end)

  it("refuses what is too deep or too large", function()
    assert.equal(128, #Json.Encode(nested(64)))
    assert.matches("nests more than 64 deep", errorOf(nested(65)))
    local doubling = { ("x"):rep(10000) }
    for _ = 1, 50 do
      doubling = { doubling, doubling }
    end
    assert.matches("over the limit of 4 MiB", errorOf(doubling))
  end)

  it("writes declared collections, on a client too", function()
    local game = Test.Start {
      Files = {
        ["experiences/test.lua"] = [[
          Bag = Class("Bag", Actor, { Properties = {
            Items = Type.List { Of = Type.String }, Counts = Type.Map { Key = Type.String, Of = Type.Int },
          } })
          return Experience {}]],
      },
    }
    local function encode()
      local bag = World:SpawnActor(_G.Bag)
      local empty = Json.Encode { bag.Items, bag.Counts }
      bag.Items, bag.Counts = { "sword" }, Json.Decode('{"b": 2, "a": 1}')
      return empty .. Json.Encode { bag.Items, bag.Counts }
    end
    assert.equal('[[],{}][["sword"],{"a":1,"b":2}]', game:Eval(encode))
    assert.equal('[[],{}][["sword"],{"a":1,"b":2}]', game:Join():Eval(encode))
  end)
end)

describe("Json.Decode", function()
  it("leaves out a field that is null, and keeps a list whole", function()
    local value = Json.Decode('{"gone": null, "list": [1, null, 3]}')
    assert.is_nil(value.gone)
    assert.equal(3, #value.list)
    assert.equal(Json.Null, value.list[2])
    assert.equal(Json.Null, Json.Decode("null"))
    assert.is_false(Json.Decode("false"))
  end)

  it(
    "keeps an empty object one",
    function() assert.equal('{"a":{},"b":[]}', Json.Encode(Json.Decode('{"b":[],"a":{}}'))) end
  )

  it("gives an integer that would be rounded as its digits", function()
    local text = "[9007199254740992, 9007199254740993, -9007199254740993, 123456789012345678901234567890, 1.5e300]"
    assert.same(
      { 2 ^ 53, "9007199254740993", "-9007199254740993", "123456789012345678901234567890", 1.5e300 },
      Json.Decode(text)
    )
  end)

  it("gives keys in order, in a table that a script can add to", function()
    local value, keys = Json.Decode('\239\187\191{"c":1,"a":2,"b":3,"a":4}'), ""
    value.d = 5
    for key, number in pairs(value) do
      keys = keys .. key .. number
    end
    assert.equal("a4b3c1d5", keys)
  end)

  it("returns nil and the problem for bad text", function()
    for text, problem in pairs {
      [""] = "unexpected end",
      ['{"a": 1} x'] = "at byte 10",
      ["[NaN]"] = "invalid character 'N'",
      ["[1e999]"] = "1e999, which is too large",
      [("["):rep(65) .. ("]"):rep(65)] = "nests more than 64 deep",
      [("["):rep(100000)] = "exceeded max depth",
      [(" "):rep(4 * 2 ^ 20) .. "1"] = "over the limit of 4 MiB",
    } do
      local value, said = Json.Decode(text)
      assert.is_nil(value)
      assert.matches(problem, said)
    end
  end)
end)
