local total = 0
for i = 1, 600000 do
	local hit = { damage = i % 50, kind = "fire", critical = i % 7 == 0 }
	if hit.critical then
		hit.damage = hit.damage * 2
	end
	total = total + hit.damage
end
print(total)
