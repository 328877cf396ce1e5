require "test/unit/assertions"
include Test::Unit::Assertions

def failure
  yield
rescue Test::Unit::AssertionFailedError => e
  puts e.message, "~"
end

[[1, 2], %w[abc abd], ["hello world", "hello there"], ["hello world", "hello worle"], [[1, 2, 3], [1, 2, 4]], [{ b: 2, a: 1 }, { a: 1, b: 3 }],
 ["a\nb\nc", "a\nx\nc"], ["line one\nline two\nline three\n", "line one\nline 2wo\nline three\nfour\n"], ["a", :a], [(1..30).to_a, (1..31).to_a],
 ["x" * 90 + "a", "x" * 90 + "b"], %w[abcdefghij abcxefghijkl], [1.5, "1.5"], ["", "abc"], ["a\nb\nc", "z"], ["a\nb", "c\nd"],
 [[{ "name" => "Ann", "roles" => %w[admin editor] }] * 3, [{ "name" => "Anne", "roles" => %w[admin] }] * 3]].each do |pair|
  failure { assert_equal(*pair) }
end
failure { assert_equal "abcdefghi", "abcdefghj", "why" }
failure { assert_true 1 }
failure { assert_nil({ a: 1 }) }
