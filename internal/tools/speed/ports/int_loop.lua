local function churn(n)
  local sum = 0
  for i = 0, n - 1 do
    sum = (sum + i * 3) % 1000003
    if i % 8 == 0 then sum = sum + 1 end
  end
  return sum
end
puts(churn(12000000))
