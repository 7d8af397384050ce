-- luacheck: read globals Vault

---@class Treasury: Vault
local Treasury = Class("Treasury", Vault)

function Treasury:BeginPlay()
  print("0000", self:TryCode("0000"))
  print("1234", self:TryCode("1234"))
end

function Treasury:Opened() print("opened after " .. self.Tries .. " tries") end

return Treasury
