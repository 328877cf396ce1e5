def try
  p yield
rescue StandardError, NotImplementedError => e
  puts "#{e.class}: #{e.message}"
end

require "timeout"
try { Timeout.timeout(5) { |seconds| seconds + 1 } }
try { Timeout.timeout(nil) { 1 } }
try { Timeout.timeout(-1) { 1 } }
try { Timeout.timeout(0.01) { sleep 5 } }
try { Timeout.timeout(0.01) { sleep } }
try { Timeout.timeout(0.05) { 100.times { sleep 0.01 } } }
try { Timeout.timeout(0.01) { loop {} } }
try { Timeout.timeout(0.01) { i = 0; i += 1 while true } }
try { Timeout.timeout(0.01) { (1..).sum { 1 } } }
try { Timeout.timeout(0.01, ArgumentError, "slow") { sleep 5 } }
try { Timeout.timeout(0.01) { begin; sleep 5; rescue => e; :swallowed; ensure; puts "ensured"; end } }
try { Timeout.timeout(0.01, nil, "outer") { Timeout.timeout(5, nil, "inner") { sleep 9 } } }
try { Timeout.timeout(5) { try { Timeout.timeout(0.01, nil, "inner") { sleep 9 } }; :went_on } }
try { [1, 2].each { |n| Timeout.timeout(0.01) { break }; sleep 0.02 } }
