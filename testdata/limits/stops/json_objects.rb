require "json"
text = "[" + "{}," * 2_000_000 + "1]"
loop { $kept = [$kept, JSON.parse(text)] }
