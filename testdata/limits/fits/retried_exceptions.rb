# prints: 1500
tries = 0
begin
  raise "x" * 100_000 if (tries += 1) < 1_500
rescue
  retry
end
p tries
