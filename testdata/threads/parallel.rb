# The output is that of CRuby with version 1.22.1 of the parallel gem.
require "parallel"
def t
  p yield
rescue Exception => e
  puts "#{e.class}: #{e.message}"
end

t { Parallel.map([3, 1, 2], in_threads: 3) { |n| sleep n / 100.0; n * 2 } }
t { Parallel.map(1..3, in_threads: 0) { _1 + 1 } }
t { Parallel.map({a: 1, b: 2}, in_threads: 2) { |key, value| "#{key}#{value}" } }
t { Parallel.map([], in_threads: 2) { 1 } }
t { Parallel.map(%w[a b], in_threads: 2, &:upcase) }
t { Parallel.each([1, 2], in_threads: 2) { 0 } }
t { Parallel.flat_map([1, 2], in_threads: 2) { [_1, [_1]] } }
t { Parallel.map_with_index(%w[a b], in_threads: 2) { |s, i| s * (i + 1) } }
t { [Parallel.any?([1, 2], in_threads: 2) { _1 > 1 }, Parallel.any?([1], in_threads: 2) { false }, Parallel.all?([1, 2], in_threads: 2) { _1 > 1 }, Parallel.all?([1], in_threads: 2) { true }] }
t { now = most = 0; Parallel.each(1..9, in_threads: 3) { most = [most, now += 1].max; sleep 0.01; now -= 1 }; most }
t { seen = []; [(Parallel.each(1..9, in_threads: 2) { |n| sleep n / 50.0; raise IOError, "at #{n}" if n == 1; seen << n } rescue $!.message), seen] }
t { Parallel.map(1..9, in_threads: 2) { raise Parallel::Break } }
t { Parallel.map(1..9, in_threads: 2) { raise Parallel::Break, 7 } }
t { left = [1, 2, 3]; Parallel.map(-> { left.shift || Parallel::Stop }, in_threads: 2) { _1 * 2 } }
t { Parallel.map(Queue.new([1, 2, Parallel::Stop]), in_threads: 2) { _1 * 2 } }
t { log = []; Parallel.map([5], in_threads: 1, start: ->(*a) { log << a }, finish: ->(*a) { log << a }) { Parallel.worker_number }; log }
t { Parallel.map([[1, 2], [3, 4]], in_threads: 2) { |row| Parallel.map(row, in_threads: 2) { _1 * 2 } } }
