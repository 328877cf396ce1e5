local seed, parts, vocabulary, lines = 5, {}, {}, {}
local function roll(n) seed = seed * 48271 % 2147483647 return seed % n end
for part in ("ka lo mi ren tu sha vo ne pri dal ex um ri go ba zen"):gmatch("%S+") do parts[#parts + 1] = part end
for i = 0, 4095 do vocabulary[i + 1] = parts[i % 16 + 1] .. parts[math.floor(i / 16) % 16 + 1] .. parts[math.floor(i / 256) + 1] end
for i = 1, 4000 do
  local words = {}
  for j = 1, 12 do words[j] = vocabulary[roll(1 + roll(4096)) + 1] end
  local text = table.concat(words, " ")
  lines[i] = text:sub(1, 1):upper() .. text:sub(2)
end
local counts, couples = {}, {}
for _ = 1, 8 do
  for _, line in ipairs(lines) do
    local previous
    for word in line:lower():gmatch("%S+") do
      counts[word] = (counts[word] or 0) + 1
      if previous then
        local key = previous .. " " .. word
        couples[key] = (couples[key] or 0) + 1
      end
      previous = word
    end
  end
end
local function measure(t)
  local size, most = 0, 0
  for _, n in pairs(t) do size, most = size + 1, math.max(most, n) end
  return size, most
end
local words, mostWords = measure(counts)
local twos, mostTwos = measure(couples)
for _, n in ipairs({ words, twos, mostWords, mostTwos }) do puts(n) end
