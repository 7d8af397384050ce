local Purse = Class("Purse", SaveGame, { AutosaveInterval = 0.5, Properties = { Coins = Type.Int } })

function Purse:OnConflict(mine, base) self.Coins = self.Coins + mine.Coins - base.Coins end

local function spend(owner)
  owner:StartTask(function()
    local purse, problem = GetSubsystem(SaveGameSubsystem):Load(Purse, "shared")
    if not purse then return print(problem) end
    for _ = 1, math.random(4) do
      purse.Coins = purse.Coins + 1
      purse:Save()
      Wait(math.random() / 10)
    end
    print("saved", purse:SaveAndWait(), purse.Coins, purse:Refresh())
    purse:Close()
  end)
end

return { spend = spend }
