Dir.mkdir("made")
File.write("made/shape.rb", "module Kit; class Shape; def name = :shape; end; end; puts 'shape loaded'")
File.write("made/kit.rb", "module Kit; autoload :Shape, 'shape'; autoload :Gone, 'gone'; end; require_relative 'more'")
File.write("made/more.rb", "$count = ($count || 0) + 1")
$LOAD_PATH.unshift(File.expand_path("made"))

p require(%w[k it].join), require("kit"), require("./made/kit.rb"), $count
p Kit.autoload?(:Shape), Kit.const_defined?(:Shape), Kit.constants.sort
p Kit::Shape.new.name, Kit.autoload?(:Shape)
p load("made/more.rb"), load("more.rb"), $count
[-> { Kit::Gone }, -> { require "gone" }, -> { load "more" }].each do |attempt|
  attempt.call
rescue LoadError => e
  puts e.message
end
p Kit.autoload?(:Gone)
File.write("made/broken.rb", "def")
begin
  require "broken"
rescue SyntaxError => e
  p e.class
end
