names = Array.new(10_000) { "/etc/#{"x" * 200}#{it}" }
loop { File.delete(*names) rescue nil }
