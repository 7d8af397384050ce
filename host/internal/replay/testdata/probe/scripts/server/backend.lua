local function ask(owner)
  owner:StartTask(function()
    local origin = math.random(8) == 1 and "https://other.example.com/" or "https://api.example.com/"
    local reply, problem = Http.Request { Url = origin .. math.random(2), Json = { key = Secret("backend") } }
    print("asked", problem or reply.Status .. reply.Headers.Id .. reply.Body, reply and Json.Decode(reply.Body))
  end)
end

return { ask = ask }
