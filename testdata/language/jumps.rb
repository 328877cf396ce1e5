def cleanup
  i = 0
  begin
    while true
      begin
        i += 1
        next if i < 2
        break
      ensure
        puts "inner #{i}"
      end
    end
  ensure
    puts "outer"
  end
end
p cleanup
def again
  n = 0
  [1].each do
    begin
      n += 1
      redo if n < 3
    ensure
      puts "ensure #{n}"
    end
  end
  while n < 5
    begin
      n += 1
      redo if n == 5
    ensure
      puts "loop #{n}"
    end
  end
end
again
def retried
  tries = 0
  begin
    p $!
    raise "try #{tries += 1}" if tries < 2
    tries
  rescue
    begin
      retry
    ensure
      puts "leaving"
    end
  else
    :else
  ensure
    puts "once"
  end
end
p retried, $!
def overridden
  return 1
ensure
  return 2
end
def swallowed
  raise "lost"
ensure
  return :kept
end
def value_first
  x = 1
  return x
ensure
  x = 2
end
p overridden, swallowed, $!, value_first
def from_rescue
  raise "a"
rescue
  [1].each { return $!.message }
end
p from_rescue, $!
begin
  begin
    raise "first"
  rescue
    begin
      raise "second"
    rescue => e
      p e.cause
    end
    p $!
    raise
  ensure
    p $!
  end
rescue ArgumentError, *[TypeError, RuntimeError] => @error
  p @error
end
p $!
i = 0
p(while i < 5 do i += 1; break i * 2 if i == 3 end)
p(until true do end)
begin i += 1; next if i == 4; puts i end while i < 5
p [1, 2].each { break }, [1, 2].map { next it * 2 }, loop { break 1, 2 }
p -> { [1].each { return 5 }; 6 }.call, -> { break 7 }.call, lambda { return 8 }.call
def orphan = proc { return 1 }
begin
  orphan.call
rescue LocalJumpError => e
  p e.message, e.reason, e.exit_value
end
p catch(:a) { catch(:b) { begin; throw :a, 1; ensure; puts "thrown"; end }; 2 }
p (1..10).select { |n| true if (n == 2)..(n == 4) or (n == 7)...(n >= 7) }
p (1..6).select { |n| true if n.even?..n.even? }
x = (raise "no" rescue :rescued)
p x
def dead
  return 1
  begin; 2; rescue; 3; ensure; 4; end
end
p dead
