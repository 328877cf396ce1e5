# prints: 1500
p 1_500.times.count { Regexp.new("#{it}(?:a|b){500}").match?("a") == false }
