World:SpawnActr("hero")
Vector(1, 2, 3):Dot(5)
Type.Int{ Replicate = "Everyone" }
World:SpawnActor("hero"):HasTag()
