local Purse = Class("Purse", SaveGame, { AutosaveInterval = 0.5, Properties = { Coins = Type.Int } })

function Purse:OnConflict(mine, base) self.Coins = self.Coins + mine.Coins - base.Coins end

-- Two classes that are stored under one name take the lease from each other, as two rooms would.
local Vault = Class("Vault", SaveGame, { Exclusive = true, Properties = { Coins = Type.Int } })
local Rival = Class("Rival", Vault, { SaveName = "Vault" })

function Vault:OnLeaseLost(problem) print(problem, self.Coins) end

local function bank(purse)
  local saves = GetSubsystem(SaveGameSubsystem)
  local vault, problem = saves:Load(math.random(4) == 1 and Rival or Vault, "main")
  if not vault then return print(problem) end
  print(saves:SaveTogether({ purse, vault }, function()
    purse.Coins, vault.Coins = purse.Coins - 1, vault.Coins + 1
  end))
  local board = Leaderboard("banked", { Keep = "Sum", Period = "Daily" })
  local entry, trouble = board:Submit("p" .. math.random(3), vault.Coins, { At = os.time() })
  print(entry and entry.Rank, entry and entry.Data.At, trouble, board:Count(), vault:IsWritable())
  Wait(1)
  print(vault:IsWritable())
  vault:Close()
end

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
    bank(purse)
    purse:Close()
  end)
end

return { spend = spend }
