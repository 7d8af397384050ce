it("answers a client", function()
  local game = Test.Start { Experience = "main" }
  local ann = game:Join { Name = "Ann" } -- in the spec
  game:Step(0.5)
  assert.has_error(function() error("expected") end)
  assert.is_true(#ann:Output() > 0)
end)
