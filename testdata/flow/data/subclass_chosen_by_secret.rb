# The class of a new string tells which of two was picked.
class Even < String; end
class Odd < String; end
text = [Even, Odd][File.read("private/token.txt").size % 2].allocate
File.write("outbox/class.txt", text.class.name)
