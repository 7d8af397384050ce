-- Nearer than the standard view, and never past the edge of the map, whatever the shape of the window.
return Class("Camera", "std.camera.top_down", { Offset = Vector(0, 0, 9), FillWindow = true })
