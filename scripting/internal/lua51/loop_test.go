package lua51

import "testing"

func TestANumberThatAMetamethodKeepsDoesNotChange(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		local kept = {}
		local function keep(a, b) kept[#kept + 1] = type(a) == "number" and a or b return 0 end
		local t = setmetatable({}, {__add = keep, __pow = keep, __index = keep})
		for i = 1, 2 do local _ = (t + i * 0.5) + (i * 1.5) ^ t + t[i * 2.5] end
		print(unpack(kept))`)
	s.expect("0.5\t1.5\t2.5\t1\t3\t5")
}

func TestAHalfDoneExpressionSurvivesCallsYieldsAndDepth(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		local function sum(n) return n == 0 and coroutine.yield() or n * 1.5 + sum(n - 1) end
		local a, b = coroutine.wrap(sum), coroutine.wrap(sum)
		a(3) b(400)
		print(a(0), b(0))
		local x = 0.5
		print(x*1 + (x*2 + (x*3 + (x*4 + (x*5 + (x*6 + (x*7 + (x*8 + (x*9 + (x*10 + x*11))))))))))`)
	s.expect("9\t120300", "33")
}

func TestCallsThatTheLoopKnowsActLikeAnyOther(t *testing.T) {
	s := newSandbox(t, Limits{})
	s.run(`
		local function two() return 7, 3 end
		local a, b = math.floor(2.5)
		print(a, b, math.min(two()), math.max(1, 2, 3), math.abs("-4"), select("#", math.sqrt(9)), type(nil))
		print(pcall(function() local n = math.floor({}) end))
		math.floor = function() return "mine" end
		print((math.floor(1)))`)
	s.expect("2\tnil\t3\t3\t4\t1\tnil", "false\ttest.lua:5: bad argument #1 to 'floor' (number expected, got table)", "mine")
}
