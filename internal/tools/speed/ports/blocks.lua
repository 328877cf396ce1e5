local function each(list, f) for i = 1, #list do if f(list[i], i - 1) then return end end end
local function map(list, f) local out = {} for i = 1, #list do out[i] = f(list[i]) end return out end
local function select(list, f) local out = {} for i = 1, #list do if f(list[i]) then out[#out + 1] = list[i] end end return out end
local function inject(list, a, f) for i = 1, #list do a = f(a, list[i]) end return a end
local function counter(step) local count = 0 return function() count = count + step return count end end
local function twice(x, f) return f(f(x)) end
local numbers, total = {}, 0
for n = 1, 1000 do numbers[n] = n end
for round = 0, 1299 do
  each(numbers, function(n) total = total + n end)
  total = total + inject(select(map(numbers, function(n) return n + round end), function(n) return n % 3 == 0 end), 0, function(a, n) return a + n end)
  local tick = counter(round)
  for i = 0, 499 do total = total + tick() + twice(i, function(v) return v + 1 end) end
  each(numbers, function(n, i) if i > 400 then return true end total = total - n end)
  total = total % 1000000007
end
puts(total)
