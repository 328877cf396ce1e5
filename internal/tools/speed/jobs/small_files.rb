# Writes, reads, renames and deletes 3,000 small files.
Dir.mkdir("notes")
3000.times { |n| File.write("notes/#{n}.txt", "note #{n}\n" * 10) }
bytes = Dir.glob("notes/*.txt").sum do |path|
  text = File.read(path)
  File.rename(path, done = path.sub(".txt", ".done"))
  File.delete(done)
  text.size
end
Dir.rmdir("notes")
puts bytes
