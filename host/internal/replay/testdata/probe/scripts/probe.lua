-- An actor for one player. Whatever reaches it from outside changes its state, and draws a random number.
local Probe = Class("Probe", Actor, {
  Replicates = true,
  NetDormancy = "DormantPartial",
  NetCullDistance = 8,
  Properties = {
    Asked = Type.Int,
    Heard = Type.String { MaxLength = 1000, Replicate = "All" },
    Secret = Type.Int {
      Replicate = function(self)
        self:Count()
        return math.random(3) > 1
      end,
    },
  },
  RPCs = {
    Poke = Rpc.Server {
      Type.Ref,
      Type.Struct { Fields = { Text = Type.String, Spots = Type.List { Of = Type.Vector } } },
      Validate = function(self, _, note)
        self:Count()
        return note.Text ~= "cheat"
      end,
    },
    Ring = Rpc.Multicast {},
  },
})

function Probe:Count() self.Asked = self.Asked + math.random(1000) end

function Probe:IsNetRelevantFor()
  self:Count()
  return ({ true, false })[math.random(8)]
end

function Probe:GetNetDormancy()
  self:Count()
  return math.random(2) == 1
end

function Probe:PreReplication() self:Count() end

function Probe:Poke(target, note)
  local connection, driver = self:GetNetConnection(), World:GetNetDriver()
  local stats = connection:GetStats()
  self.Heard = table.concat(
    { note.Text, tostring(note.Spots[1]), target and target.Name or "nobody", connection:GetRoundTrip() },
    " "
  )
  print(
    self.Heard,
    connection.Address,
    stats and stats.BytesSent,
    driver:GetStats().BytesReceived,
    #driver:GetClientConnections()
  )
  print(collectgarbage("count"), {})
  self:Ring()
  if note.Text == "leave" then
    self:Destroy()
  elseif note.Text == "close" then
    connection:Close("closed by the probe")
  elseif note.Text == "fail" then
    error("the probe fails")
  else
    require("server.purse").spend(self)
    require("server.backend").ask(self)
    Rooms.Subscribe(self, "news", "OnNews")
    print(Rooms.Publish("news", { note.Text }))
  end
end

function Probe:OnNews(value) print("news", Json.Encode(value), math.random(100)) end

function Probe:Ring() end

return Probe
