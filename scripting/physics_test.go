package scripting

import "testing"

var physicsModules = modules{
	"wall": `return Class("Wall", Actor, { Components = { Body = Collider{ Size = Vector(1, 8, 4) } } })`,
	"hero": `return Class("Hero", Pawn, { Components = { Body = Collider{ Radius = 0.4, Height = 2, Channel = "Pawn" }, Movement = CharacterMovement } })`,
	"shot": `
		local Shot = Class("Shot", Actor, { Components = { Body = Collider{ Radius = 0.1 }, Movement = ProjectileMovement{ InitialSpeed = 500 } } })
		function Shot:OnHit(hit) print(hit.Actor:IsA("wall"), hit.Normal.X, hit.Piece) self:Destroy() end
		return Shot`,
	"brain": `
		local Brain = Class("Brain", AIController)
		function Brain:OnMoveCompleted(result) print("method", result) end
		return Brain`,
}

func TestScriptsShootAndQuery(t *testing.T) {
	g := startBare(t, physicsModules)
	g.run(`World:SpawnActor("wall", { Location = Vector(5, 0, 0) }) World:SpawnActor("shot")`)
	g.step(2, "true -1 nil")
	g.run(`
		local pool = World:CreatePool("wall", 1)
		local near = pool:Acquire{ Location = Vector(2, 0, 0) }
		local from, to = Vector(0, 0, 0), Vector(9, 0, 0)
		local hit = World:Raycast(from, to)
		print(hit.Actor == near, hit.Distance, World:Sweep(from, to, { Radius = 1, Ignore = { near } }).Distance)
		print(#World:RaycastAll(from, to), #World:GetActorsInRadius(from, 2), World:Raycast(from, to, { Only = { "Pawn" } }))
		pool:Release(near)
		World:GetActorOfClass("wall"):After(0.15, function() pool:Acquire() print(hit.Actor, hit.Collider) end)`,
		"true 1.5 3.5", "2 1 nil")
	g.step(2, "nil nil")
	g.fails(`World:Raycast(Vector(0, 0, 0), Vector(1, 0, 0), { Ignores = {} })`, "Ignores", `did you mean "Ignore"`)
	g.fails(`World:Sweep(Vector(0, 0, 0), Vector(1, 0, 0), { Radius = -1 })`, "not negative")
	g.fails(`Collider{ Responses = { Pawn = "Overlaps" } }`, `did you mean "Overlap"`)
}

func TestScriptsSendAPawnRoundAWall(t *testing.T) {
	g := startBare(t, physicsModules)
	g.fails(`World:SpawnActor("brain"):MoveTo(Vector(1, 0, 0))`, "has no pawn")
	g.fails(`local ai = World:SpawnActor("brain") ai:Possess(World:SpawnActor(Pawn)) ai:MoveTo(Vector(1, 0, 0))`, "CharacterMovement")
	g.run(`
		World:SpawnActor("wall", { Location = Vector(5, 0, 0) })
		local other = World:SpawnActor("brain")
		other:Possess(World:SpawnActor("hero", { Location = Vector(0, 20, 0) }))
		other:MoveTo(Vector(1, 20, 0))
		local ai = World:SpawnActor(AIController)
		ai:Possess(World:SpawnActor("hero"))
		ai:MoveTo(Vector(10, 0, 0))
		print(ai:IsMoving(), #World:FindPath(Vector(0, 0, 0), Vector(10, 0, 0)) > 1)
		ai:StartTask(function() print("event", WaitFor(ai.OnMoveCompleted), ai.Pawn.Location.X > 9.7) end)`, "true true")
	g.step(40, "method Arrived", "event Arrived true")
}
