def Warning.warn(message, category: nil) = print(message.gsub(/^\S+\.rb:/, ""))
warn "plain"

LIMIT = 1
LIMIT = 2
[1].index(1) { }
[1].each.all?(1) { }
{}.fetch(1, 2) { }
Class.new do
  def named(key: 1) = key
  ruby2_keywords :named
  undef_method :initialize
  def object_id = 1
end

module Old; NAME = 1; deprecate_constant :NAME; end
Old::NAME
Warning[:deprecated] = true
2.times { Old::NAME }
Old.const_get(:NAME)
Warning[:deprecated] = false

def twice = 1
def twice = 2
$VERBOSE = true
def twice = 3
p $-W, $-w
$VERBOSE = nil
LIMIT = 3
p $-W
